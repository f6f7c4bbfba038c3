// The C API. No exception crosses it.
#include <algorithm>

#include "errors.hpp"
#include "processors.hpp"
#include "readings.hpp"
#include "timing.hpp"
#include "ustk.h"

struct ustk_bundle : ustk::Bundle {
  using Bundle::Bundle;

  // What was last handed out.
  std::vector<float> points;
  int64_t points_shape[2] = {0, 2};
  ustk::Measurements measured;
  std::vector<ustk_measurement> measurements;
};

namespace {

using namespace ustk;

constexpr int kMostThreads = 1024, kLongestBenchSeconds = 3600;

thread_local std::string last_error, last_json;

template <typename Work>
ustk_status guarded(Work work) {
  try {
    work();
    return USTK_OK;
  } catch (const Error& error) {
    last_error = error.what();
    return error.status;
  } catch (const std::exception& error) {
    last_error = error.what();
    return USTK_BAD_INPUT;
  }
}

template <typename Value>
Value* given(Value* pointer, const char* name) {
  if (!pointer) throw bad_input(std::string(name) + " is NULL");
  return pointer;
}

Options options_for(const char* device, int threads) {
  if (threads < 0 || threads > kMostThreads) throw bad_input("threads must be from 0 to 1024");
  return {lowered(device ? device : ""), threads};
}

size_t pixel_bytes(ustk_layout layout) {
  switch (layout) {
    case USTK_GREY:
      return 1;
    case USTK_RGB:
    case USTK_BGR:
      return 3;
    case USTK_RGBA:
    case USTK_BGRA:
      return 4;
  }
  throw bad_input("the layout is none of those in ustk.h");
}

void hand_over(const Json& result, const char** json) {
  last_json = result.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  if (json) *json = last_json.c_str();
}

}  // namespace

ustk_status ustk_load(const char* folder, const char* device, int threads, ustk_bundle** bundle) {
  return guarded([&] {
    *given(bundle, "bundle") = nullptr;
    *bundle = new ustk_bundle(given(folder, "folder"), options_for(device, threads));
  });
}

int ustk_channels(const ustk_bundle* bundle) { return bundle ? bundle->manifest.shape[1] : 0; }

ustk_status ustk_run_pixels(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                            size_t row_bytes, ustk_layout layout) {
  const ustk_status status = guarded([&] {
    const bool blue_first = layout == USTK_BGR || layout == USTK_BGRA;
    given(bundle, "bundle")
        ->run({frame, {width, height}, row_bytes, pixel_bytes(layout), blue_first});
  });
  if (bundle && status != USTK_OK) bundle->clear();
  return status;
}

ustk_status ustk_run(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                     size_t row_bytes) {
  return ustk_run_pixels(bundle, frame, width, height, row_bytes, USTK_GREY);
}

ustk_status ustk_output(const ustk_bundle* bundle, const char* name, ustk_tensor* tensor) {
  return guarded([&] {
    *given(tensor, "tensor") = {};
    const Tensor& found = given(bundle, "bundle")->output(given(name, "name"));
    *tensor = {found.values, count(found.shape), found.shape.data(), found.shape.size()};
  });
}

ustk_status ustk_mask(const ustk_bundle* bundle, uint8_t* mask, size_t width, size_t height,
                      size_t row_bytes) {
  return guarded([&] { write_mask(*given(bundle, "bundle"), mask, {width, height}, row_bytes); });
}

ustk_status ustk_points(ustk_bundle* bundle, ustk_tensor* points) {
  return guarded([&] {
    *given(points, "points") = {};
    bundle->points = ustk::points(*given(bundle, "bundle"));
    bundle->points_shape[0] = bundle->points.size() / 2;
    *points = {bundle->points.data(), bundle->points.size(), bundle->points_shape, 2};
  });
}

ustk_status ustk_measure(ustk_bundle* bundle, double pixel_width_mm, double pixel_height_mm,
                         const ustk_measurement** measurements, size_t* count) {
  return guarded([&] {
    *given(count, "count") = 0;
    *given(measurements, "measurements") = nullptr;
    bundle->measured =
        ustk::measurements(*given(bundle, "bundle"), pixel_width_mm, pixel_height_mm);
    bundle->measurements.clear();
    for (const auto& [name, value] : bundle->measured) {
      bundle->measurements.push_back({name.c_str(), value});
    }
    *measurements = bundle->measurements.data();
    *count = bundle->measurements.size();
  });
}

const char* ustk_manifest(const ustk_bundle* bundle) {
  return bundle ? bundle->manifest.text.c_str() : nullptr;
}

void ustk_free(ustk_bundle* bundle) { delete bundle; }

ustk_status ustk_verify(ustk_bundle* bundle, const char** json) {
  if (json) *json = nullptr;
  const ustk_status status = guarded([&] {
    const Json result = verify(*given(bundle, "bundle"));
    hand_over(result, json);
    if (!result["passed"].get<bool>()) {
      throw check_failed(bundle->folder.string() + " does not give PyTorch's answers here");
    }
  });
  if (bundle) bundle->clear();  // a phantom's answers must not pass for the last frame's
  return status;
}

ustk_status ustk_bench(const char* folder, const char* device, int threads, int frames,
                       const char** json) {
  if (json) *json = nullptr;
  return guarded([&] {
    if (frames < 1) throw bad_input("frames must be 1 or more");
    hand_over(benchmark(given(folder, "folder"), options_for(device, threads), frames, 0), json);
  });
}

ustk_status ustk_bench_for(const char* folder, const char* device, int threads, double seconds,
                           const char** json) {
  if (json) *json = nullptr;
  return guarded([&] {
    if (!(seconds > 0 && seconds <= kLongestBenchSeconds)) {
      throw bad_input("the duration must be above zero, and at most an hour");
    }
    hand_over(benchmark(given(folder, "folder"), options_for(device, threads), 0, seconds), json);
  });
}

const char* ustk_error(void) { return last_error.c_str(); }
