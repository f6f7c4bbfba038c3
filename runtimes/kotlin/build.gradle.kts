// An Android library, for Android Gradle Plugin 9, which compiles Kotlin by itself.
plugins { id("com.android.library") }

val onnxruntime = configurations.create("onnxruntime") { isTransitive = false }
val unpacked = layout.buildDirectory.dir("onnxruntime").get().asFile

// Only its headers and its library are taken, so its manifest adds no permission or service.
dependencies { add(onnxruntime.name, "com.microsoft.onnxruntime:onnxruntime-android:1.32.0@aar") }

val unpack = tasks.register<Sync>("unpackOnnxRuntime") {
    from(provider { zipTree(onnxruntime.singleFile) })
    include("headers/**", "jni/*/libonnxruntime.so")
    into(unpacked)
}
tasks.matching { it.name == "preBuild" || it.name.startsWith("configureCMake") }.configureEach {
    dependsOn(unpack)
}

android {
    namespace = "ustk.android"
    compileSdk = 36
    defaultConfig {
        minSdk = 26
        ndk { abiFilters += listOf("arm64-v8a", "x86_64") }
        consumerProguardFiles("consumer-rules.pro")
        externalNativeBuild {
            cmake {
                arguments += "-DONNXRUNTIME_AAR=${unpacked.invariantSeparatorsPath}"
                targets += "ustk_jni"
            }
        }
    }
    externalNativeBuild { cmake { path = file("jni/CMakeLists.txt") } }
    sourceSets.named("main") {
        kotlin.directories += "src/android/kotlin"
        jniLibs.directories += "$unpacked/jni"
    }
    packaging { jniLibs { pickFirsts += "**/libonnxruntime.so" } } // CMake's link can bring it too
}
