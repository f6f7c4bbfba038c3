// swift-tools-version: 6.0
import PackageDescription

// Linux has none of Apple's modules, so the tests build against imitations of them.
#if os(Linux)
  let imitated = ["CoreML", "CoreVideo", "CryptoKit"]
#else
  let imitated: [String] = []
#endif

let package = Package(
  name: "Ustk",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [.library(name: "Ustk", targets: ["Ustk"])],
  targets: [
    .target(name: "UstkFrames", path: "runtimes/cpp/frames"),
    .target(
      name: "Ustk", dependencies: ["UstkFrames"] + imitated.map { .target(name: $0) },
      path: "runtimes/swift"),
  ] + imitated.map { .target(name: $0, path: "tests/mobile/apple/\($0)") },
  cxxLanguageStandard: .cxx17
)
