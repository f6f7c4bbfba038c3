// The resize of runtimes/resize.py, to the last bit.
#pragma once

#include <vector>

#include "tensor.hpp"

namespace ustk {

// Bilinear, with half-pixel centres and no antialiasing. It allocates only when the size changes.
class Resizer {
 public:
  Resizer(size_t width, size_t height) : across_(width), down_(height) {}
  // Writes a plane for each of the frame's channels.
  void operator()(const Frame& frame, float* result);

 private:
  struct Tap {
    uint32_t before, after;
    float share;
  };
  static void place(std::vector<Tap>& taps, size_t source, size_t step);

  std::vector<Tap> across_, down_;
  std::vector<float> row_;
  size_t width_ = 0, height_ = 0;
};

}  // namespace ustk
