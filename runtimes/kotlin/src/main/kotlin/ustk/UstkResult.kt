package ustk

import java.nio.ByteBuffer

/** Row-major values. */
class Tensor(val values: FloatArray, val shape: LongArray)

/** In the frame's pixels, from the centre of the first. */
data class Point(val x: Float, val y: Float)

/**
 * One frame's results. Read them before the bundle next runs, or they throw [IllegalStateException].
 * What they return is a copy, and is yours to keep.
 */
class UstkResult internal constructor(
    private val bundle: UstkBundle,
    private val turn: Long,
    private val frameWidth: Int,
    private val frameHeight: Int,
) {
    /** One of the manifest's outputs or probes, in the model's own pixels. */
    operator fun get(name: String): Tensor {
        val (values, shape) = bundle.during(turn) { handle, out -> output(handle, name.forC(), out) }
        return Tensor(values as FloatArray, shape as LongArray)
    }

    /** A rejected frame has a mask or points too, which are not fit to use. */
    val accepted: Boolean get() = this["accepted"].values.single() > 0

    val uncertainty: Float get() = this["uncertainty"].values.single()

    /** A byte for each of the frame's pixels: 0 outside, and inside 1 or the class's number. */
    @JvmOverloads
    fun mask(
        into: ByteBuffer = ByteBuffer.allocateDirect(frameWidth * frameHeight),
        width: Int = frameWidth,
        height: Int = frameHeight,
        rowBytes: Int = width,
    ): ByteBuffer {
        if (into.isReadOnly) throw UstkException.BadInput("the mask's buffer is read-only")
        val position = into.holding(width, height, rowBytes, 1)
        bundle.during(turn) { handle, _ -> mask(handle, into, position, width, height, rowBytes) }
        return into
    }

    /** Each landmark, or null where it is absent. */
    fun points(): List<Point?> {
        val (places) = bundle.during(turn) { handle, out -> points(handle, out) }
        return (places as FloatArray).asList().chunked(2) { (x, y) -> if (x.isNaN()) null else Point(x, y) }
    }

    /**
     * Such as "area_mm2" and "imt_mm", for the frame's pixels of this size. One is null if the frame was
     * rejected, or it needs a size, or it cannot be taken.
     */
    @JvmOverloads
    fun measurements(pixelWidthMm: Double = 0.0, pixelHeightMm: Double = pixelWidthMm): Map<String, Double?> {
        val made = bundle.during(turn) { handle, out -> measure(handle, pixelWidthMm, pixelHeightMm, out) }
        val values = (made[1] as DoubleArray).map { it.takeUnless(Double::isNaN) }
        return made.text()!!.split('\u001f').zip(values).toMap()
    }
}
