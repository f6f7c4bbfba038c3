// manifest.json: what a bundle holds, how to run it, and the hashes that guard it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tensor.hpp"

namespace ustk {

namespace fs = std::filesystem;
using Table = std::map<std::string, std::string>;

inline constexpr char kManifest[] = "manifest.json";

struct StageSpec {
  std::string file, precision;
  Table inputs, outputs;  // from ports to pool names
  int repeat;
  std::optional<std::string> skip_if;
  bool may_saturate = false;  // its int8 sums, on an x86 processor that lacks VNNI
};

struct Expected {
  std::string name, file;
  double tolerance;
  size_t stride;
};

struct Golden {
  std::string frames;
  std::vector<Expected> unskipped, shipped;
};

struct Manifest {
  std::string text, model, task, target, input, anatomy;
  Shape shape;
  bool resizes, gated_on_phantoms, gate_was_simulated, holds_patient_data;
  std::vector<StageSpec> stages;
  std::vector<std::string> results;  // the probes, the outputs, and then the input
  std::vector<std::string> classes;  // the background is first among a mask's
  std::optional<Golden> golden;
  Table files;

  std::string precision() const;
  std::string fingerprint() const;
  // Of its file, and of any that differ from it by their suffix alone, as weights do.
  std::string hashes_of(const StageSpec& stage) const;
};

// Refuses a bundle that did not pass its gate, or whose files are not those that did.
Manifest checked_manifest(const fs::path& folder);

}  // namespace ustk
