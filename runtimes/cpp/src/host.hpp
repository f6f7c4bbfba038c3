// Facts about this machine.
#pragma once

#include <string>

namespace ustk {

#if defined(__aarch64__) || defined(__arm__)
inline constexpr bool kArm = true;
#else
inline constexpr bool kArm = false;
#endif

std::string cpu_name();
// All that this process may use, as text to compare.
std::string vector_instructions();
int usable_cores();
double peak_memory_mb();

// Whether uint8 x int8 sums overflow here, as they do on x86 processors that lack VNNI.
bool int8_saturates();

}  // namespace ustk
