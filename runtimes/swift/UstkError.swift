import Foundation

/// One kind for each of the command line's exit codes.
public enum UstkError: LocalizedError, CustomStringConvertible {
  /// A file has changed, the gate was not passed, or the self-test failed, whose result is `json`.
  case checkFailed(String, json: String? = nil)
  case badInput(String)
  /// The bundle is for another runtime.
  case unavailable(String)

  public var description: String {
    switch self {
    case .checkFailed(let cause, _), .badInput(let cause), .unavailable(let cause): cause
    }
  }

  public var errorDescription: String? { description }
}

func require(_ holds: Bool, _ cause: @autoclosure () -> String) throws {
  if !holds { throw UstkError.badInput(cause()) }
}
