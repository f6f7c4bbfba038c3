#include "host.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <fstream>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

namespace ustk {
namespace {

std::string value_in(const char* file, const std::string& key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind(key, 0) == 0) return line.erase(0, line.find_first_not_of(" \t:", key.size()));
  }
  return "";
}

}  // namespace

std::string cpu_name() {
  const std::string name = value_in("/proc/cpuinfo", "model name");
  utsname system;
  return name.empty() && uname(&system) == 0 ? system.machine : name;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

double peak_memory_mb() {
  return std::atof(value_in("/proc/self/status", "VmHWM").c_str()) * 1024 / 1e6;
}

bool int8_saturates() {
#if defined(__x86_64__) || defined(__i386__)
  unsigned a, b, c, d;
  const bool avx512_vnni = __get_cpuid_count(7, 0, &a, &b, &c, &d) && c >> 11 & 1;
  const bool avx_vnni = __get_cpuid_count(7, 1, &a, &b, &c, &d) && a >> 4 & 1;
  return !avx512_vnni && !avx_vnni;
#else
  return false;
#endif
}

}  // namespace ustk
