// COMMAND BUNDLE KEY=VALUE..., as for the Kotlin caller. Prints JSON, or exits with an error's code.

import CoreML
import CoreVideo
import Foundation
import Ustk

struct Request {
  let command = CommandLine.arguments[1], folder = URL(fileURLWithPath: CommandLine.arguments[2])
  let options = Dictionary(
    uniqueKeysWithValues: CommandLine.arguments[3...].map { $0.components(separatedBy: "=") }.map {
      ($0[0], $0[1])
    })

  var width: Int { Int(options["width"]!)! }
  var height: Int { Int(options["height"]!)! }
  var rowBytes: Int? { options["row_bytes"].map { Int($0)! } }
  var pixels: Data { try! Data(contentsOf: URL(fileURLWithPath: options["frame"]!)) }
  var cache: URL? { options["cache"].map { URL(fileURLWithPath: $0) } }
  var units: MLComputeUnits {
    ["all": .all, "ne": .cpuAndNeuralEngine][options["device"] ?? ""] ?? .cpuOnly
  }

  var layout: UstkLayout {
    ["rgb": .rgb, "bgr": .bgr, "rgba": .rgba, "bgra": .bgra][options["layout"] ?? ""] ?? .grey
  }

  var pixelBuffer: CVPixelBuffer {
    let formats = [
      "grey": kCVPixelFormatType_OneComponent8, "bgra": kCVPixelFormatType_32BGRA,
      "rgb": kCVPixelFormatType_24RGB, "420f": kCVPixelFormatType_420YpCbCr8BiPlanarFullRange,
      "420v": kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange,
    ]
    var made: CVPixelBuffer?
    _ = CVPixelBufferCreate(nil, width, height, formats[options["buffer"]!]!, nil, &made)
    let (buffer, source) = (made!, [UInt8](pixels))
    let (length, planar) = (source.count / height, CVPixelBufferIsPlanar(buffer))
    CVPixelBufferLockBaseAddress(buffer, [])
    let first =
      planar ? CVPixelBufferGetBaseAddressOfPlane(buffer, 0) : CVPixelBufferGetBaseAddress(buffer)
    let step =
      planar ? CVPixelBufferGetBytesPerRowOfPlane(buffer, 0) : CVPixelBufferGetBytesPerRow(buffer)
    for y in 0..<height {
      (first! + y * step).copyMemory(
        from: Array(source[y * length..<(y + 1) * length]), byteCount: length)
    }
    CVPixelBufferUnlockBaseAddress(buffer, [])
    return buffer
  }
}

func printJSON(_ value: Any) throws {
  print(String(decoding: try JSONSerialization.data(withJSONObject: value), as: UTF8.self))
}

func residentKB() -> Int {
  var usage = rusage()
  getrusage(0, &usage)  // of this process
  #if os(Linux)
    return usage.ru_maxrss
  #else
    return usage.ru_maxrss / 1024
  #endif
}

func serve(_ request: Request) async throws {
  let (options, folder) = (request.options, request.folder)
  if request.command == "bench" {
    let (frames, seconds) = (
      Int(options["frames"] ?? "500")!, options["duration"].map { Double($0)! }
    )
    return print(
      try await UstkBundle.bench(
        folder: folder, computeUnits: request.units, cache: request.cache, frames: frames,
        seconds: seconds))
  }
  if request.command == "example" { return try await firstFrame(request.pixelBuffer, from: folder) }
  let bundle = try await UstkBundle(
    folder: folder, computeUnits: request.units, cache: request.cache)
  func run() throws -> UstkResult {
    if options["buffer"] != nil { return try bundle.run(request.pixelBuffer) }
    return try bundle.run(
      frame: request.pixels, width: request.width, height: request.height, layout: request.layout,
      rowBytes: request.rowBytes)
  }
  switch request.command {
  case "load": try printJSON(["channels": bundle.channels])
  case "verify": print(try await bundle.verify())
  case "loop":
    try printJSON(
      (0..<2).map { _ in
        for _ in 0..<Int(options["frames"]!)! / 2 { _ = try run()["value"] }
        return residentKB()
      })
  default:
    let result = try run()
    var found: [String: Any] = [:]
    for name in (options["outputs"] ?? "").split(separator: ",").map(String.init) {
      found[name] = result[name]!.scalars.map(Double.init)
    }
    found["accepted"] = result.accepted
    found["mask"] = (try? result.mask()).map { Data($0).base64EncodedString() }
    found["points"] = (try? result.points())?.map { $0.map { [Double($0.x), Double($0.y)] } ?? [] }
    let sizes = (options["width_mm"].map { Double($0)! }, options["height_mm"].map { Double($0)! })
    found["measurements"] = try result.measurements(pixelWidthMm: sizes.0, pixelHeightMm: sizes.1)
    try printJSON(found)
  }
}

@main struct Caller {
  static func main() async throws {
    do {
      try await serve(Request())
    } catch let error as UstkError {
      FileHandle.standardError.write(Data("\(error)\n".utf8))
      switch error {
      case .checkFailed(_, let json):
        print(json ?? "")
        exit(1)
      case .badInput: exit(2)
      case .unavailable: exit(3)
      }
    }
  }
}
