// BUNDLE WIDTH HEIGHT, with a raw grey or RGB frame on standard input. Prints the outputs as JSON.
import CoreML
import Foundation

@main struct Caller {
  static func main() async throws {
    let words = CommandLine.arguments
    let folder = URL(fileURLWithPath: words[1])
    let bundle = try await UstkBundle(folder: folder, computeUnits: .cpuOnly)
    let frame = [UInt8](FileHandle.standardInput.readDataToEndOfFile())
    let (width, height) = (Int(words[2])!, Int(words[3])!)
    let layout: UstkLayout = frame.count == width * height ? .grey : .rgb
    let outputs = try bundle.run(frame: frame, width: width, height: height, layout: layout)
    FileHandle.standardOutput.write(try JSONEncoder().encode(outputs.mapValues { $0.scalars }))
  }
}
