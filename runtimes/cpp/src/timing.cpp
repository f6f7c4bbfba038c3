#include "timing.hpp"

#include <algorithm>

#include "host.hpp"
#include "power.hpp"
#include "stopwatch.hpp"

namespace ustk {
namespace {

constexpr size_t kWarmUp = 5, kWindows = 10, kMostSplit = 500;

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

// Runs without a pause, so that the device heats up. Adds each frame's time to `times`.
Json sustained(Bundle& bundle, const GoldenFrames& frames, double seconds,
               std::vector<double>& times) {
  Json windows = Json::array();
  double ms = 0;
  while (windows.size() < kWindows) {
    const size_t first = times.size();
    const double start_s = ms / 1000, end_ms = 1000 * seconds * (windows.size() + 1) / kWindows;
    Stopwatch watch;
    do {
      bundle.run(frames[times.size()]);
      ms += times.emplace_back(watch.lap_ms());
    } while (ms < end_ms);
    const std::vector<double> own(times.begin() + first, times.end());
    const std::optional<double> temperature = temperature_c();
    windows.push_back({{"start_s", start_s},
                       {"frames", own.size()},
                       {"p50_ms", percentile(own, 50)},
                       {"p95_ms", percentile(own, 95)},
                       {"clocks_mhz", clocks_mhz()},
                       {"temperature_c", temperature ? Json(*temperature) : Json()}});
  }
  const double first = windows.front()["p50_ms"], last = windows.back()["p50_ms"];
  const std::optional<std::string> mode = power_mode();
  return {{"duration_s", ms / 1000},
          {"slowdown", last / first - 1},
          {"power_mode", mode ? Json(*mode) : Json()},
          {"windows", windows}};
}

double size_mb(const Bundle& bundle) {
  double bytes = fs::file_size(bundle.folder / kManifest);
  for (const auto& [name, hash] : bundle.manifest.files)
    bytes += fs::file_size(bundle.folder / name);
  return bytes / 1e6;
}

}  // namespace

Json benchmark(const fs::path& folder, const Options& options, size_t count, double seconds) {
  Stopwatch loading;
  Bundle bundle(folder, options);
  const double load_ms = loading.lap_ms();

  const GoldenFrames frames(bundle);
  const double first_frame_ms = latencies_ms(bundle, frames, kWarmUp)[0];
  std::vector<double> times = latencies_ms(bundle, frames, count);
  const Json over_time = seconds ? sustained(bundle, frames, seconds, times) : Json::object();
  count = times.size();
  const Split mean = split(bundle, frames, std::clamp<size_t>(count / 4, 1, kMostSplit));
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
                 {"frame_shape", {frames[0].size.height, frames[0].size.width}},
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
  result.update(over_time);
  return result;
}

}  // namespace ustk
