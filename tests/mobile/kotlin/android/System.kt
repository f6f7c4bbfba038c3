package android.system

object Os {
    @Suppress("UNUSED_PARAMETER")
    fun setenv(name: String, value: String, overwrite: Boolean) {}
}
