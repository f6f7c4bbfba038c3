#include "resize.hpp"

#include <algorithm>

namespace ustk {
namespace {

float blend(float start, float end, float share) { return (end - start) * share + start; }

}  // namespace

void Resizer::place(std::vector<Tap>& taps, size_t source, size_t step) {
  for (size_t i = 0; i < taps.size(); ++i) {
    const double position = std::clamp((i + 0.5) * source / taps.size() - 0.5, 0.0, source - 1.0);
    const size_t before = position, after = std::min(before + 1, source - 1);
    taps[i] = {uint32_t(before * step), uint32_t(after * step), float(position - before)};
  }
}

void Resizer::operator()(const Frame& frame, float* result) {
  const Layout& layout = frame.layout;
  const size_t bytes = frame.width * layout.bytes, plane = across_.size() * down_.size();
  if (frame.width != width_ || frame.height != height_ || bytes != row_.size()) {
    row_.resize(bytes);
    place(across_, width_ = frame.width, layout.bytes);
    place(down_, height_ = frame.height, 1);
  }
  for (const Tap down : down_) {
    const uint8_t* above = frame.pixels + down.before * frame.row_bytes;
    const uint8_t* below = frame.pixels + down.after * frame.row_bytes;
    for (size_t x = 0; x < row_.size(); ++x) row_[x] = blend(above[x], below[x], down.share);
    for (size_t channel = 0; channel < layout.channels(); ++channel) {
      const float* row = &row_[layout.places[channel]];
      float* next = result + channel * plane;
      for (const Tap tap : across_) *next++ = blend(row[tap.before], row[tap.after], tap.share);
    }
    result += across_.size();
  }
}

}  // namespace ustk
