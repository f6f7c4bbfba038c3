// The resize of runtimes/resize.py, to the last bit.
#pragma once

#include <vector>

#include "tensor.hpp"

namespace ustk {

// Bilinear, with half-pixel centres and no antialiasing. It allocates only when the size changes.
class Resizer {
 public:
  Resizer(size_t width, size_t height) : across_(width), down_(height) {}
  void operator()(const Frame& frame, float* result);

 private:
  struct Tap {
    uint32_t before, after;
    float share;
  };
  static void place(std::vector<Tap>& taps, size_t source);

  std::vector<Tap> across_, down_;
  std::vector<float> row_;
  size_t height_ = 0;
};

}  // namespace ustk
