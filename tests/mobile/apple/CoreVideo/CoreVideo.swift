// An imitation of CVPixelBuffer. Rows are padded, and pixels can be reached only under the lock.

public typealias OSType = UInt32
public typealias CVReturn = Int32

public let kCVReturnSuccess: CVReturn = 0
public let kCVPixelFormatType_OneComponent8: OSType = 0x4C30_3038
public let kCVPixelFormatType_24RGB: OSType = 24
public let kCVPixelFormatType_24BGR: OSType = 0x3234_4247
public let kCVPixelFormatType_32RGBA: OSType = 0x5247_4241
public let kCVPixelFormatType_32BGRA: OSType = 0x4247_5241
public let kCVPixelFormatType_420YpCbCr8BiPlanarFullRange: OSType = 0x3432_3066
public let kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange: OSType = 0x3432_3076

public struct CVPixelBufferLockFlags: OptionSet, Sendable {
  public static let readOnly = Self(rawValue: 1)
  public let rawValue: UInt64
  public init(rawValue: UInt64) { self.rawValue = rawValue }
}

public final class CVPixelBuffer {
  let width: Int, height: Int, format: OSType, rowBytes: Int, pixels: UnsafeMutableRawPointer
  var locks = 0

  init(width: Int, height: Int, format: OSType) {
    (self.width, self.height, self.format, rowBytes) = (width, height, format, 4 * width + 7)
    pixels = .allocate(byteCount: height * rowBytes, alignment: 16)
  }

  deinit {
    precondition(locks == 0, "a buffer was left locked")
    pixels.deallocate()
  }
}

public func CVPixelBufferCreate(
  _ allocator: Never?, _ width: Int, _ height: Int, _ format: OSType, _ attributes: Never?,
  _ buffer: inout CVPixelBuffer?
) -> CVReturn {
  buffer = CVPixelBuffer(width: width, height: height, format: format)
  return kCVReturnSuccess
}

@discardableResult
public func CVPixelBufferLockBaseAddress(_ buffer: CVPixelBuffer, _: CVPixelBufferLockFlags)
  -> CVReturn
{
  buffer.locks += 1
  return kCVReturnSuccess
}

@discardableResult
public func CVPixelBufferUnlockBaseAddress(_ buffer: CVPixelBuffer, _: CVPixelBufferLockFlags)
  -> CVReturn
{
  buffer.locks -= 1
  return kCVReturnSuccess
}

public func CVPixelBufferGetWidth(_ buffer: CVPixelBuffer) -> Int { buffer.width }
public func CVPixelBufferGetHeight(_ buffer: CVPixelBuffer) -> Int { buffer.height }
public func CVPixelBufferGetPixelFormatType(_ buffer: CVPixelBuffer) -> OSType { buffer.format }
public func CVPixelBufferIsPlanar(_ buffer: CVPixelBuffer) -> Bool {
  buffer.format >> 8 == 0x34_3230
}

public func CVPixelBufferGetBaseAddress(_ buffer: CVPixelBuffer) -> UnsafeMutableRawPointer? {
  buffer.locks > 0 && !CVPixelBufferIsPlanar(buffer) ? buffer.pixels : nil
}

public func CVPixelBufferGetBaseAddressOfPlane(_ buffer: CVPixelBuffer, _ plane: Int)
  -> UnsafeMutableRawPointer?
{
  buffer.locks > 0 && CVPixelBufferIsPlanar(buffer) && plane == 0 ? buffer.pixels : nil
}

public func CVPixelBufferGetBytesPerRow(_ buffer: CVPixelBuffer) -> Int {
  CVPixelBufferIsPlanar(buffer) ? 0 : buffer.rowBytes
}

public func CVPixelBufferGetBytesPerRowOfPlane(_ buffer: CVPixelBuffer, _ plane: Int) -> Int {
  CVPixelBufferIsPlanar(buffer) ? buffer.rowBytes : 0
}
