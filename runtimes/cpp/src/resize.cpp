#include "resize.hpp"

#include <algorithm>

namespace ustk {
namespace {

float blend(float start, float end, float share) { return (end - start) * share + start; }

}  // namespace

void Resizer::place(std::vector<Tap>& taps, size_t source) {
  for (size_t i = 0; i < taps.size(); ++i) {
    const double position = std::clamp((i + 0.5) * source / taps.size() - 0.5, 0.0, source - 1.0);
    const uint32_t before = position;
    taps[i] = {before, std::min<uint32_t>(before + 1, source - 1), float(position - before)};
  }
}

void Resizer::operator()(const Frame& frame, float* result) {
  if (frame.width != row_.size() || frame.height != height_) {
    row_.resize(frame.width);
    place(across_, frame.width);
    place(down_, height_ = frame.height);
  }
  for (const Tap down : down_) {
    const uint8_t* above = frame.pixels + down.before * frame.row_bytes;
    const uint8_t* below = frame.pixels + down.after * frame.row_bytes;
    for (size_t x = 0; x < row_.size(); ++x) row_[x] = blend(above[x], below[x], down.share);
    for (const Tap tap : across_) *result++ = blend(row_[tap.before], row_[tap.after], tap.share);
  }
}

}  // namespace ustk
