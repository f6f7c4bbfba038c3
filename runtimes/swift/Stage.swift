// One stage in Core ML: compiled once, loaded on its processors, and run on the pool.

import CoreML
import Foundation

typealias Pool = [String: MLMultiArray]

/// A copy of one of the pool's arrays.
struct Tensor {
  let scalars: [Float], shape: [Int]

  init(_ array: MLMultiArray) {
    // Converting honours padded rows and fp16, which reading the array's pointer would not.
    let values = MLShapedArray<Float>(converting: array)
    (scalars, shape) = (values.scalars, values.shape)
  }
}

/// A stage's `.mlmodelc`. What Core ML prepares for a chip, which takes far longer than compiling,
/// it keeps by this copy's path.
private final class Compiled {
  let url: URL
  let isKept: Bool

  private init(url: URL, isKept: Bool) { (self.url, self.isKept) = (url, isKept) }

  deinit {
    if !isKept { try? FileManager.default.removeItem(at: url) }
  }

  /// A whole copy. Its own hash is in its name, so that damage shows.
  static func find(_ key: String, in cache: URL) -> Compiled? {
    for name in (try? FileManager.default.contentsOfDirectory(atPath: cache.path)) ?? []
    where name.hasPrefix(key) {
      let url = cache.appendingPathComponent(name)
      if name == (try? Self.name(key, of: url)) { return Compiled(url: url, isKept: true) }
      try? FileManager.default.removeItem(at: url)
    }
    return nil
  }

  /// A device with a full disk still runs, so what cannot be kept is only missed.
  static func make(_ key: String, from package: URL, in cache: URL?) async throws -> Compiled {
    // Core ML names its draft after the package, and bundles share such names.
    let files = FileManager.default
    let scratch = files.temporaryDirectory.appendingPathComponent("\(UUID().uuidString).mlpackage")
    try files.copyItem(at: package, to: scratch)
    defer { try? files.removeItem(at: scratch) }
    let draft = Compiled(url: try await MLModel.compileModel(at: scratch), isKept: false)
    guard let cache else { return draft }
    try? files.createDirectory(at: cache, withIntermediateDirectories: true)
    try? files.moveItem(at: draft.url, to: cache.appendingPathComponent(name(key, of: draft.url)))
    return find(key, in: cache) ?? draft
  }

  private static func name(_ key: String, of folder: URL) throws -> String {
    let paths = try FileManager.default.subpathsOfDirectory(atPath: folder.path).sorted()
    let hashes = paths.map { $0 + ((try? sha256(of: folder.appendingPathComponent($0))) ?? "") }
    return "\(key)-\(sha256(hashes.joined()).prefix(16)).mlmodelc"
  }
}

final class Stage {
  let spec: Manifest.Stage
  let units: MLComputeUnits
  private let compiled: Compiled
  private let model: MLModel

  init(
    _ spec: Manifest.Stage, of manifest: Manifest, in folder: URL, units: MLComputeUnits,
    cache: URL?
  )
    async throws
  {
    self.spec = spec
    // The Neural Engine has no fp32.
    let withoutEngine: [MLComputeUnits: MLComputeUnits] = [
      .all: .cpuAndGPU, .cpuAndNeuralEngine: .cpuOnly,
    ]
    self.units = spec.precision == "fp32" ? withoutEngine[units] ?? units : units
    let configuration = MLModelConfiguration()
    configuration.computeUnits = self.units

    let key = String(
      sha256(deviceName + manifest.hashes { $0.hasPrefix("\(spec.file)/") }).prefix(24))
    if let cache, let kept = Compiled.find(key, in: cache) {
      if let loaded = try? await MLModel.load(contentsOf: kept.url, configuration: configuration) {
        (compiled, model) = (kept, loaded)
        return
      }
      try? FileManager.default.removeItem(at: kept.url)
    }
    let package = folder.appendingPathComponent(spec.file)
    do {
      let made = try await Compiled.make(key, from: package, in: cache)
      model = try await MLModel.load(contentsOf: made.url, configuration: configuration)
      compiled = made
    } catch {
      throw UstkError.badInput("Core ML cannot load \(package.path): \(error)")
    }
  }

  func run(on pool: inout Pool, skips: Bool) throws {
    if skips, let flag = spec.skip_if, Tensor(pool[flag]!).scalars.contains(where: { $0 != 0 }) {
      return
    }
    for _ in 0..<(spec.repeat ?? 1) {
      // The manifest's wiring was checked, so each of these is there.
      let results = try predict(spec.inputs.mapValues { pool[$0]! })
      for (port, name) in spec.outputs {
        pool[name] = results.featureValue(for: port)?.multiArrayValue
        try require(pool[name] != nil, "the ports of \(spec.file) are not those in \(manifestFile)")
      }
    }
  }

  private func predict(_ inputs: [String: MLMultiArray]) throws -> any MLFeatureProvider {
    do {
      return try model.prediction(from: MLDictionaryFeatureProvider(dictionary: inputs))
    } catch {
      throw UstkError.badInput("Core ML cannot run \(spec.file): \(error)")
    }
  }

  /// The convolutions and matrix products that Core ML plans for the CPU, though another processor
  /// was asked for. It tells from iOS 17.4 and macOS 14.4.
  func onCPU() async throws -> [String] {
    guard units != .cpuOnly, spec.precision != "fp32" else { return [] }
    guard #available(iOS 17.4, macOS 14.4, *) else { return [] }
    let configuration = MLModelConfiguration()
    configuration.computeUnits = units
    let plan = try await MLComputePlan.load(contentsOf: compiled.url, configuration: configuration)
    guard case .program(let program) = plan.modelStructure else { return [] }
    return (program.functions["main"]?.block.operations ?? []).compactMap { operation -> String? in
      let kind = operation.operatorName.components(separatedBy: ".").last  // such as ios17.conv
      guard ["conv", "conv_transpose", "linear", "matmul"].contains(kind),
        case .cpu? = plan.deviceUsage(for: operation)?.preferred
      else { return nil }
      return operation.outputs.first?.name
    }
  }
}
