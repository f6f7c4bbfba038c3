// The last frame's results in its own terms, as `ustk run` gives them.
#pragma once

#include "bundle.hpp"

namespace ustk {

using Measurements = std::vector<std::pair<std::string, double>>;

void write_mask(const Bundle& bundle, uint8_t* mask, ustk_size size, size_t row_bytes);

// An x and a y for each landmark.
std::vector<float> points(const Bundle& bundle);

Measurements measurements(const Bundle& bundle, double pixel_width_mm, double pixel_height_mm);

}  // namespace ustk
