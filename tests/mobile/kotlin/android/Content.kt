// An imitation of as much of Android as the library calls. Assets are a folder's files.
package android.content

import android.content.res.AssetManager
import java.io.File

class Context(app: File) {
    val assets = AssetManager(File(app, "assets"))
    val noBackupFilesDir = File(app, "no_backup")
    val cacheDir = File(app, "cache")
}
