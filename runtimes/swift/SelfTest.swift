// The self-test: a bundle's answers on its golden frames against PyTorch's stored ones.

import Foundation

typealias Keys = [String: Any]

func orNull(_ value: (some Any)?) -> Any { value.map { $0 as Any } ?? NSNull() }

func json(_ keys: Keys) throws -> String {
  String(
    decoding: try JSONSerialization.data(withJSONObject: keys, options: .sortedKeys), as: UTF8.self)
}

/// The L2 norm of the difference over that of the stored values. Not finite if they do not fit.
private func relativeError(_ actual: [Tensor?], _ stored: StoredArray, step: Int) -> Double {
  let fitting = actual.compactMap { $0 }.filter { step > 1 || $0.shape[...] == stored.shape[1...] }
  let (all, wanted) = (fitting.flatMap(\.scalars), stored.values)
  let found = stride(from: 0, to: all.count, by: step).map { all[$0] }
  guard fitting.count == actual.count, found.count == wanted.count else { return .infinity }
  var (difference, norm) = (0.0, 0.0)
  for (value, expected) in zip(found, wanted) {
    difference += pow(Double(value) - Double(expected), 2)
    norm += pow(Double(expected), 2)
  }
  return (difference / max(norm, 1e-24)).squareRoot()
}

extension UstkBundle {
  /// Returns the JSON of `ustk verify`, or throws `UstkError.checkFailed` with it.
  @discardableResult
  public func verify() async throws -> String {
    let frames = try GoldenFrames(self)
    let checks =
      try self.checks(frames.golden.unskipped ?? [:], on: frames, skips: false)
      + self.checks(frames.golden.shipped, on: frames, skips: true)
    let passed = checks.allSatisfy { $0["passed"] as? Bool == true }
    var result = identity
    result["stages"] = try await placement()
    result["caveats"] = try caveats()
    result["checks"] = checks
    result["passed"] = passed
    if passed { return try json(result) }
    throw UstkError.checkFailed(
      "\(folder.path) does not give PyTorch's answers here", json: try json(result))
  }

  /// The keys that say which bundle a result is of, and where it ran.
  var identity: Keys {
    [
      "bundle": folder.path, "model": manifest.model, "target": manifest.target,
      "precision": manifest.precision, "fingerprint": manifest.fingerprint,
      "evidence": "executed", "device": deviceName,
    ]
  }

  func placement() async throws -> [Keys] {
    var all: [Keys] = []
    for stage in stages {
      all.append(["file": stage.spec.file, "device": deviceName, "on_cpu": try await stage.onCPU()])
    }
    return all
  }

  private func checks(_ tensors: [String: Manifest.Expected], on frames: GoldenFrames, skips: Bool)
    throws -> [Keys]
  {
    if tensors.isEmpty { return [] }
    let pools = try frames.frames.map { frame -> [String: Tensor] in
      try autoreleasepool {
        var pool = try start(
          frame, width: frames.width, height: frames.height, layout: frames.layout)
        try runStages(on: &pool, skips: skips)
        return pool.filter { tensors[$0.key] != nil }.mapValues(Tensor.init)
      }
    }
    let order = (manifest.probes ?? []) + manifest.outputs
    let place = { (name: String) in (order.firstIndex(of: name) ?? order.count, name) }
    return try tensors.sorted { place($0.key) < place($1.key) }.map { name, expected -> Keys in
      let stored = try StoredArray(folder.appendingPathComponent(expected.file))
      let error = relativeError(pools.map { $0[name] }, stored, step: expected.stride ?? 1)
      return [
        "name": skips ? name : "\(name) (no skips)", "value": orNull(error.isFinite ? error : nil),
        "relation": "<=", "limit": expected.tolerance, "passed": error <= expected.tolerance,
        "evidence": "executed", "note": "",
      ]
    }
  }

  /// What weakens the gate's verdict. A bundle with no record shows some of it in its manifest.
  private func caveats() throws -> [String] {
    struct Record: Decodable { let caveats: [String] }
    let record = "golden/record.json"
    if manifest.files[record] != nil {
      let file = folder.appendingPathComponent(record)
      guard let found = try? JSONDecoder().decode(Record.self, from: Data(contentsOf: file)) else {
        throw UstkError.badInput("\(file.path) is not a record that ustk wrote")
      }
      return found.caveats
    }
    var found: [String] = []
    if manifest.parity.data == "phantoms" {
      found.append("gated on phantoms alone, and not on real frames")
    }
    if manifest.parity.evidence == "simulated" {
      found.append("gated in a simulator, and not in the target's own runtime")
    }
    return found
  }
}
