// BUNDLE WIDTH HEIGHT, with a raw frame on standard input. Prints the outputs as JSON.
import CoreML
import Foundation

@main struct Caller {
  static func main() async throws {
    let words = CommandLine.arguments
    let folder = URL(fileURLWithPath: words[1])
    let bundle = try await UstkBundle(folder: folder, computeUnits: .cpuOnly)
    let frame = [UInt8](FileHandle.standardInput.readDataToEndOfFile())
    let outputs = try bundle.run(frame: frame, width: Int(words[2])!, height: Int(words[3])!)
    FileHandle.standardOutput.write(try JSONEncoder().encode(outputs.mapValues { $0.scalars }))
  }
}
