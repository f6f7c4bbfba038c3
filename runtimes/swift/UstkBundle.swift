// Runs a ustk bundle on Core ML, from iOS 17 and macOS 14. Not a medical device.

import CoreML
import CoreVideo
import Foundation
import UstkFrames

/// The bytes of a pixel, in the order that they lie in memory. Alpha is not read.
public enum UstkLayout: Sendable {
  case grey, rgb, bgr, rgba, bgra

  var bytes: Int {
    switch self {
    case .grey: 1
    case .rgb, .bgr: 3
    case .rgba, .bgra: 4
    }
  }
}

/// A loaded bundle. Threads that share one take turns.
public final class UstkBundle: @unchecked Sendable {
  /// The system may empty it, and the next load then compiles again.
  public static var defaultCache: URL? {
    FileManager.default.urls(for: .cachesDirectory, in: .userDomainMask).first?
      .appendingPathComponent("ustk")
  }

  public let folder: URL
  /// The text of manifest.json.
  public let manifestText: String
  /// 3 for a bundle that takes colour, and 1 for one that takes only grey.
  public var channels: Int { manifest.input.shape[1] }

  let manifest: Manifest
  let stages: [Stage]
  private let lock = NSLock()

  /// Checks every hash, and loads the stages. Their compiled copies are kept in `cache`.
  public init(folder: URL, computeUnits: MLComputeUnits = .all, cache: URL? = defaultCache)
    async throws
  {
    let (manifest, text) = try Manifest.checked(in: folder)
    if computeUnits == .cpuAndNeuralEngine, manifest.precision == "fp32" {
      throw UstkError.unavailable(
        "every stage is fp32, which the Neural Engine lacks. Export in fp16 or int8.")
    }
    let cache = manifest.holdsPatientData ? nil : cache  // which gets no second copy
    var stages: [Stage] = []
    for spec in manifest.stages {
      stages.append(
        try await Stage(spec, of: manifest, in: folder, units: computeUnits, cache: cache))
    }
    (self.folder, self.manifest, self.manifestText, self.stages) = (folder, manifest, text, stages)
  }

  /// `frame` is 8-bit, row by row. A colour bundle repeats a grey frame in each channel. A grey
  /// bundle takes any layout, but refuses a frame in which a pixel's red, green and blue differ.
  public func run(
    frame: some ContiguousBytes, width: Int, height: Int, layout: UstkLayout = .grey,
    rowBytes: Int? = nil
  ) throws -> UstkResult {
    // Core ML's objects would otherwise pile up until the caller's loop ends.
    try autoreleasepool {
      var pool = try start(frame, width: width, height: height, layout: layout, rowBytes: rowBytes)
      try runStages(on: &pool)
      return UstkResult(pool, width: width, height: height, manifest: manifest)
    }
  }

  /// Of one 8-bit component, RGB, BGR, RGBA or BGRA. A grey bundle also reads full-range 420's luma.
  public func run(_ buffer: CVPixelBuffer) throws -> UstkResult {
    var layouts: [OSType: UstkLayout] = [
      kCVPixelFormatType_OneComponent8: .grey,
      kCVPixelFormatType_24RGB: .rgb, kCVPixelFormatType_24BGR: .bgr,
      kCVPixelFormatType_32RGBA: .rgba, kCVPixelFormatType_32BGRA: .bgra,
    ]
    // Video range would give other greys, and luma alone would drop a colour model's colour.
    if channels == 1 { layouts[kCVPixelFormatType_420YpCbCr8BiPlanarFullRange] = .grey }
    guard let layout = layouts[CVPixelBufferGetPixelFormatType(buffer)] else {
      let wanted = channels == 1 ? "420YpCbCr8BiPlanarFullRange or OneComponent8" : "32BGRA"
      throw UstkError.badInput(
        "this bundle cannot read the buffer's pixel format. Ask for \(wanted).")
    }
    try require(
      CVPixelBufferLockBaseAddress(buffer, .readOnly) == kCVReturnSuccess,
      "the buffer cannot be locked")
    defer { CVPixelBufferUnlockBaseAddress(buffer, .readOnly) }
    let planar = CVPixelBufferIsPlanar(buffer)
    let first =
      planar ? CVPixelBufferGetBaseAddressOfPlane(buffer, 0) : CVPixelBufferGetBaseAddress(buffer)
    let rowBytes =
      planar ? CVPixelBufferGetBytesPerRowOfPlane(buffer, 0) : CVPixelBufferGetBytesPerRow(buffer)
    let height = CVPixelBufferGetHeight(buffer)
    let bytes = UnsafeRawBufferPointer(start: first, count: first == nil ? 0 : rowBytes * height)
    return try run(
      frame: bytes, width: CVPixelBufferGetWidth(buffer), height: height, layout: layout,
      rowBytes: rowBytes)
  }

  /// A pool that holds the resized frame alone.
  func start(
    _ frame: some ContiguousBytes, width: Int, height: Int, layout: UstkLayout, rowBytes: Int? = nil
  )
    throws -> Pool
  {
    let shape = manifest.input.shape
    try require(1...65_536 ~= width && 1...65_536 ~= height, "a frame needs sides of 1 to 65536")
    try require(
      manifest.input.resize != "none" || shape[2...] == [height, width],
      "the frame is \(width)x\(height), but this model was made for frames of \(shape[3])x\(shape[2])"
    )
    let rowBytes = rowBytes ?? width * layout.bytes
    var planes = [Float](repeating: 0, count: shape.reduce(1, *))
    try frame.withUnsafeBytes { bytes in
      // More bytes than the rows hold usually means a wrong layout, which would give a wrong answer.
      try require(
        1...1 << 30 ~= rowBytes && (height - 1) * rowBytes + width * layout.bytes <= bytes.count
          && bytes.count <= height * rowBytes,
        "\(bytes.count) bytes are no \(layout) frame of \(width)x\(height), in rows of \(rowBytes)")
      let source = ustk_frame(
        pixels: bytes.baseAddress?.assumingMemoryBound(to: UInt8.self),
        size: ustk_size(width: width, height: height), row_bytes: rowBytes,
        pixel_bytes: layout.bytes,
        blue_first: layout == .bgr || layout == .bgra)
      if let fault = ustk_frame_fault(source, channels) {
        throw UstkError.badInput(String(cString: fault))
      }
      ustk_frame_to_input(source, &planes, channels, ustk_size(width: shape[3], height: shape[2]))
    }
    return [manifest.inputName: MLMultiArray(MLShapedArray<Float>(scalars: planes, shape: shape))]
  }

  /// `after` is told the place of each stage that has had its turn.
  func runStages(on pool: inout Pool, skips: Bool = true, after: (Int) -> Void = { _ in }) throws {
    lock.lock()
    defer { lock.unlock() }
    for (place, stage) in stages.enumerated() {
      try stage.run(on: &pool, skips: skips)
      after(place)
    }
  }
}
