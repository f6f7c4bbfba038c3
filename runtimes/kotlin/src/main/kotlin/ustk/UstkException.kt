package ustk

/** One kind for each of the command line's exit codes. */
sealed class UstkException(message: String) : RuntimeException(message) {
    /** A file has changed, the gate was not passed, or the self-test failed, whose result is [json]. */
    class CheckFailed(message: String, val json: String? = null) : UstkException(message)

    class BadInput(message: String) : UstkException(message)

    /** This build lacks the runtime, or this device the processor. */
    class Unavailable(message: String) : UstkException(message)
}
