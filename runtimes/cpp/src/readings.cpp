#include "readings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "errors.hpp"

namespace ustk {
namespace {

bool has_mask(const Manifest& manifest) {
  return manifest.task == "mask" || manifest.task == "multiclass";
}

ustk_model_mask mask_of(const Bundle& bundle) {
  const Manifest& manifest = bundle.manifest;
  if (!has_mask(manifest)) throw bad_input("the task '" + manifest.task + "' gives no mask");
  const Tensor& mask = bundle.output("mask");
  if (mask.shape.size() != 4 || !count(mask.shape)) throw bad_input("'mask' is not a picture");
  const ustk_size size{size_t(mask.shape[3]), size_t(mask.shape[2])};
  return {mask.values, size, manifest.task == "mask" ? 0 : manifest.classes.size()};
}

// By class number.
std::array<size_t, 256> areas_px(const Bundle& bundle) {
  const ustk_size size = bundle.frame_size();
  std::vector<uint8_t> mask(size.width * size.height);
  write_mask(bundle, mask.data(), size, size.width);
  std::array<size_t, 256> areas{};
  for (const uint8_t number : mask) {
    if (number) ++areas[number];
  }
  return areas;
}

}  // namespace

void write_mask(const Bundle& bundle, uint8_t* mask, ustk_size size, size_t row_bytes) {
  const ustk_model_mask found = mask_of(bundle);
  if (ustk_frame_fault({mask, size, row_bytes, 1, false}, 1)) {
    throw bad_input("a mask needs room, sides of 1 to 65536, and rows no shorter than its width");
  }
  ustk_mask_to_frame(found, mask, size, row_bytes);
}

std::vector<float> points(const Bundle& bundle) {
  const Manifest& manifest = bundle.manifest;
  if (manifest.task != "landmarks") {
    throw bad_input("the task '" + manifest.task + "' gives no points");
  }
  const Tensor &found = bundle.output("points"), &present = bundle.output("present");
  std::vector<float> points(count(found.shape), NAN);
  if (points.size() != 2 * count(present.shape)) throw bad_input("'points' does not fit 'present'");
  const size_t frame_sides[] = {bundle.frame_size().width, bundle.frame_size().height};
  for (size_t i = 0; i < points.size(); ++i) {
    if (!(present.values[i / 2] > 0.5f)) continue;
    points[i] = ustk_point_to_frame(found.values[i], manifest.shape[3 - i % 2], frame_sides[i % 2]);
  }
  return points;
}

Measurements measurements(const Bundle& bundle, double pixel_width_mm, double pixel_height_mm) {
  const bool spaced = pixel_width_mm != 0 || pixel_height_mm != 0;
  const double pixel_mm2 = spaced ? pixel_width_mm * pixel_height_mm : NAN;
  if (spaced && !(pixel_width_mm > 0 && pixel_height_mm > 0 && std::isfinite(pixel_mm2))) {
    throw bad_input("a pixel's width and height must both be above zero, or both zero if unknown");
  }
  const Manifest& manifest = bundle.manifest;
  const ustk_size frame = bundle.frame_size();
  if (!has_mask(manifest)) return {};

  const ustk_model_mask mask = mask_of(bundle);
  const std::array<size_t, 256> areas = areas_px(bundle);
  const size_t numbers = std::clamp<size_t>(mask.classes, 2, areas.size());
  const double area = std::accumulate(&areas[1], areas.data() + numbers, 0.0);
  Measurements all{{"area_px", area}, {"area_mm2", area * pixel_mm2}};
  for (size_t number = 1; number < std::min(mask.classes, numbers); ++number) {
    all.emplace_back("areas_px." + manifest.classes[number], areas[number]);
    all.emplace_back("areas_mm2." + manifest.classes[number], areas[number] * pixel_mm2);
  }
  if (!mask.classes && manifest.anatomy == "carotid") {
    const double width = pixel_width_mm * frame.width / mask.size.width;
    const double height = pixel_height_mm * frame.height / mask.size.height;
    all.emplace_back("imt_mm", spaced ? ustk_thickness_mm(mask, width, height) : NAN);
  }
  if (!bundle.accepted()) {
    for (auto& [name, value] : all) value = NAN;
  }
  return all;
}

}  // namespace ustk
