// Facts about this device.

import Foundation

/// Such as "iOS 18.1 iPhone16,1". A Mac's is the one that Python gives.
let deviceName: String = {
  var system = utsname()
  uname(&system)
  let machine = withUnsafeBytes(of: system.machine) {
    String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)
  }
  let version = ProcessInfo.processInfo.operatingSystemVersion
  let patch = version.patchVersion > 0 ? ".\(version.patchVersion)" : ""
  #if os(macOS)
    let name = "macOS"
  #elseif targetEnvironment(simulator)
    let name = "Simulator of iOS"
  #elseif os(iOS)
    let name = "iOS"
  #else
    let name = "Imitation of Core ML"
  #endif
  return "\(name) \(version.majorVersion).\(version.minorVersion)\(patch) \(machine)"
}()

#if canImport(Darwin)
  var peakMemoryMB: Double? {
    var usage = rusage()
    getrusage(RUSAGE_SELF, &usage)
    return Double(usage.ru_maxrss) / 1e6
  }

  var powerMode: String? { ProcessInfo.processInfo.isLowPowerModeEnabled ? "low power" : "normal" }

  var thermalState: String? {
    let names: [ProcessInfo.ThermalState: String] = [
      .nominal: "nominal", .fair: "fair", .serious: "serious", .critical: "critical",
    ]
    return names[ProcessInfo.processInfo.thermalState]
  }
#else
  let peakMemoryMB: Double? = nil
  let powerMode: String? = nil
  let thermalState: String? = nil

  func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { try body() }
#endif
