#include "host.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <fstream>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif
#ifdef __ANDROID__
#include <sys/system_properties.h>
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
#ifdef __ANDROID__  // whose /proc/cpuinfo names no chip
  char phone[PROP_VALUE_MAX];
  if (__system_property_get("ro.product.model", phone) > 0) return phone;
#endif
  const std::string name = value_in("/proc/cpuinfo", "model name");
  utsname system;
  return name.empty() && uname(&system) == 0 ? system.machine : name;
}

std::string vector_instructions() {
  const char* cap = std::getenv("ONEDNN_MAX_CPU_ISA");
  return value_in("/proc/cpuinfo", kArm ? "Features" : "flags") + (cap ? cap : "") +
         (int8_saturates() ? " without VNNI" : "");  // an emulator shows the real /proc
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
