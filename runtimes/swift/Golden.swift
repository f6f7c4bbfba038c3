// The .npy files of a self-test: uint8 or little-endian float32, in C order.

import Foundation

struct StoredArray {
  let shape: [Int], isFloat: Bool, bytes: Data

  init(_ file: URL) throws {
    let content = try Data(contentsOf: file)
    let unreadable = "\(file.path) is not an array that ustk wrote"
    // A signature, a version, and the length of the header.
    try require(
      content.count > 10 && content.starts(with: [0x93] + "NUMPY\u{1}\0".utf8), unreadable)
    let length = Int(content[8]) + 256 * Int(content[9])
    let header = String(decoding: content.dropFirst(10).prefix(length), as: UTF8.self)
    let layout =
      #/\{'descr': '(<f4|\|u1)', 'fortran_order': False, 'shape': \(([0-9, ]+)\), \} *\n/#
    guard let parts = header.wholeMatch(of: layout) else { throw UstkError.badInput(unreadable) }
    isFloat = parts.1 == "<f4"
    shape = parts.2.split { !$0.isNumber }.map { Int($0) ?? 0 }
    bytes = Data(content.dropFirst(10 + length))
    let size = shape.reduce(isFloat ? 4.0 : 1.0) { $0 * Double($1) }  // which cannot overflow
    try require(!shape.isEmpty && size > 0 && size == Double(bytes.count), unreadable)
  }

  var values: [Float] {
    guard isFloat else { return bytes.map { Float($0) } }
    return bytes.withUnsafeBytes { raw in
      stride(from: 0, to: raw.count, by: 4).map {
        raw.loadUnaligned(fromByteOffset: $0, as: Float.self)
      }
    }
  }
}

struct GoldenFrames {
  let golden: Manifest.Golden
  let frames: [Data], width: Int, height: Int, layout: UstkLayout

  init(_ bundle: UstkBundle) throws {
    guard let golden = bundle.manifest.golden else {
      throw UstkError.badInput(
        "\(bundle.folder.path) holds no golden frames. Export it with ustk export.")
    }
    let stack = try StoredArray(bundle.folder.appendingPathComponent(golden.frames))
    let shape = stack.shape
    try require(
      !stack.isFloat && (shape.count == 3 || (shape.count == 4 && shape[3] == 3)),
      "\(golden.frames) is not a stack of 8-bit frames")
    let size = stack.bytes.count / shape[0]
    self.golden = golden
    frames = (0..<shape[0]).map { stack.bytes[$0 * size..<($0 + 1) * size] }
    (width, height, layout) = (shape[2], shape[1], shape.count == 4 ? .rgb : .grey)
  }

  /// Past the last frame it starts again.
  subscript(index: Int) -> Data { frames[index % frames.count] }
}
