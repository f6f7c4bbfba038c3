// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Caller",
  platforms: [.macOS(.v14)],
  dependencies: [
    .package(url: "file://\(Context.packageDirectory.dropLast("app".count))ustk", from: "1.0.0")
  ],
  targets: [
    .executableTarget(name: "Caller", dependencies: [.product(name: "Ustk", package: "ustk")])
  ]
)
