// ustk.h for Native.kt. A call returns its status, and puts what it made in the array `out`.
// Text crosses as UTF-8 bytes, because JNI's own strings garble all that lies beyond U+FFFF.
#include <jni.h>

#include <cstring>
#include <string>
#include <vector>

#include "ustk.h"

#define NATIVE(type, name, ...)                                                                    \
  extern "C" JNIEXPORT type JNICALL Java_ustk_Native_##name([[maybe_unused]] JNIEnv* env, jobject, \
                                                            ##__VA_ARGS__)

namespace {

ustk_bundle* bundle(jlong handle) { return reinterpret_cast<ustk_bundle*>(handle); }

std::string text(JNIEnv* env, jbyteArray bytes) {
  std::string text(env->GetArrayLength(bytes), '\0');
  env->GetByteArrayRegion(bytes, 0, text.size(), reinterpret_cast<jbyte*>(text.data()));
  return text;
}

uint8_t* start(JNIEnv* env, jobject buffer, jint position) {
  auto* address = static_cast<uint8_t*>(env->GetDirectBufferAddress(buffer));
  return address ? address + position : nullptr;
}

// Copies into the JVM's heap. Nothing that a bundle owns is shown there, since it can be freed.
class Output {
 public:
  Output(JNIEnv* env, jobjectArray out) : env_(env), out_(out) {}

  void add(const char* text) {
    if (!text) return;
    add(&JNIEnv::NewByteArray, &JNIEnv::SetByteArrayRegion, text, std::strlen(text));
  }
  void add(const float* values, size_t count) {
    add(&JNIEnv::NewFloatArray, &JNIEnv::SetFloatArrayRegion, values, count);
  }
  void add(const double* values, size_t count) {
    add(&JNIEnv::NewDoubleArray, &JNIEnv::SetDoubleArrayRegion, values, count);
  }
  void add(const int64_t* values, size_t count) {
    add(&JNIEnv::NewLongArray, &JNIEnv::SetLongArrayRegion, values, count);
  }

 private:
  template <typename Array, typename Value>
  void add(Array (JNIEnv::*make)(jsize), void (JNIEnv::*fill)(Array, jsize, jsize, const Value*),
           const void* values, size_t count) {
    if (env_->ExceptionCheck()) return;  // out of memory, which is thrown on return
    const Array array = (env_->*make)(count);
    if (!array) return;
    if (count) (env_->*fill)(array, 0, count, static_cast<const Value*>(values));
    env_->SetObjectArrayElement(out_, next_++, array);
  }

  JNIEnv* const env_;
  const jobjectArray out_;
  jsize next_ = 0;
};

}  // namespace

NATIVE(jint, load, jbyteArray folder, jbyteArray device, jint threads, jobjectArray out) {
  ustk_bundle* loaded;
  const auto status =
      ustk_load(text(env, folder).c_str(), text(env, device).c_str(), threads, &loaded);
  const int64_t facts[] = {int64_t(reinterpret_cast<uintptr_t>(loaded)), ustk_channels(loaded)};
  Output output(env, out);
  output.add(facts, 2);
  output.add(ustk_manifest(loaded));
  return status;
}

NATIVE(void, free, jlong handle) { ustk_free(bundle(handle)); }

NATIVE(void, error, jobjectArray out) { Output(env, out).add(ustk_error()); }

NATIVE(jint, run, jlong handle, jobject frame, jint position, jint width, jint height,
       jint row_bytes, jint layout) {
  return ustk_run_pixels(bundle(handle), start(env, frame, position), width, height, row_bytes,
                         static_cast<ustk_layout>(layout));
}

NATIVE(jint, output, jlong handle, jbyteArray name, jobjectArray out) {
  ustk_tensor tensor;
  const auto status = ustk_output(bundle(handle), text(env, name).c_str(), &tensor);
  Output output(env, out);
  output.add(tensor.values, tensor.count);
  output.add(tensor.shape, tensor.rank);
  return status;
}

NATIVE(jint, mask, jlong handle, jobject mask, jint position, jint width, jint height,
       jint row_bytes) {
  return ustk_mask(bundle(handle), start(env, mask, position), width, height, row_bytes);
}

NATIVE(jint, points, jlong handle, jobjectArray out) {
  ustk_tensor points;
  const auto status = ustk_points(bundle(handle), &points);
  Output(env, out).add(points.values, points.count);
  return status;
}

// The names come as one text, in which a unit separator ends each.
NATIVE(jint, measure, jlong handle, jdouble width_mm, jdouble height_mm, jobjectArray out) {
  const ustk_measurement* measured;
  size_t count;
  const auto status = ustk_measure(bundle(handle), width_mm, height_mm, &measured, &count);
  std::string names;
  std::vector<double> values;
  for (size_t i = 0; i < count; ++i) {
    names.append(measured[i].name).push_back('\x1f');
    values.push_back(measured[i].value);
  }
  Output output(env, out);
  output.add(names.c_str());
  output.add(values.data(), count);
  return status;
}

NATIVE(jint, verify, jlong handle, jobjectArray out) {
  const char* json;
  const auto status = ustk_verify(bundle(handle), &json);
  Output(env, out).add(json);
  return status;
}

NATIVE(jint, bench, jbyteArray folder, jbyteArray device, jint threads, jint frames,
       jobjectArray out) {
  const char* json;
  const auto status =
      ustk_bench(text(env, folder).c_str(), text(env, device).c_str(), threads, frames, &json);
  Output(env, out).add(json);
  return status;
}

NATIVE(jint, benchFor, jbyteArray folder, jbyteArray device, jint threads, jdouble seconds,
       jobjectArray out) {
  const char* json;
  const auto status =
      ustk_bench_for(text(env, folder).c_str(), text(env, device).c_str(), threads, seconds, &json);
  Output(env, out).add(json);
  return status;
}
