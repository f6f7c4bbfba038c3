#include "timing.hpp"

#include <algorithm>

#include "host.hpp"
#include "stopwatch.hpp"

namespace ustk {
namespace {

constexpr size_t kWarmUp = 5;

std::vector<double> latencies_ms(Bundle& bundle, const GoldenFrames& frames, size_t count) {
  std::vector<double> times(count);
  Stopwatch watch;
  for (size_t i = 0; i < count; ++i) {
    bundle.run(frames[i]);
    times[i] = watch.lap_ms();
  }
  return times;
}

// Means for a frame.
struct Split {
  double resize_ms = 0, runner_ms = 0;
  std::vector<double> stage_ms;
};

Split split(Bundle& bundle, const GoldenFrames& frames, size_t count) {
  Split mean{0, 0, std::vector<double>(bundle.stages.size())};
  Stopwatch watch;
  for (size_t i = 0; i < count; ++i) {
    bundle.start(frames[i]);
    mean.resize_ms += watch.lap_ms() / count;
    for (size_t stage = 0; stage < bundle.stages.size(); ++stage) {
      const double in_runtime_ms = bundle.stages[stage].run(/*skips=*/true);
      mean.stage_ms[stage] += in_runtime_ms / count;
      mean.runner_ms += (watch.lap_ms() - in_runtime_ms) / count;
    }
  }
  return mean;
}

// Interpolated, as NumPy's is.
double percentile(std::vector<double> values, int rank) {
  std::sort(values.begin(), values.end());
  const double place = (values.size() - 1) * rank / 100.0;
  const size_t below = place, above = std::min(below + 1, values.size() - 1);
  return values[below] + (values[above] - values[below]) * (place - below);
}

double size_mb(const Bundle& bundle) {
  double bytes = fs::file_size(bundle.folder / kManifest);
  for (const auto& [name, hash] : bundle.manifest.files)
    bytes += fs::file_size(bundle.folder / name);
  return bytes / 1e6;
}

}  // namespace

Json benchmark(const fs::path& folder, const Options& options, size_t count) {
  Stopwatch loading;
  Bundle bundle(folder, options);
  const double load_ms = loading.lap_ms();

  const GoldenFrames frames(bundle);
  const double first_frame_ms = latencies_ms(bundle, frames, kWarmUp)[0];
  const std::vector<double> times = latencies_ms(bundle, frames, count);
  const Split mean = split(bundle, frames, std::max<size_t>(count / 4, 1));
  const double memory_mb = peak_memory_mb();  // before describe(), which may load a second copy

  std::vector<Execution> executions;
  Json stages = Json::array();
  for (Stage& stage : bundle.stages) {
    const Execution& ran = executions.emplace_back(stage.session->describe());
    stages.push_back({{"file", stage.spec.file},
                      {"device", stage.session->device()},
                      {"on_cpu", ran.on_cpu},
                      {"ms", mean.stage_ms[stages.size()]},
                      {"precision", stage.spec.precision},
                      {"arithmetic", ran.kernels.count("int8") ? "int8" : ran.float_precision},
                      {"kernels", ran.kernels}});
  }
  const Execution& main = executions[bundle.main()];
  Json result = identity(bundle);
  result.update({{"runner", "c++"},
                 {"provider", main.provider},
                 {"threads", main.threads ? Json(*main.threads) : Json()},
                 {"lanes", 1},
                 {"frames", count},
                 {"frame_shape", {frames[0].height, frames[0].width}},
                 {"load_ms", load_ms},
                 {"first_frame_ms", first_frame_ms},
                 {"p50_ms", percentile(times, 50)},
                 {"p95_ms", percentile(times, 95)},
                 {"p99_ms", percentile(times, 99)},
                 {"fps", 1000 * count / std::accumulate(times.begin(), times.end(), 0.0)},
                 {"resize_ms", mean.resize_ms},
                 {"runner_ms", mean.runner_ms},
                 {"peak_memory_mb", memory_mb},
                 {"size_mb", size_mb(bundle)},
                 {"stages", stages}});
  return result;
}

}  // namespace ustk
