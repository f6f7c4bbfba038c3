#include "selftest.hpp"

#include <cmath>
#include <fstream>

#include "errors.hpp"
#include "host.hpp"

namespace ustk {
namespace {

// One tensor's relative L2 error, gathered a frame at a time.
class Comparison {
 public:
  Comparison(const Expected& expected, const fs::path& folder)
      : expected(expected), stored_(read_npy(folder / expected.file)) {}

  void add(const Tensor* actual) {
    const Shape of_frame(stored_.shape.begin() + 1, stored_.shape.end());
    fits_ &= actual && (expected.stride > 1 || actual->shape == of_frame);
    if (!fits_) return;
    const size_t end = seen_ + count(actual->shape), stored = count(stored_.shape);
    for (; next_ * expected.stride < end; ++next_) {
      const double wanted = next_ < stored ? stored_[next_] : NAN;
      difference_ += std::pow(actual->values[next_ * expected.stride - seen_] - wanted, 2);
      norm_ += wanted * wanted;
    }
    seen_ = end;
  }

  double error() const {
    if (!fits_ || next_ != count(stored_.shape)) return INFINITY;
    return std::sqrt(difference_ / std::max(norm_, 1e-24));
  }

  const Expected& expected;

 private:
  const Array stored_;
  bool fits_ = true;
  size_t seen_ = 0, next_ = 0;
  double difference_ = 0, norm_ = 0;
};

// What weakens the gate's verdict. A bundle with no record shows some of it in its manifest.
std::vector<std::string> caveats(const Bundle& bundle) {
  constexpr char kRecord[] = "golden/record.json";
  if (bundle.manifest.files.count(kRecord)) {
    try {
      return Json::parse(std::ifstream(bundle.folder / kRecord)).at("caveats");
    } catch (const Json::exception&) {
      throw bad_input((bundle.folder / kRecord).string() + " is not a record that ustk wrote");
    }
  }
  std::vector<std::string> found;
  if (bundle.manifest.gated_on_phantoms) {
    found.push_back("gated on phantoms alone, and not on real frames");
  }
  if (bundle.manifest.gate_was_simulated) {
    found.push_back("gated in a simulator, and not in the target's own runtime");
  }
  return found;
}

// Where each stage runs, and which of its nodes fell back from there to the CPU.
Json placement(Bundle& bundle) {
  Json stages = Json::array();
  for (Stage& stage : bundle.stages) {
    const std::string device = stage.session->device();
    // Asking can load a second copy, and needs a folder to write in.
    const Execution ran = device == cpu_name() ? Execution() : stage.session->describe();
    stages.push_back({{"file", stage.spec.file}, {"device", device}, {"on_cpu", ran.on_cpu}});
  }
  return stages;
}

}  // namespace

GoldenFrames::GoldenFrames(const Bundle& bundle) {
  const auto& golden = bundle.manifest.golden;
  if (!golden) {
    throw bad_input(bundle.folder.string() +
                    " holds no golden frames. Export it with ustk export.");
  }
  stack_ = read_npy(bundle.folder / golden->frames);
  const Shape& shape = stack_.shape;
  if (stack_.is_float || !(shape.size() == 3 || (shape.size() == 4 && shape[3] == 3))) {
    throw bad_input((bundle.folder / golden->frames).string() + " is not a stack of 8-bit frames");
  }
}

ustk_frame GoldenFrames::operator[](size_t index) const {
  const size_t height = stack_.shape[1], width = stack_.shape[2];
  const size_t pixel_bytes = stack_.shape.size() == 4 ? 3 : 1, row_bytes = width * pixel_bytes;
  const uint8_t* pixels = &stack_.bytes[index % size() * height * row_bytes];
  return {pixels, {width, height}, row_bytes, pixel_bytes, /*blue_first=*/false};
}

Json identity(const Bundle& bundle) {
  const Manifest& manifest = bundle.manifest;
  return {{"bundle", bundle.folder.string()},
          {"model", manifest.model},
          {"target", manifest.target},
          {"precision", manifest.precision()},
          {"fingerprint", manifest.fingerprint()},
          {"evidence", "executed"},
          {"device", bundle.stages[bundle.main()].session->device()}};
}

Json verify(Bundle& bundle) {
  const GoldenFrames frames(bundle);
  const Golden& golden = *bundle.manifest.golden;
  Json checks = Json::array();
  bool all_passed = true;
  for (const bool skips : {false, true}) {
    std::vector<Comparison> tensors;
    for (const auto& each : skips ? golden.shipped : golden.unskipped) {
      tensors.emplace_back(each, bundle.folder);
    }
    for (size_t i = 0; i < frames.size() && !tensors.empty(); ++i) {
      bundle.run(frames[i], skips);
      for (auto& tensor : tensors) tensor.add(bundle.find(tensor.expected.name));
    }
    for (const auto& tensor : tensors) {
      const bool passed = tensor.error() <= tensor.expected.tolerance;
      all_passed &= passed;
      checks.push_back({{"name", tensor.expected.name + (skips ? "" : " (no skips)")},
                        {"value", std::isfinite(tensor.error()) ? Json(tensor.error()) : Json()},
                        {"relation", "<="},
                        {"limit", tensor.expected.tolerance},
                        {"passed", passed},
                        {"evidence", "executed"},
                        {"note", ""}});
    }
  }
  Json result = identity(bundle);
  result["stages"] = placement(bundle);
  result.update({{"passed", all_passed}, {"caveats", caveats(bundle)}, {"checks", checks}});
  return result;
}

}  // namespace ustk
