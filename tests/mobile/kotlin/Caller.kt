// COMMAND BUNDLE KEY=VALUE..., as for the Swift caller. Prints JSON, or exits with an error's code.

import android.content.Context
import java.io.File
import java.nio.ByteBuffer
import java.util.Base64
import kotlin.concurrent.thread
import kotlin.system.exitProcess
import kotlin.system.measureNanoTime
import ustk.Layout
import ustk.UstkBundle
import ustk.UstkException
import ustk.load

fun json(value: Any?): String = when (value) {
    is Map<*, *> -> value.entries.joinToString(", ", "{", "}") { "${json(it.key)}: ${json(it.value)}" }
    is List<*> -> value.joinToString(", ", "[", "]", transform = ::json)
    is String -> value.map { "\\u%04x".format(it.code) }.joinToString("", "\"", "\"")
    else -> "$value"
}

fun residentKb() = File("/proc/self/status").readLines().first { "VmRSS" in it }.filter(Char::isDigit).toInt()

class Request(val folder: File, val options: Map<String, String>) {
    val threads = options["threads"]?.toInt() ?: 1
    val frames = options["frames"]?.toInt() ?: 500
    val width get() = options.getValue("width").toInt()
    val height get() = options.getValue("height").toInt()
    val layout = Layout.valueOf(options.getOrDefault("layout", "grey").uppercase())
    val bytes by lazy { File(options.getValue("frame")).readBytes() }

    // It starts past a header, which must not be read.
    val pixels: ByteBuffer by lazy { ByteBuffer.allocateDirect(bytes.size + 3).position(3).put(bytes).position(3) }

    fun load() = UstkBundle.load(folder, options["device"], threads)

    fun UstkBundle.frame() = run(pixels, width, height, layout, options["row_bytes"]?.toInt() ?: (width * layout.bytes))

    fun results(): Map<String, Any?> = load().use { bundle ->
        val result = bundle.frame()
        val names = options["outputs"]?.split(",").orEmpty()
        val sizes = listOf("width_mm", "height_mm").map { options[it]?.toDouble() ?: 0.0 }
        val found = mapOf(
            "accepted" to runCatching { result.accepted },
            "mask" to runCatching { String(Base64.getEncoder().encode(result.mask()).array()) },
            "points" to runCatching { result.points().map { listOfNotNull(it?.x, it?.y) } },
        )
        names.associateWith { result[it].values.map(Float::toDouble) } +
            found.filterValues { it.isSuccess }.mapValues { it.value.getOrNull() } +
            ("measurements" to result.measurements(sizes[0], sizes[1]).filterValues { it != null })
    }

    /** Resident memory after each tenth of the frames, all of whose results are read. */
    fun loop(): List<Int> = load().use { bundle ->
        val mask = ByteBuffer.allocateDirect(width * height)
        List(10) {
            repeat(frames / 10) {
                bundle.frame().apply { check(accepted && measurements(0.1).isNotEmpty()) }.mask(mask)
            }
            residentKb()
        }
    }

    /** Median milliseconds of each of a stack of frames, with its decision, through Kotlin and C in turns. */
    fun race(): Map<String, Any> = load().use { bundle ->
        val stack = List(bytes.size / (width * height)) { pixels.duplicate().position(3 + it * width * height) }
        val turns = List(options.getValue("turns").toInt()) {
            val timing = UstkBundle.bench(folder, null, threads, frames)
            val c = timing.substringAfter("\"p50_ms\":").substringBefore(",")
            val times = List(frames) { measureNanoTime { bundle.run(stack[it % stack.size], width, height).accepted } / 1e6 }
            times.sorted()[frames / 2] to c.toDouble()
        }
        mapOf("kotlin_ms" to turns.map { it.first }, "c_ms" to turns.map { it.second })
    }

    /** What each mistake throws. */
    fun misuse(): Map<String, String?> {
        val bundle = load()
        val earlier = bundle.frame()
        val last = bundle.frame()
        val mistakes = listOf<Pair<String, () -> Any>>(
            "an earlier result" to { earlier.accepted },
            "no such output" to { last["abacus \uD83D\uDE00"] },
            "points of a mask" to { last.points() },
            "a negative spacing" to { last.measurements(-1.0) },
            "a small mask" to { last.mask(ByteBuffer.allocateDirect(width * height - 1)) },
            "a read-only mask" to { last.mask(ByteBuffer.allocateDirect(width * height).asReadOnlyBuffer()) },
            "a heap buffer" to { bundle.run(ByteBuffer.wrap(bytes), width, height) },
            "a result after a failed run" to { last.accepted },
            "a short buffer" to { bundle.run(pixels, width, height + 1) },
            "a wrong layout" to { bundle.run(pixels, width, height, Layout.RGBA) },
            "negative rows" to { bundle.run(pixels, width, height, rowBytes = -width) },
            "huge sides" to { bundle.run(pixels, Int.MAX_VALUE, Int.MAX_VALUE, Layout.BGRA) },
            "a NUL" to { UstkBundle.load(File("$folder\u0000x")) },
            "a result after verify" to { bundle.frame().also { bundle.verify() }.accepted },
            "a result after close" to { bundle.frame().also { bundle.close() }.mask() },
            "a run after close" to { bundle.frame() },
            "verify after close" to { bundle.verify() },
            "a second close" to { bundle.close() },
            "a close during runs" to {
                val shared = load()
                val others = List(2) { thread { runCatching { while (true) shared.frame() } } }
                thread { Thread.sleep(100).also { shared.close() } }
                runCatching { while (true) shared.frame() }.also { others.forEach(Thread::join) }.getOrThrow()
            },
        )
        return mistakes.associate { (name, make) -> name to runCatching(make).exceptionOrNull()?.javaClass?.simpleName }
    }

    fun serve(command: String): String = when (command) {
        "load" -> load().use { json(mapOf("channels" to it.channels)) }
        "verify" -> load().use { it.verify() }
        "bench" -> UstkBundle.bench(folder, options["device"], threads, frames, options["duration"]?.toDouble())
        "asset" -> UstkBundle.load(Context(folder), options.getValue("asset")).use { it.verify() }
        "example" -> "".also { firstFrame(Context(folder), pixels, width, height) }
        "loop" -> json(loop())
        "race" -> json(race())
        "misuse" -> json(misuse())
        else -> json(results())
    }
}

fun main(words: Array<String>) {
    val options = words.drop(2).associate { it.substringBefore("=") to it.substringAfter("=") }
    try {
        println(Request(File(words[1]), options).serve(words[0]))
    } catch (error: UstkException) {
        System.err.println(error.message)
        when (error) {
            is UstkException.CheckFailed -> println(error.json.orEmpty()).also { exitProcess(1) }
            is UstkException.BadInput -> exitProcess(2)
            is UstkException.Unavailable -> exitProcess(3)
        }
    }
}
