// An imitation of as much of Core ML as the package calls. It computes nothing: each call goes to
// the test, as a line of JSON on standard error that starts with "?", and is answered on standard input.

import Foundation

public struct Failure: Error { let cause: String }

private let line = NSLock()

private func ask(_ request: [String: Any]) throws -> [String: Any] {
  guard ProcessInfo.processInfo.environment["USTK_IMITATION"] != nil else {
    throw Failure(cause: "Linux has no Core ML")
  }
  line.lock()
  defer { line.unlock() }
  let text = try JSONSerialization.data(withJSONObject: request, options: .withoutEscapingSlashes)
  FileHandle.standardError.write(Data("?".utf8) + text + Data("\n".utf8))
  let answer = try JSONSerialization.jsonObject(with: Data(readLine()!.utf8)) as! [String: Any]
  if let cause = answer["error"] as? String { throw Failure(cause: cause) }
  return answer
}

public enum MLComputeUnits: Int, Sendable { case cpuOnly, cpuAndGPU, all, cpuAndNeuralEngine }

public final class MLModelConfiguration {
  public var computeUnits = MLComputeUnits.all
  public init() {}
}

public struct MLShapedArray<Scalar> {
  public let scalars: [Scalar], shape: [Int]

  public init(scalars: some Sequence<Scalar>, shape: [Int]) {
    (self.scalars, self.shape) = (Array(scalars), shape)
    precondition(self.scalars.count == shape.reduce(1, *))
  }

  public init(converting array: MLMultiArray) where Scalar == Float { self = array.values }
}

public final class MLMultiArray {
  fileprivate let values: MLShapedArray<Float>
  public init(_ values: MLShapedArray<Float>) { self.values = values }
}

public struct MLFeatureValue { public let multiArrayValue: MLMultiArray? }

public protocol MLFeatureProvider { func featureValue(for name: String) -> MLFeatureValue? }

public final class MLDictionaryFeatureProvider: MLFeatureProvider {
  fileprivate let arrays: [String: MLMultiArray]

  public init(dictionary: [String: Any]) throws { arrays = dictionary as! [String: MLMultiArray] }

  public func featureValue(for name: String) -> MLFeatureValue? {
    arrays[name].map(MLFeatureValue.init)
  }
}

public final class MLModel {
  private let path: String

  private init(path: String) { self.path = path }

  public static func compileModel(at package: URL) async throws -> URL {
    let name = package.deletingPathExtension().appendingPathExtension("mlmodelc").lastPathComponent
    let compiled = FileManager.default.temporaryDirectory.appendingPathComponent(name)
    _ = try ask(["compile": package.path, "to": compiled.path])
    return compiled
  }

  public static func load(contentsOf url: URL, configuration: MLModelConfiguration) async throws
    -> MLModel
  {
    _ = try ask(["load": url.path, "units": "\(configuration.computeUnits)"])
    return MLModel(path: url.path)
  }

  public func prediction(from input: any MLFeatureProvider) throws -> any MLFeatureProvider {
    let inputs = (input as! MLDictionaryFeatureProvider).arrays.mapValues { array -> [Any] in
      [array.values.shape, array.values.scalars.withUnsafeBytes { Data($0) }.base64EncodedString()]
    }
    let outputs = try ask(["predict": path, "inputs": inputs]) as! [String: [Any]]
    return try MLDictionaryFeatureProvider(
      dictionary: outputs.mapValues { parts in
        let scalars = Data(base64Encoded: parts[1] as! String)!.withUnsafeBytes {
          Array($0.bindMemory(to: Float.self))
        }
        return MLMultiArray(MLShapedArray(scalars: scalars, shape: parts[0] as! [Int]))
      })
  }
}

public enum MLComputeDevice {
  case cpu(Void)
  case gpu(Void)
  case neuralEngine(Void)
}

public enum MLModelStructure {
  public struct Program {
    public struct NamedValueType { public let name: String }
    public struct Operation { public let operatorName: String, outputs: [NamedValueType] }
    public struct Block { public let operations: [Operation] }
    public struct Function { public let block: Block }
    public let functions: [String: Function]
  }
  case program(Program)
  case unsupported
}

/// The same for every model: of a convolution and a ReLU each, one is on the CPU.
public final class MLComputePlan {
  public struct DeviceUsage { public let preferred: MLComputeDevice }

  public let modelStructure: MLModelStructure = {
    let operations = ["conv", "relu"].flatMap { kind in
      ["slow", "fast"].map {
        MLModelStructure.Program.Operation(
          operatorName: "ios17.\(kind)", outputs: [.init(name: "\($0)_\(kind)")])
      }
    }
    return .program(.init(functions: ["main": .init(block: .init(operations: operations))]))
  }()

  public static func load(contentsOf url: URL, configuration: MLModelConfiguration) async throws
    -> MLComputePlan
  {
    MLComputePlan()
  }

  public func deviceUsage(for operation: MLModelStructure.Program.Operation) -> DeviceUsage? {
    DeviceUsage(
      preferred: operation.outputs[0].name.hasPrefix("slow") ? .cpu(()) : .neuralEngine(()))
  }
}
