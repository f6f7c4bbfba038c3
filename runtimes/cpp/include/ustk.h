/* Runs a ustk bundle: 8-bit frames in, named float32 tensors out. Not a medical device. */
#ifndef USTK_H
#define USTK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The same numbers as the command line's exit codes. */
typedef enum {
  USTK_OK = 0,
  USTK_CHECK_FAILED = 1, /* a file has changed, the gate was not passed, or the self-test failed */
  USTK_BAD_INPUT = 2,
  USTK_UNAVAILABLE = 3 /* this build lacks the runtime, or this machine the device */
} ustk_status;

/* The bytes of a pixel, in the order that they lie in memory. Alpha is not read. */
typedef enum { USTK_GREY = 0, USTK_RGB, USTK_BGR, USTK_RGBA, USTK_BGRA } ustk_layout;

/* For one thread at a time. Load a bundle again to run frames side by side. */
typedef struct ustk_bundle ustk_bundle;

/* Row-major values, which the bundle owns. They last until it is next run, verified or freed. */
typedef struct {
  const float* values;
  size_t count;
  const int64_t* shape;
  size_t rank;
} ustk_tensor;

/* Checks every hash, and opens the stages. `device` is one of OpenVINO's or a provider of ONNX
 * Runtime's, such as "cuda". NULL is the CPU, or a qnn bundle's NPU. 0 threads is every core. */
ustk_status ustk_load(const char* folder, const char* device, int threads, ustk_bundle** bundle);

/* 3 for a bundle that takes colour, 1 for one that takes only grey, and 0 for NULL. */
int ustk_channels(const ustk_bundle* bundle);

/* Resizes a frame and runs the stages. `row_bytes` is at least the bytes of `width` pixels.
 * A colour bundle repeats a grey frame in each channel, and a grey bundle refuses colour. */
ustk_status ustk_run_pixels(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                            size_t row_bytes, ustk_layout layout);

/* The same, for USTK_GREY. */
ustk_status ustk_run(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                     size_t row_bytes);

/* One of the manifest's outputs or probes, for the last frame. After a failed run there is none. */
ustk_status ustk_output(const ustk_bundle* bundle, const char* name, ustk_tensor* tensor);

/* The text of manifest.json, which lasts as long as the bundle. */
const char* ustk_manifest(const ustk_bundle* bundle);

void ustk_free(ustk_bundle* bundle);

/* The self-test, and the timing of `frames` frames. `json` may be NULL. It gets what the command
 * line prints, or NULL if nothing was measured, and lasts until this thread next calls either. */
ustk_status ustk_verify(ustk_bundle* bundle, const char** json);
ustk_status ustk_bench(const char* folder, const char* device, int threads, int frames,
                       const char** json);

/* Why this thread's last failed call failed. */
const char* ustk_error(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
