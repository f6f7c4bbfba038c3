// The .npy files of a self-test: uint8 or little-endian float32, in C order.
#pragma once

#include <filesystem>
#include <vector>

#include "tensor.hpp"

namespace ustk {

struct Array {
  Shape shape;
  bool is_float;
  std::vector<uint8_t> bytes;

  float operator[](size_t index) const;
};

Array read_npy(const std::filesystem::path& path);

}  // namespace ustk
