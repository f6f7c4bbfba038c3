#include "bundle.hpp"

#include <algorithm>

#include "errors.hpp"
#include "stopwatch.hpp"

namespace ustk {
namespace {

std::string spelt(ustk_size size) {
  return std::to_string(size.width) + "x" + std::to_string(size.height);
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
      input_{manifest.shape, pixels_.data()} {
  for (const StageSpec& spec : manifest.stages) {
    stages.emplace_back(spec, open_session(manifest, folder, spec, options), pool_);
  }
}

void Bundle::run(const ustk_frame& frame, bool skips) {
  start(frame);
  for (Stage& stage : stages) stage.run(skips);
}

void Bundle::start(const ustk_frame& frame) {
  clear();
  const size_t channels = manifest.shape[1];
  const ustk_size size{size_t(manifest.shape[3]), size_t(manifest.shape[2])};
  if (const char* fault = ustk_frame_fault(frame, channels)) throw bad_input(fault);
  if (!manifest.resizes && (frame.size.width != size.width || frame.size.height != size.height)) {
    throw bad_input("the frame is " + spelt(frame.size) +
                    ", but this model was made for frames of " + spelt(size));
  }
  ustk_frame_to_input(frame, pixels_.data(), channels, size);
  frame_size_ = frame.size;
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

const Tensor& Bundle::output(const std::string& name) const {
  if (const Tensor* found = find(name)) return *found;
  throw bad_input("the last frame has no result named '" + name + "'");
}

ustk_size Bundle::frame_size() const {
  if (!find(manifest.input)) throw bad_input("there is no last frame");
  return frame_size_;
}

bool Bundle::accepted() const {
  const Tensor& accepted = output("accepted");
  return count(accepted.shape) == 1 && accepted.values[0] > 0;
}

}  // namespace ustk
