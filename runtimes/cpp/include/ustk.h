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

/* NaN if the frame was rejected, or the measurement needs a spacing or cannot be taken. */
typedef struct {
  const char* name;
  double value;
} ustk_measurement;

/* Checks every hash, and opens the stages. `device` is one of OpenVINO's or a provider of ONNX
 * Runtime's, such as "cuda". NULL is the CPU, or a qnn bundle's NPU. 0 threads is every core. */
ustk_status ustk_load(const char* folder, const char* device, int threads, ustk_bundle** bundle);

/* 3 for a bundle that takes colour, 1 for one that takes only grey, and 0 for NULL. */
int ustk_channels(const ustk_bundle* bundle);

/* Resizes a frame and runs the stages. `row_bytes` is at least the bytes of `width` pixels.
 * A colour bundle repeats a grey frame in each channel. A grey bundle takes any layout, but refuses
 * a frame in which a pixel's red, green and blue differ. */
ustk_status ustk_run_pixels(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                            size_t row_bytes, ustk_layout layout);

/* The same, for USTK_GREY. */
ustk_status ustk_run(ustk_bundle* bundle, const uint8_t* frame, size_t width, size_t height,
                     size_t row_bytes);

/* One of the manifest's outputs or probes, for the last frame. After a failed run there is none. */
ustk_status ustk_output(const ustk_bundle* bundle, const char* name, ustk_tensor* tensor);

/* Writes the last frame's mask at this size, which is usually the frame's own: 0 outside, and
 * inside 1 or the class's number. A rejected frame has one too, so read `accepted` first. */
ustk_status ustk_mask(const ustk_bundle* bundle, uint8_t* mask, size_t width, size_t height,
                      size_t row_bytes);

/* Its landmarks, as [count, 2]: x and y in the frame's pixels, from the centre of the first, and
 * NaN where absent. They last until the next such call. */
ustk_status ustk_points(ustk_bundle* bundle, ustk_tensor* points);

/* Its measurements, named as the columns of `ustk run --csv`: area_px, area_mm2, areas_px.CLASS,
 * areas_mm2.CLASS and imt_mm, as far as the model has them. Give the size of a pixel of the frame,
 * or 0 and 0 if that is unknown. They last until the next such call. */
ustk_status ustk_measure(ustk_bundle* bundle, double pixel_width_mm, double pixel_height_mm,
                         const ustk_measurement** measurements, size_t* count);

/* The text of manifest.json, which lasts as long as the bundle. */
const char* ustk_manifest(const ustk_bundle* bundle);

void ustk_free(ustk_bundle* bundle);

/* The self-test, and the timing of so many frames or seconds. `json` may be NULL. It gets what the
 * command line prints, or NULL if nothing was measured, and lasts until this thread's next one. */
ustk_status ustk_verify(ustk_bundle* bundle, const char** json);
ustk_status ustk_bench(const char* folder, const char* device, int threads, int frames,
                       const char** json);
ustk_status ustk_bench_for(const char* folder, const char* device, int threads, double seconds,
                           const char** json);

/* Why this thread's last failed call failed. */
const char* ustk_error(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
