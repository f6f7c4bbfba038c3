// A loaded bundle, and the stage runner: all the control flow that any model has.
#pragma once

#include "manifest.hpp"
#include "session.hpp"
#include "ustk_frames.h"

namespace ustk {

// A place in the pool. It points at the buffer of whichever stage wrote it last.
using Slot = const Tensor*;

class Stage {
 public:
  Stage(const StageSpec& spec, std::unique_ptr<Session> session, std::map<std::string, Slot>& pool);
  // Returns the milliseconds that its runtime took.
  double run(bool skips);

  const StageSpec& spec;
  std::unique_ptr<Session> session;

 private:
  double call();

  Slot* flag_ = nullptr;
  std::vector<Slot*> reads_;
  std::vector<std::pair<Slot*, const Tensor*>> writes_;
  std::vector<float*> values_;
};

class Bundle {
 public:
  Bundle(const fs::path& folder, const Options& options);
  Bundle(const Bundle&) = delete;

  void run(const ustk_frame& frame, bool skips = true);
  // The first half of `run`: a pool that holds the resized frame alone.
  void start(const ustk_frame& frame);
  void clear();
  // Null if the last frame did not write it.
  const Tensor* find(const std::string& name) const;
  // These throw if there is no last frame.
  const Tensor& output(const std::string& name) const;
  ustk_size frame_size() const;
  bool accepted() const;
  // The place of a stage that runs on the device that was asked for.
  size_t main() const;

  const fs::path folder;
  const Manifest manifest;
  std::vector<Stage> stages;

 private:
  std::map<std::string, Slot> pool_;
  std::vector<float> pixels_;
  const Tensor input_;
  ustk_size frame_size_{};
};

}  // namespace ustk
