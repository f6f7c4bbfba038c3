package ustk

import java.nio.ByteBuffer

/** What a native call made, in the order of jni/native.cpp. */
internal typealias Made = Array<Any?>

internal object Native {
    external fun load(folder: ByteArray, device: ByteArray, threads: Int, out: Made): Int
    external fun free(handle: Long)
    external fun error(out: Made)
    external fun run(
        handle: Long, frame: ByteBuffer, position: Int, width: Int, height: Int, rowBytes: Int, layout: Int,
    ): Int
    external fun output(handle: Long, name: ByteArray, out: Made): Int
    external fun mask(handle: Long, mask: ByteBuffer, position: Int, width: Int, height: Int, rowBytes: Int): Int
    external fun points(handle: Long, out: Made): Int
    external fun measure(handle: Long, widthMm: Double, heightMm: Double, out: Made): Int
    external fun verify(handle: Long, out: Made): Int
    external fun bench(folder: ByteArray, device: ByteArray, threads: Int, frames: Int, out: Made): Int
    external fun benchFor(folder: ByteArray, device: ByteArray, threads: Int, seconds: Double, out: Made): Int
}

private val library: Result<Unit> = runCatching { System.loadLibrary("ustk_jni") }

/** Makes a native call, and throws if its status is not 0. */
internal fun call(work: Native.(Made) -> Int): Made {
    library.onFailure { throw UstkException.Unavailable("libustk_jni.so cannot be loaded: ${it.message}") }
    val made: Made = arrayOfNulls(2)
    val status = Native.work(made)
    if (status == 0) return made
    val cause = arrayOfNulls<Any>(1).also(Native::error).text()!!
    throw when (status) {
        1 -> UstkException.CheckFailed(cause, made.text())
        3 -> UstkException.Unavailable(cause)
        else -> UstkException.BadInput(cause)
    }
}

internal fun Made.text(place: Int = 0): String? = (this[place] as? ByteArray)?.decodeToString()

/** C would cut a text short at a NUL, and so open another folder than the one that was named. */
internal fun String?.forC(): ByteArray {
    if ('\u0000' in orEmpty()) throw UstkException.BadInput("a name cannot hold a NUL character")
    return orEmpty().encodeToByteArray()
}

/** C cannot know where a buffer ends. Returns the position of its first pixel. */
internal fun ByteBuffer.holding(width: Int, height: Int, rowBytes: Int, pixelBytes: Int): Int {
    if (!isDirect) throw UstkException.BadInput("the buffer must come from ByteBuffer.allocateDirect")
    val first = position()
    val needed = (height - 1L) * rowBytes + width.toLong() * pixelBytes
    if (minOf(width, height, rowBytes) < 1 || needed > limit() - first) {
        throw UstkException.BadInput(
            "the buffer has ${limit() - first} bytes after its position, which is no picture of " +
                "${width}x$height in rows of $rowBytes bytes. Is it rewound?",
        )
    }
    return first
}
