// Latency, from a frame in memory to its results.

import CoreML
import Foundation

private let warmUp = 5
private let windowCount = 10
private let mostSplit = 500

private struct Stopwatch {
  private var last = ContinuousClock.now

  mutating func lapMs() -> Double {
    let before = last
    last = .now
    return (last - before) / .milliseconds(1)
  }
}

/// Interpolated, as NumPy's is.
private func percentile(_ values: some Collection<Double>, _ rank: Double) -> Double {
  let (sorted, place) = (values.sorted(), Double(values.count - 1) * rank / 100)
  let (below, above) = (sorted[Int(place)], sorted[min(Int(place) + 1, values.count - 1)])
  return below + (above - below) * (place - place.rounded(.down))
}

extension UstkBundle {
  /// Loads a bundle and times it, for so many `seconds` if given. Returns the JSON of `ustk bench`.
  public static func bench(
    folder: URL, computeUnits: MLComputeUnits = .all, cache: URL? = defaultCache,
    frames count: Int = 500,
    seconds: Double? = nil
  ) async throws -> String {
    try require(count >= 1, "frames must be 1 or more")
    try require(
      seconds.map { $0 > 0 && $0 <= 3600 } ?? true,
      "the duration must be above zero, and at most an hour")
    var loading = Stopwatch()
    let bundle = try await UstkBundle(folder: folder, computeUnits: computeUnits, cache: cache)
    let loadMs = loading.lapMs()

    let frames = try GoldenFrames(bundle)
    let firstMs = try (0..<warmUp).map { try bundle.latencyMs(frames, $0) }[0]
    let (times, drift) =
      try seconds.map { try bundle.sustained(frames, for: $0) }
      ?? ((0..<count).map { try bundle.latencyMs(frames, $0) }, [:])
    let split = try bundle.split(frames, count: min(max(times.count / 4, 1), mostSplit))
    let memoryMB = peakMemoryMB
    var stages = try await bundle.placement()
    for (place, stage) in bundle.stages.enumerated() {
      stages[place]["ms"] = split.stageMs[place]
      stages[place]["precision"] = stage.spec.precision
      stages[place]["arithmetic"] = "unreported"  // Core ML has no way to ask
      stages[place]["kernels"] = Keys()
    }
    let main = bundle.stages.first { $0.spec.precision == bundle.manifest.precision }!
    let units: [MLComputeUnits: String] = [
      .all: "ALL", .cpuOnly: "CPU_ONLY", .cpuAndGPU: "CPU_AND_GPU",
      .cpuAndNeuralEngine: "CPU_AND_NE",
    ]
    let sizes = try ([manifestFile] + bundle.manifest.files.keys).map {
      try folder.appendingPathComponent($0).resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0
    }
    var result: Keys = [
      "runner": "swift", "provider": "Core ML \(units[main.units] ?? "")", "threads": NSNull(),
      "lanes": 1,
      "frames": times.count, "frame_shape": [frames.height, frames.width], "stages": stages,
      "load_ms": loadMs, "first_frame_ms": firstMs, "peak_memory_mb": orNull(memoryMB),
      "resize_ms": split.resizeMs, "runner_ms": split.runnerMs,
    ]
    for rank in [50, 95, 99] { result["p\(rank)_ms"] = percentile(times, Double(rank)) }
    result["fps"] = 1000 * Double(times.count) / times.reduce(0, +)
    result["size_mb"] = Double(sizes.reduce(0, +)) / 1e6
    return try json(result.merging(bundle.identity) { $1 }.merging(drift) { $1 })
  }

  private func latencyMs(_ frames: GoldenFrames, _ index: Int) throws -> Double {
    var watch = Stopwatch()
    _ = try run(
      frame: frames[index], width: frames.width, height: frames.height, layout: frames.layout)
    return watch.lapMs()
  }

  /// Runs without a pause, so that the device heats up. Each frame's time, and how they drift.
  private func sustained(_ frames: GoldenFrames, for seconds: Double) throws -> ([Double], Keys) {
    var times: [Double] = []
    var windows: [Keys] = []
    var medians: [Double] = []
    var spent = 0.0
    for number in 1...windowCount {
      try Task.checkCancellation()
      let (first, start) = (times.count, spent)
      repeat {
        times.append(try latencyMs(frames, times.count))
        spent += times.last! / 1000
      } while spent < seconds * Double(number) / Double(windowCount)
      medians.append(percentile(times[first...], 50))
      windows.append([
        "start_s": start, "frames": times.count - first, "p50_ms": medians.last!,
        "p95_ms": percentile(times[first...], 95), "clocks_mhz": Keys(), "temperature_c": NSNull(),
        "thermal_state": orNull(thermalState),
      ])
    }
    let slowdown = medians.last! / medians[0] - 1
    return (
      times,
      [
        "duration_s": spent, "slowdown": slowdown, "power_mode": orNull(powerMode),
        "windows": windows,
      ]
    )
  }

  /// Means for a frame: in the resize, in each stage, and in copying the outputs.
  private func split(_ frames: GoldenFrames, count: Int) throws -> (
    resizeMs: Double, stageMs: [Double], runnerMs: Double
  ) {
    var (resizeMs, stageMs, runnerMs) = (0.0, stages.map { _ in 0.0 }, 0.0)
    for index in 0..<count {
      try autoreleasepool {
        var watch = Stopwatch()
        var pool = try start(
          frames[index], width: frames.width, height: frames.height, layout: frames.layout)
        resizeMs += watch.lapMs() / Double(count)
        try runStages(on: &pool) { stageMs[$0] += watch.lapMs() / Double(count) }
        _ = UstkResult(pool, width: frames.width, height: frames.height, manifest: manifest)
        runnerMs += watch.lapMs() / Double(count)
      }
    }
    return (resizeMs, stageMs, runnerMs)
  }
}
