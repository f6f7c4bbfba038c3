package ustk

import android.content.Context
import android.content.res.AssetManager
import android.system.Os
import java.io.File
import java.io.IOException

private const val MANIFEST = "manifest.json"

/** Loads the bundle in this folder of the app's assets. A runtime needs files, so it is copied once. */
fun UstkBundle.Companion.load(context: Context, asset: String, device: String? = null, threads: Int = 0): UstkBundle {
    Os.setenv("TMPDIR", context.cacheDir.path, false) // for the profile of `verify` and `bench`
    val name = asset.trim('/')
    val folder = File(context.noBackupFilesDir, "ustk/$name")
    synchronized(UstkBundle) {
        try {
            // A manifest holds every file's hash, so an equal one means that the app brings no new model.
            val manifest = context.assets.open("$name/$MANIFEST").use { it.readBytes() }
            if (File(folder, MANIFEST).run { isFile && readBytes().contentEquals(manifest) }) {
                try {
                    return load(folder, device, threads)
                } catch (_: UstkException.CheckFailed) { // the copy is damaged, or was cut short
                }
            }
            folder.deleteRecursively()
            context.assets.copy(name, folder)
        } catch (error: IOException) {
            throw UstkException.BadInput("the asset folder $name cannot be copied as a bundle: $error")
        }
        return load(folder, device, threads)
    }
}

private fun AssetManager.copy(asset: String, to: File) {
    val inside = list(asset).orEmpty()
    if (inside.isEmpty()) {
        open(asset).use { from -> to.outputStream().use(from::copyTo) }
    } else {
        to.mkdirs()
        for (name in inside) copy("$asset/$name", File(to, name))
    }
}
