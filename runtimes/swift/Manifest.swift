// manifest.json: what a bundle holds, how to run it, and the hashes that guard it.

import Foundation

let manifestFile = "manifest.json"

/// Unknown keys are passed over: one that changes how a bundle is run comes with a new format.
struct Manifest: Decodable {
  struct Input: Decodable { let name: String?, shape: [Int], dtype: String?, resize: String? }
  struct Parity: Decodable { let passed: Bool, evidence: String, data: String? }
  struct Recipe: Decodable { let anatomy: String?, classes: [String]? }
  struct Expected: Decodable { let file: String, tolerance: Double, stride: Int? }
  struct Golden: Decodable {
    let frames: String, unskipped: [String: Expected]?, shipped: [String: Expected]
  }
  struct Stage: Decodable {
    let file: String, precision: String, inputs: [String: String], outputs: [String: String]
    let `repeat`: Int?, skip_if: String?
  }

  let format: Int, model: String, task: String, target: String, input: Input, stages: [Stage]
  let outputs: [String], probes: [String]?, parity: Parity, golden: Golden?, recipe: Recipe?
  let notice: String?, files: [String: String], checksum: String?

  var inputName: String { input.name ?? "frame" }
  var holdsPatientData: Bool { notice?.contains("treat it as patient data") ?? false }

  /// The lowest that any stage is stored in.
  var precision: String {
    ["int8", "fp16"].first { lowest in stages.contains { $0.precision == lowest } } ?? "fp32"
  }

  var fingerprint: String { String(sha256(hashes { !$0.hasPrefix("golden/") }).prefix(12)) }

  func hashes(where wanted: (String) -> Bool) -> String {
    files.filter { wanted($0.key) }.sorted { $0.key < $1.key }.map(\.value).joined()
  }
}

extension Manifest {
  /// Refuses a bundle that did not pass its gate, or whose files are not those that did.
  static func checked(in folder: URL) throws -> (manifest: Manifest, text: String) {
    let file = folder.appendingPathComponent(manifestFile)
    guard let text = try? Data(contentsOf: file, options: .mappedIfSafe) else {
      throw UstkError.badInput("\(folder.path) is not a bundle: it has no \(manifestFile)")
    }
    try require(text.count <= 4 << 20, "\(file.path) is larger than the limit of 4 MiB")
    let manifest: Manifest
    let sum: String
    do {
      struct Version: Decodable { let format: Int }
      let format = try JSONDecoder().decode(Version.self, from: text).format
      try require(1...3 ~= format, "it has format \(format). A newer format needs a newer ustk.")
      manifest = try JSONDecoder().decode(Manifest.self, from: text)
      try manifest.validate()
      sum = try Ustk.checksum(ofManifest: text)
    } catch {
      throw UstkError.badInput("\(file.path) is not a valid manifest: \(error)")
    }
    if manifest.checksum ?? sum != sum {
      throw UstkError.checkFailed(
        "\(file.path) has changed since export: its checksum does not match")
    }
    if !manifest.parity.passed {
      throw UstkError.checkFailed(
        "\(folder.path) did not pass its parity gate, so it cannot be loaded")
    }
    if manifest.target != "coreml" {
      throw UstkError.unavailable(
        "\(folder.path) is for \(manifest.target), and this package runs coreml")
    }
    for (name, hash) in manifest.files.sorted(by: <) {
      let file = folder.appendingPathComponent(name)
      guard let found = try? sha256(of: file) else {
        throw UstkError.checkFailed(
          "\(file.path) is listed in \(manifestFile) but missing. "
            + "Copy the whole bundle, as a folder that Xcode does not build."
        )
      }
      if found != hash {
        throw UstkError.checkFailed(
          "\(file.path) has changed since export: its hash is not in \(manifestFile)")
      }
    }
    return (manifest, String(decoding: text, as: UTF8.self))
  }

  private func validate() throws {
    let shape = input.shape
    try require(
      shape.count == 4 && shape[0] == 1 && [1, 3].contains(shape[1]),
      "the input's shape must be [1, 1 or 3, height, width]")
    try require(shape.allSatisfy { 1...8192 ~= $0 }, "a side must be from 1 to 8192")
    try require(shape[1] == 1 || format >= 2, "an input of three channels needs format 2")
    try require([nil, "bilinear", "none"].contains(input.resize), "its resize is unknown")
    try require([nil, "float32"].contains(input.dtype), "the input must be float32")
    try require(1...256 ~= stages.count, "the number of stages must be from 1 to 256")
    try require(files.count <= 4096, "it lists too many files")
    for stage in stages {
      try require(1...10_000 ~= stage.repeat ?? 1, "repeat must be from 1 to 10000")
      try require(
        ["fp32", "fp16", "int8"].contains(stage.precision), "a stage's precision is unknown")
    }
    for path in files.keys {
      let parts = Set(path.components(separatedBy: "/"))
      try require(
        path.count <= 200 && parts.isDisjoint(with: ["", ".", ".."])
          && !path.contains(where: "\\:\0".contains),
        "'\(path)' is not a path inside the bundle")
    }
    var used = stages.map(\.file)
    if let golden {
      let expected = Array(golden.shipped.values) + (golden.unskipped ?? [:]).values
      try require(!golden.shipped.isEmpty, "it has golden frames but no answers to them")
      try require(expected.allSatisfy { $0.stride ?? 1 >= 1 }, "a stride must be 1 or more")
      used += [golden.frames] + expected.map(\.file)
    }
    for path in used {
      try require(
        files.keys.contains { "\($0)/".hasPrefix("\(path)/") }, "\(path) is not listed in 'files'")
    }
    try requireWrittenBeforeRead()
  }

  /// A stage that may be skipped supplies only those that the same flag would skip.
  private func requireWrittenBeforeRead() throws {
    var written: [String?: Set<String>] = [nil: [inputName]]
    for stage in stages {
      let flag = stage.skip_if
      var needed = Set(stage.inputs.values).subtracting(written[flag] ?? [])
      if let flag { needed.insert(flag) }
      for name in needed.subtracting(written[nil]!) {
        throw UstkError.badInput("\(stage.file) reads '\(name)', which no earlier stage writes")
      }
      written[flag, default: []].formUnion(stage.outputs.values)
      for name in stage.outputs.values where name != flag { written[name] = nil }
    }
    try require(written[nil]!.isSuperset(of: outputs), "no stage always writes each of its outputs")
  }
}
