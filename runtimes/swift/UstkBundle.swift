// Runs a ustk bundle on Core ML, from iOS 17 and macOS 14. Not a medical device.

import CoreML
import CryptoKit
import Foundation

public struct UstkError: Error, CustomStringConvertible {
  public let description: String
}

/// The bytes of a pixel, in the order that they lie in memory. Alpha is not read.
public enum UstkLayout {
  case grey, rgb, bgr, rgba, bgra

  fileprivate var bytes: Int {
    switch self {
    case .grey: return 1
    case .rgb, .bgr: return 3
    case .rgba, .bgra: return 4
    }
  }

  /// Of grey, or of red, green and blue, among those bytes.
  fileprivate var places: [Int] {
    switch self {
    case .grey: return [0]
    case .rgb, .rgba: return [0, 1, 2]
    case .bgr, .bgra: return [2, 1, 0]
    }
  }
}

private struct Manifest: Decodable {
  struct Input: Decodable { let name: String?, shape: [Int], resize: String? }
  struct Parity: Decodable { let passed: Bool }
  struct Stage: Decodable {
    let file: String, inputs: [String: String], outputs: [String: String]
    let `repeat`: Int?, skip_if: String?
  }
  let format: Int, target: String, input: Input, parity: Parity
  let stages: [Stage], outputs: [String], files: [String: String]
}

private func require(_ holds: Bool, _ cause: @autoclosure () -> String) throws {
  if !holds { throw UstkError(description: cause()) }
}

/// For one thread at a time.
public final class UstkBundle {
  private let manifest: Manifest
  private var models: [MLModel] = []
  private var compiled: [URL] = []

  /// Checks every file's hash, and compiles the stages.
  public init(folder: URL, computeUnits: MLComputeUnits = .all) async throws {
    let text = try Data(contentsOf: folder.appendingPathComponent("manifest.json"))
    let manifest = try JSONDecoder().decode(Manifest.self, from: text)
    self.manifest = manifest
    let shape = manifest.input.shape
    try require(1...2 ~= manifest.format, "\(folder.path) is not of format 1 or 2")
    try require(manifest.target == "coreml", "\(folder.path) is for \(manifest.target)")
    try require(manifest.parity.passed, "\(folder.path) did not pass its parity gate")
    try require(shape.count == 4 && shape.allSatisfy { 1...8192 ~= $0 }, "bad input shape")
    try require(shape[0] == 1 && [1, 3].contains(shape[1]), "bad input shape")

    func file(_ name: String) throws -> URL {
      try require(!name.split(separator: "/").contains(".."), "\(name) is outside the bundle")
      return folder.appendingPathComponent(name)
    }
    for (name, hash) in manifest.files {
      let digest = SHA256.hash(data: try Data(contentsOf: file(name)))
      let found = digest.map { String(format: "%02x", $0) }.joined()
      try require(found == hash, "\(name) has changed since export")
    }
    let configuration = MLModelConfiguration()
    configuration.computeUnits = computeUnits
    for stage in manifest.stages {
      try require(1...10_000 ~= (stage.`repeat` ?? 1), "\(stage.file) has a bad repeat")
      let place = try await MLModel.compileModel(at: file(stage.file))
      compiled.append(place)
      models.append(try await MLModel.load(contentsOf: place, configuration: configuration))
    }
  }

  deinit {
    for place in compiled { try? FileManager.default.removeItem(at: place) }
  }

  /// 3 for a bundle that takes colour, and 1 for one that takes only grey.
  public var channels: Int { manifest.input.shape[1] }

  /// `frame` is 8-bit, row by row, with no padding. Returns the outputs by name.
  /// A colour bundle repeats a grey frame in each channel, and a grey bundle refuses colour.
  public func run(
    frame: [UInt8], width: Int, height: Int, layout: UstkLayout = .grey
  ) throws -> [String: MLShapedArray<Float>] {
    try require(1...65_536 ~= width && 1...65_536 ~= height, "bad frame size")
    try require(frame.count == width * height * layout.bytes, "bad frame size")
    try require(layout.places.count <= channels, "this bundle takes only grey frames")
    let shape = manifest.input.shape
    let fits = manifest.input.resize != "none" || (height == shape[2] && width == shape[3])
    try require(fits, "this model was made for frames of \(shape[3])x\(shape[2])")
    let planes: [Float] = layout.places.flatMap { place -> [Float] in
      resize(frame, place, of: layout.bytes, from: (width, height), to: (shape[3], shape[2]))
    }
    let pixels: [Float] = layout.places.count < channels ? planes + planes + planes : planes
    let input = MLMultiArray(MLShapedArray<Float>(scalars: pixels, shape: shape))
    var pool = [manifest.input.name ?? "frame": input]

    func tensor(_ name: String) throws -> MLMultiArray {
      guard let found = pool[name] else { throw UstkError(description: "no stage wrote \(name)") }
      return found
    }
    // Converting honours padded rows and fp16, which reading the array's pointer would not.
    func values(_ name: String) throws -> MLShapedArray<Float> {
      MLShapedArray<Float>(converting: try tensor(name))
    }
    for (stage, model) in zip(manifest.stages, models) {
      if let flag = stage.skip_if, try values(flag).scalars.contains(where: { $0 != 0 }) {
        continue
      }
      for _ in 0..<(stage.`repeat` ?? 1) {
        let ports = try MLDictionaryFeatureProvider(dictionary: stage.inputs.mapValues(tensor))
        let results = try model.prediction(from: ports)
        for (port, name) in stage.outputs {
          pool[name] = results.featureValue(for: port)?.multiArrayValue
        }
      }
    }
    return Dictionary(try manifest.outputs.map { ($0, try values($0)) }) { first, _ in first }
  }
}

/// Bilinear, with half-pixel centres and no antialiasing, which Core Image and vImage would add.
/// It reads the byte at `place` of each pixel's `bytes`.
private func resize(
  _ frame: [UInt8], _ place: Int, of bytes: Int, from source: (Int, Int), to target: (Int, Int)
) -> [Float] {
  func taps(_ from: Int, _ to: Int) -> [(before: Int, after: Int, share: Float)] {
    (0..<to).map { index in
      let centre: Double = (Double(index) + 0.5) * Double(from) / Double(to) - 0.5
      let position = min(max(centre, 0), Double(from - 1))
      let before = Int(position)
      return (before, min(before + 1, from - 1), Float(position - Double(before)))
    }
  }
  func blend(_ start: Float, _ end: Float, _ share: Float) -> Float { (end - start) * share + start }
  func level(_ pixel: Int) -> Float { Float(frame[pixel * bytes + place]) }

  let (width, across) = (source.0, taps(source.0, target.0))
  return taps(source.1, target.1).flatMap { down -> [Float] in
    let (above, below) = (down.before * width, down.after * width)
    let row = (0..<width).map { blend(level(above + $0), level(below + $0), down.share) }
    return across.map { blend(row[$0.before], row[$0.after], $0.share) }
  }
}
