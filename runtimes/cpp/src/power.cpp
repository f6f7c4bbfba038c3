#include "power.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ustk {
namespace {

namespace fs = std::filesystem;

constexpr char kCpus[] = "/sys/devices/system/cpu/cpufreq";
constexpr double kHottest = 150;  // some sensors give a limit, or a count, in place of a heat

// By the name of each folder in `parent`, the number in its file of this name.
std::map<std::string, double> numbers(const char* parent, const char* name, double unit) {
  std::map<std::string, double> found;
  std::error_code missing;
  for (const auto& folder : fs::directory_iterator(parent, missing)) {
    if (long long number; std::ifstream(folder.path() / name) >> number) {
      found[folder.path().filename()] = number / unit;
    }
  }
  return found;
}

}  // namespace

std::optional<std::string> power_mode() {
  const std::pair<std::string, fs::path> sources[] = {
      {"nvpmodel", "/var/lib/nvpmodel/status"},
      {"profile", "/sys/firmware/acpi/platform_profile"},
      {"governor", fs::path(kCpus) / "policy0/scaling_governor"}};
  std::optional<std::string> mode;
  for (const auto& [kind, file] : sources) {
    if (std::string word; std::ifstream(file) >> word) {
      mode = (mode ? *mode + ", " : "") + kind + " " + word;
    }
  }
  return mode;
}

std::map<std::string, double> clocks_mhz() {
  auto clocks = numbers(kCpus, "scaling_cur_freq", 1e3);
  clocks.merge(numbers("/sys/class/devfreq", "cur_freq", 1e6));
  return clocks;
}

std::optional<double> temperature_c() {
  std::optional<double> hottest;
  for (const auto& [zone, heat] : numbers("/sys/class/thermal", "temp", 1e3)) {
    if (heat < kHottest) hottest = std::max(hottest.value_or(heat), heat);
  }
  return hottest;
}

}  // namespace ustk
