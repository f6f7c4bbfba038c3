// The C API. No exception crosses it.
#include <algorithm>

#include "errors.hpp"
#include "processors.hpp"
#include "timing.hpp"
#include "ustk.h"

struct ustk_bundle : ustk::Bundle {
  using Bundle::Bundle;
};

namespace {

using namespace ustk;

constexpr int kMostThreads = 1024;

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

Layout layout_of(ustk_layout layout) {
  switch (layout) {
    case USTK_GREY:
      return kGrey;
    case USTK_RGB:
      return kRgb;
    case USTK_BGR:
      return {3, {2, 1, 0}};
    case USTK_RGBA:
      return {4, {0, 1, 2}};
    case USTK_BGRA:
      return {4, {2, 1, 0}};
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
    given(bundle, "bundle")->run({frame, width, height, row_bytes, layout_of(layout)});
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
    const Tensor* found = given(bundle, "bundle")->find(given(name, "name"));
    if (!found) throw bad_input("the last frame has no result named '" + std::string(name) + "'");
    *tensor = {found->values, count(found->shape), found->shape.data(), found->shape.size()};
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
    hand_over(benchmark(given(folder, "folder"), options_for(device, threads), frames), json);
  });
}

const char* ustk_error(void) { return last_error.c_str(); }
