// The hashes that guard a bundle.

import CryptoKit
import Foundation

func sha256(_ data: Data) -> String {
  SHA256.hash(data: data).map { String(format: "%02x", $0) }.joined()
}

func sha256(_ text: String) -> String { sha256(Data(text.utf8)) }

func sha256(of file: URL) throws -> String {
  sha256(try Data(contentsOf: file, options: .mappedIfSafe))
}

/// Of all but `files` and `checksum`, as Python's json.dumps(sort_keys=True) would write them.
/// The text must be valid JSON.
func checksum(ofManifest text: Data) throws -> String {
  var writer = CanonicalJSON(rest: ArraySlice(text))
  return sha256(try writer.value(depth: 0))
}

/// Foundation's parsers cannot tell 1.0 from 1, so numbers are passed on as Python spelt them.
private struct CanonicalJSON {
  private static let spaces = Set(" \t\r\n\u{FEFF}".utf8), ends = Set(",:]}".utf8)

  var rest: ArraySlice<UInt8>

  mutating func value(depth: Int) throws -> String {
    try require(depth <= 64, "it is nested too deeply")
    if skip("[") {
      var items: [String] = []
      while !skip("]") {
        items.append(try value(depth: depth + 1))
        _ = skip(",")
      }
      return "[\(items.joined(separator: ", "))]"
    }
    if skip("{") {
      var items: [(key: String, value: String)] = []
      while !skip("}") {
        let key = try string()
        _ = skip(":")
        items.append((key, try value(depth: depth + 1)))
        _ = skip(",")
      }
      items.removeAll { depth == 0 && ["files", "checksum"].contains($0.key) }
      items.sort { $0.key.utf8.lexicographicallyPrecedes($1.key.utf8) }
      return "{\(items.map { "\(Self.quoted($0.key)): \($0.value)" }.joined(separator: ", "))}"
    }
    if rest.first == UInt8(ascii: "\"") { return Self.quoted(try string()) }
    let word = rest.prefix { !Self.spaces.contains($0) && !Self.ends.contains($0) }
    try require(!word.isEmpty, "it is not JSON")
    rest = rest[word.endIndex...]
    return String(decoding: word, as: UTF8.self)
  }

  private mutating func skip(_ mark: Unicode.Scalar) -> Bool {
    rest = rest.drop(while: Self.spaces.contains)
    guard rest.first == UInt8(ascii: mark) else { return false }
    rest = rest.dropFirst()
    return true
  }

  private mutating func string() throws -> String {
    try require(skip("\""), "it is not JSON")
    var literal = Data("\"".utf8)
    while let byte = rest.popFirst() {
      literal.append(byte)
      if byte == UInt8(ascii: "\"") { break }
      if byte == UInt8(ascii: "\\"), let escaped = rest.popFirst() { literal.append(escaped) }
    }
    return try JSONDecoder().decode(String.self, from: literal)
  }

  private static func quoted(_ text: String) -> String {
    let short: [UInt16: String] = [
      8: "\\b", 9: "\\t", 10: "\\n", 12: "\\f", 13: "\\r", 34: "\\\"", 92: "\\\\",
    ]
    let units = text.utf16.map { unit -> String in
      short[unit]
        ?? (32..<127 ~= unit ? "\(Unicode.Scalar(UInt8(unit)))" : String(format: "\\u%04x", unit))
    }
    return "\"\(units.joined())\""
  }
}
