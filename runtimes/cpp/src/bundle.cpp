#include "bundle.hpp"

#include <algorithm>

#include "errors.hpp"
#include "stopwatch.hpp"

namespace ustk {
namespace {

constexpr size_t kLongestSide = 1 << 16;

std::string size_of(size_t width, size_t height) {
  return std::to_string(width) + "x" + std::to_string(height);
}

}  // namespace

Stage::Stage(const StageSpec& spec, std::unique_ptr<Session> opened,
             std::map<std::string, Slot>& pool)
    : spec(spec), session(std::move(opened)) {
  for (const Port& port : session->inputs) {
    if (spec.inputs.count(port.name)) reads_.push_back(&pool[spec.inputs.at(port.name)]);
  }
  for (const Port& port : session->outputs) {
    if (!spec.outputs.count(port.name)) continue;
    writes_.emplace_back(&pool[spec.outputs.at(port.name)], &port.tensor);
  }
  if (reads_.size() != session->inputs.size() || writes_.size() != spec.outputs.size()) {
    throw bad_input("the ports of " + spec.file + " are not those in " + kManifest);
  }
  if (spec.skip_if) flag_ = &pool[*spec.skip_if];
  values_.resize(reads_.size());
}

double Stage::run(bool skips) {
  if (skips && flag_) {
    const Tensor& flag = **flag_;
    const auto is_set = [](float value) { return value != 0; };
    if (std::any_of(flag.values, flag.values + count(flag.shape), is_set)) return 0;
  }
  double ms = 0;
  for (int i = 0; i < spec.repeat; ++i) ms += call();
  return ms;
}

double Stage::call() {
  for (size_t i = 0; i < reads_.size(); ++i) {
    const Tensor* source = *reads_[i];
    const auto& [name, own] = session->inputs[i];
    if (!source || source->shape != own.shape) {
      throw bad_input(spec.file + " is given a tensor of the wrong shape for " + name);
    }
    values_[i] = source->values;
    // A repeated stage must not read the buffer that it is writing.
    for (const auto& [slot, written] : writes_) {
      if (source != written) continue;
      std::copy_n(source->values, count(own.shape), values_[i] = own.values);
    }
  }
  for (const auto& [slot, written] : writes_) *slot = written;
  Stopwatch watch;
  session->run(values_);
  return watch.lap_ms();
}

Bundle::Bundle(const fs::path& folder, const Options& options)
    : folder(folder),
      manifest(checked_manifest(folder)),
      pixels_(count(manifest.shape)),
      input_{manifest.shape, pixels_.data()},
      resize_(manifest.shape[3], manifest.shape[2]) {
  for (const StageSpec& spec : manifest.stages) {
    stages.emplace_back(spec, open_session(manifest, folder, spec, options), pool_);
  }
}

void Bundle::run(const Frame& frame, bool skips) {
  start(frame);
  for (Stage& stage : stages) stage.run(skips);
}

void Bundle::start(const Frame& frame) {
  clear();
  const auto [shortest, longest] = std::minmax(frame.width, frame.height);
  if (!frame.pixels || shortest < 1 || longest > kLongestSide ||
      frame.row_bytes < frame.width * frame.layout.bytes) {
    throw bad_input(
        "a frame needs pixels, sides of 1 to 65536, and rows no shorter than its width");
  }
  const size_t channels = manifest.shape[1], height = manifest.shape[2], width = manifest.shape[3];
  if (frame.layout.channels() > channels) {
    throw bad_input("the frame is in colour, but this bundle takes only grey");
  }
  if (!manifest.resizes && (frame.width != width || frame.height != height)) {
    throw bad_input("the frame is " + size_of(frame.width, frame.height) +
                    ", but this model was made for frames of " + size_of(width, height));
  }
  resize_(frame, pixels_.data());
  for (size_t channel = frame.layout.channels(); channel < channels; ++channel) {
    std::copy_n(pixels_.data(), height * width, &pixels_[channel * height * width]);
  }
  pool_[manifest.input] = &input_;
}

void Bundle::clear() {
  for (auto& [name, slot] : pool_) slot = nullptr;
}

size_t Bundle::main() const {
  size_t place = 0;
  while (manifest.stages[place].precision != manifest.precision()) ++place;
  return place;
}

const Tensor* Bundle::find(const std::string& name) const {
  const auto found = pool_.find(name);
  return found == pool_.end() ? nullptr : found->second;
}

}  // namespace ustk
