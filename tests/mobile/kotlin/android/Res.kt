package android.content.res

import java.io.File
import java.io.InputStream

class AssetManager(private val root: File) {
    /** Empty for a file, as on Android. */
    fun list(path: String): Array<String>? = File(root, path).list() ?: emptyArray()

    fun open(path: String): InputStream = File(root, path).inputStream()
}
