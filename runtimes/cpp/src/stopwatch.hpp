#pragma once

#include <chrono>
#include <utility>

namespace ustk {

class Stopwatch {
 public:
  double lap_ms() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace ustk
