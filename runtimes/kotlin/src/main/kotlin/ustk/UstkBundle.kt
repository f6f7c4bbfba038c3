package ustk

import java.io.File
import java.nio.ByteBuffer

/** The bytes of a pixel, in the order that they lie in memory. An ARGB_8888 bitmap's is [RGBA]. */
enum class Layout(val bytes: Int) { GREY(1), RGB(3), BGR(3), RGBA(4), BGRA(4) } // in the order of ustk.h

/**
 * A loaded bundle. Not a medical device.
 *
 * Every call blocks, so keep them off the main thread. Threads take turns, and [close] waits for a
 * frame that is running. After that, any call throws [IllegalStateException].
 */
class UstkBundle private constructor(
    val folder: File,
    private var handle: Long,
    /** 3 for a bundle that takes colour, and 1 for one that takes only grey. */
    val channels: Int,
    /** The text of manifest.json. */
    val manifest: String,
) : AutoCloseable {
    private var turn = 0L // counts whatever overwrites the last frame's results

    /** Reads a direct buffer from its position, with no copy, and leaves that position as it is. */
    @JvmOverloads
    @Synchronized
    fun run(
        frame: ByteBuffer,
        width: Int,
        height: Int,
        layout: Layout = Layout.GREY,
        rowBytes: Int = width * layout.bytes,
    ): UstkResult {
        during(++turn) { handle, _ ->
            val position = frame.holding(width, height, rowBytes, layout.bytes)
            run(handle, frame, position, width, height, rowBytes, layout.ordinal)
        }
        return UstkResult(this, turn, width, height)
    }

    /** The self-test. Returns the JSON of `ustk verify`, or throws [UstkException.CheckFailed] with it. */
    @Synchronized
    fun verify(): String = during(++turn) { handle, out -> verify(handle, out) }.text()!!

    @Synchronized
    override fun close() {
        if (handle != 0L) Native.free(handle)
        handle = 0L
    }

    @Synchronized
    internal fun during(turn: Long, work: Native.(handle: Long, out: Made) -> Int): Made {
        check(handle != 0L) { "$folder is closed" }
        check(turn == this.turn) { "this result is of an earlier frame: read it before the next one runs" }
        return call { work(handle, it) }
    }

    companion object {
        /**
         * Checks every hash, and opens the stages. [device] is a provider of ONNX Runtime's, such as
         * "xnnpack". Null is the CPU, or a qnn bundle's NPU. 0 [threads] is every core.
         */
        @JvmStatic
        @JvmOverloads
        fun load(folder: File, device: String? = null, threads: Int = 0): UstkBundle {
            val made = call { load(folder.path.forC(), device.forC(), threads, it) }
            val (handle, channels) = made[0] as LongArray
            return UstkBundle(folder, handle, channels.toInt(), made.text(1)!!)
        }

        /** Loads a bundle and times it, for so many [seconds] if given. Returns the JSON of `ustk bench`. */
        @JvmStatic
        @JvmOverloads
        fun bench(
            folder: File,
            device: String? = null,
            threads: Int = 0,
            frames: Int = 500,
            seconds: Double? = null,
        ): String = call {
            if (seconds == null) bench(folder.path.forC(), device.forC(), threads, frames, it)
            else benchFor(folder.path.forC(), device.forC(), threads, seconds, it)
        }.text()!!
    }
}
