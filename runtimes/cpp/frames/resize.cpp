// The resize of runtimes/resize.py: bilinear, with half-pixel centres and no antialiasing.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ustk_frames.h"

// A fused multiply-add would round differently from the resize that the gate used. GCC has a flag.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

namespace {

constexpr size_t kLongestSide = 1 << 16, kMostClasses = 128;
constexpr double kTie = 1e-4;  // by which an earlier class leads

struct Tap {
  uint32_t before, after;
  float share;
};

std::vector<Tap> taps(size_t source, size_t target, size_t step = 1) {
  std::vector<Tap> all(target);
  for (size_t i = 0; i < target; ++i) {
    const double position = std::clamp((i + 0.5) * source / target - 0.5, 0.0, source - 1.0);
    const size_t before = size_t(position), after = std::min(before + 1, source - 1);
    all[i] = {uint32_t(before * step), uint32_t(after * step), float(position - before)};
  }
  return all;
}

float blend(float start, float end, float share) { return (end - start) * share + start; }

template <typename Value>
void blend_rows(const Value* values, size_t row_step, Tap down, std::vector<float>& row) {
  const Value *above = values + down.before * row_step, *below = values + down.after * row_step;
  for (size_t x = 0; x < row.size(); ++x) row[x] = blend(above[x], below[x], down.share);
}

// With a step that the compiler knows, it reads many pixels at once.
template <size_t kPixelBytes>
bool has_colour(const ustk_frame& frame) {
  for (size_t y = 0; y < frame.size.height; ++y) {
    const uint8_t* pixel = frame.pixels + y * frame.row_bytes;
    uint8_t differences = 0;
    for (size_t x = 0; x < frame.size.width; ++x, pixel += kPixelBytes) {
      differences |= (pixel[0] ^ pixel[1]) | (pixel[1] ^ pixel[2]);
    }
    if (differences) return true;
  }
  return false;
}

// Only a class that one of the four neighbours has can win their vote.
uint8_t vote(const std::array<uint8_t, 4>& near, float across, float down) {
  const auto score = [&](uint8_t number) {
    const float left = blend(near[0] == number, near[2] == number, down);
    return blend(left, blend(near[1] == number, near[3] == number, down), across) - kTie * number;
  };
  uint8_t best = near[0];
  for (const uint8_t number : near) {
    if (number != best && score(number) > score(best)) best = number;
  }
  return best;
}

void classes_to_frame(ustk_model_mask mask, uint8_t* classes, ustk_size size, size_t row_bytes) {
  std::vector<uint8_t> numbers(mask.size.width * mask.size.height);
  std::transform(mask.values, mask.values + numbers.size(), numbers.begin(), [](float value) {
    return uint8_t(value > 0 ? std::min(std::nearbyint(value), kMostClasses - 1.0f) : 0);
  });
  const std::vector<Tap> across = taps(mask.size.width, size.width);
  for (const Tap down : taps(mask.size.height, size.height, mask.size.width)) {
    const uint8_t *above = &numbers[down.before], *below = &numbers[down.after];
    std::transform(across.begin(), across.end(), classes, [&](Tap tap) {
      return vote({above[tap.before], above[tap.after], below[tap.before], below[tap.after]},
                  tap.share, down.share);
    });
    classes += row_bytes;
  }
}

}  // namespace

const char* ustk_frame_fault(ustk_frame frame, size_t channels) {
  const auto [shortest, longest] = std::minmax(frame.size.width, frame.size.height);
  if (!frame.pixels || shortest < 1 || longest > kLongestSide ||
      frame.row_bytes < frame.size.width * frame.pixel_bytes) {
    return "a frame needs pixels, sides of 1 to 65536, and rows no shorter than its width";
  }
  const auto test = frame.pixel_bytes == 3 ? has_colour<3> : has_colour<4>;
  if (channels == 1 && frame.pixel_bytes > 1 && test(frame)) {
    return "the frame has colour in it, but this bundle takes only grey";
  }
  return nullptr;
}

void ustk_frame_to_input(ustk_frame frame, float* planes, size_t channels, ustk_size size) {
  const size_t plane = size.width * size.height, resized = std::min(channels, frame.pixel_bytes);
  const std::vector<Tap> across = taps(frame.size.width, size.width, frame.pixel_bytes);
  std::vector<float> row(frame.size.width * frame.pixel_bytes);
  float* start = planes;
  for (const Tap down : taps(frame.size.height, size.height)) {
    blend_rows(frame.pixels, frame.row_bytes, down, row);
    for (size_t channel = 0; channel < resized; ++channel) {
      const float* own = &row[frame.blue_first ? 2 - channel : channel];
      float* next = start + channel * plane;
      for (const Tap tap : across) *next++ = blend(own[tap.before], own[tap.after], tap.share);
    }
    start += size.width;
  }
  for (size_t channel = resized; channel < channels; ++channel) {
    std::copy_n(planes, plane, planes + channel * plane);
  }
}

void ustk_mask_to_frame(ustk_model_mask mask, uint8_t* classes, ustk_size size, size_t row_bytes) {
  if (mask.classes) return classes_to_frame(mask, classes, size, row_bytes);
  const std::vector<Tap> across = taps(mask.size.width, size.width);
  std::vector<float> row(mask.size.width);
  for (const Tap down : taps(mask.size.height, size.height)) {
    blend_rows(mask.values, mask.size.width, down, row);
    if (size_t(std::count(row.begin(), row.end(), 0.0f)) == row.size()) {  // as most rows are
      std::fill_n(classes, size.width, 0);
    } else {
      std::transform(across.begin(), across.end(), classes, [&](Tap tap) {
        return blend(row[tap.before], row[tap.after], tap.share) > 0.5f;
      });
    }
    classes += row_bytes;
  }
}

double ustk_point_to_frame(float place, size_t model_side, size_t frame_side) {
  return (place + 0.5) * frame_side / model_side - 0.5;
}
