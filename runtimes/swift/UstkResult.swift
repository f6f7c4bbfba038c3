// One frame's results, also in its own terms, as `ustk run` gives them.

import CoreML
import Foundation
import UstkFrames

public struct UstkResult: Sendable {
  private let tensors: [String: Tensor]
  private let width: Int, height: Int, manifest: Manifest

  init(_ pool: Pool, width: Int, height: Int, manifest: Manifest) {
    tensors = pool.filter { manifest.outputs.contains($0.key) }.mapValues(Tensor.init)
    (self.width, self.height, self.manifest) = (width, height, manifest)
  }

  /// One of the manifest's outputs, in the model's own pixels.
  public subscript(name: String) -> MLShapedArray<Float>? {
    tensors[name].map { MLShapedArray(scalars: $0.scalars, shape: $0.shape) }
  }

  /// Nil for a model that does not judge. A rejected frame has a mask or points too, which are not
  /// fit to use.
  public var accepted: Bool? { tensors["accepted"]?.scalars.first.map { $0 > 0 } }

  public var uncertainty: Float? { tensors["uncertainty"]?.scalars.first }

  /// A byte for each of the frame's pixels, row by row: 0 outside, and inside 1 or the class's number.
  public func mask() throws -> [UInt8] {
    var classes = [UInt8](repeating: 0, count: width * height)
    try withMask {
      ustk_mask_to_frame($0, &classes, ustk_size(width: width, height: height), width)
    }
    return classes
  }

  /// Each landmark in the frame's pixels, from the centre of the first, or nil where it is absent.
  public func points() throws -> [CGPoint?] {
    guard manifest.task == "landmarks", let points = tensors["points"]?.scalars,
      let present = tensors["present"]?.scalars, points.count == 2 * present.count
    else { throw UstkError.badInput("the task '\(manifest.task)' gives no points") }
    let shape = manifest.input.shape
    return present.indices.map { index -> CGPoint? in
      let x = ustk_point_to_frame(points[2 * index], shape[3], width)
      let y = ustk_point_to_frame(points[2 * index + 1], shape[2], height)
      return present[index] > 0.5 ? CGPoint(x: x, y: y) : nil
    }
  }

  /// Such as "area_mm2" and "imt_mm", for the frame's pixels of this size. One is left out if the
  /// frame was rejected, or it needs a size, or it cannot be taken.
  public func measurements(pixelWidthMm: Double? = nil, pixelHeightMm: Double? = nil) throws
    -> [String: Double]
  {
    let (across, down) = (
      pixelWidthMm ?? pixelHeightMm ?? .nan, pixelHeightMm ?? pixelWidthMm ?? .nan
    )
    let spaced = pixelWidthMm != nil || pixelHeightMm != nil
    try require(
      !spaced || (across > 0 && down > 0 && (across * down).isFinite),
      "a pixel's width and height must be above zero")
    guard hasMask, accepted == true else { return [:] }

    var areas = [Double](repeating: 0, count: max(256, classes.count))
    for number in try mask() where number > 0 { areas[Int(number)] += 1 }
    let area = areas[..<max(classes.count, 2)].reduce(0, +)
    var all = ["area_px": area, "area_mm2": area * across * down]
    for (name, area) in zip(classes, areas).dropFirst() {
      all["areas_px.\(name)"] = area
      all["areas_mm2.\(name)"] = area * across * down
    }
    if spaced, classes.isEmpty, manifest.recipe?.anatomy == "carotid" {
      all["imt_mm"] = try withMask { mask in
        ustk_thickness_mm(
          mask, across * Double(width) / Double(mask.size.width),
          down * Double(height) / Double(mask.size.height))
      }
    }
    return all.filter { !$0.value.isNaN }
  }

  private var hasMask: Bool { ["mask", "multiclass"].contains(manifest.task) }
  private var classes: [String] {
    manifest.task == "multiclass" ? manifest.recipe?.classes ?? [] : []
  }

  private func withMask<Value>(_ read: (ustk_model_mask) -> Value) throws -> Value {
    guard hasMask, let mask = tensors["mask"], mask.shape.count == 4, !mask.scalars.isEmpty else {
      throw UstkError.badInput("the task '\(manifest.task)' gives no mask")
    }
    let size = ustk_size(width: mask.shape[3], height: mask.shape[2])
    return mask.scalars.withUnsafeBufferPointer {
      read(ustk_model_mask(values: $0.baseAddress, size: size, classes: classes.count))
    }
  }
}
