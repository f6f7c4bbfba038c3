// An imitation of CryptoKit's SHA-256, by coreutils.

import Foundation

public enum SHA256 {
  public static func hash(data: Data) -> [UInt8] {
    let (process, input, output) = (Process(), Pipe(), Pipe())
    process.executableURL = URL(fileURLWithPath: "/usr/bin/sha256sum")
    (process.standardInput, process.standardOutput) = (input, output)
    try! process.run()
    input.fileHandleForWriting.write(data)
    try! input.fileHandleForWriting.close()
    let digits = output.fileHandleForReading.readDataToEndOfFile()
    try! output.fileHandleForReading.close()
    return (0..<32).map {
      UInt8(String(decoding: digits[2 * $0...2 * $0 + 1], as: UTF8.self), radix: 16)!
    }
  }
}
