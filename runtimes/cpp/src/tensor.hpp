#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace ustk {

using Shape = std::vector<int64_t>;

inline size_t count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>());
}

// Values that someone else owns.
struct Tensor {
  Shape shape;
  float* values;
};

struct Layout {
  size_t bytes;                  // of a pixel
  std::array<size_t, 3> places;  // of red, green and blue among them

  size_t channels() const { return bytes == 1 ? 1 : 3; }
};

inline constexpr Layout kGrey{1, {0, 0, 0}}, kRgb{3, {0, 1, 2}};

struct Frame {
  const uint8_t* pixels;
  size_t width, height, row_bytes;
  Layout layout;
};

}  // namespace ustk
