#include "readings.hpp"

#include <algorithm>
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
  std::vector<uint8_t> numbers(frame.width * frame.height);
  write_mask(bundle, numbers.data(), frame, frame.width);
  Measurements all;
  double whole = 0;
  for (size_t number = 1; number < std::clamp<size_t>(mask.classes, 2, UINT8_MAX); ++number) {
    const double area = std::count(numbers.begin(), numbers.end(), uint8_t(number));
    whole += area;
    if (number >= mask.classes) continue;
    all.emplace_back("areas_px." + manifest.classes[number], area);
    all.emplace_back("areas_mm2." + manifest.classes[number], area * pixel_mm2);
  }
  all.insert(all.begin(), {{"area_px", whole}, {"area_mm2", whole * pixel_mm2}});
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
