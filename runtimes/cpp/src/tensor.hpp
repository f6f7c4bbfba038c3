#pragma once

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

}  // namespace ustk
