/* Between a frame's pixels and a model's. It needs no runtime, so the Swift package builds it too.
 * Each function gives what its twin in Python does, the resizes to the last bit. */
#ifndef USTK_FRAMES_H
#define USTK_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  size_t width, height;
} ustk_size;

typedef struct {
  const uint8_t* pixels;
  ustk_size size;
  size_t row_bytes;
  size_t pixel_bytes; /* 1 for grey, 3 for colour, and 4 with an alpha that is not read */
  bool blue_first;
} ustk_frame;

/* What a mask holds: numbers of so many classes, or with 0 classes, values above 0.5 inside. */
typedef struct {
  const float* values;
  ustk_size size;
  size_t classes;
} ustk_model_mask;

/* Why a frame cannot go into so many channels, or NULL if it can. */
const char* ustk_frame_fault(ustk_frame frame, size_t channels);

/* Resizes a frame that has no fault into a plane for each channel. */
void ustk_frame_to_input(ustk_frame frame, float* planes, size_t channels, ustk_size size);

/* Writes each pixel's class, which is 0 for the background. */
void ustk_mask_to_frame(ustk_model_mask mask, uint8_t* classes, ustk_size size, size_t row_bytes);

/* A coordinate along a side, with 0 at the centre of the first pixel. */
double ustk_point_to_frame(float place, size_t model_side, size_t frame_side);

/* Intima-media thickness, for the mask's own pixels of this size. NaN if its band is too short. */
double ustk_thickness_mm(ustk_model_mask mask, double pixel_width_mm, double pixel_height_mm);

#ifdef __cplusplus
}
#endif
#endif
