/* Runs a bundle on one raw 8-bit frame, grey or RGB, and prints the outputs that are named. */
#include <stdio.h>
#include <stdlib.h>
#include <ustk.h>

int main(int argc, char** argv) {
  if (argc < 5) {
    fprintf(stderr, "usage: %s BUNDLE WIDTH HEIGHT OUTPUT... < FRAME.raw\n", argv[0]);
    return USTK_BAD_INPUT;
  }
  const size_t width = strtoul(argv[2], NULL, 10), height = strtoul(argv[3], NULL, 10);
  uint8_t* frame = calloc(height, 3 * width);
  const size_t bytes = frame ? fread(frame, 1, height * 3 * width, stdin) : 0;
  if (!bytes || (bytes != height * width && bytes != height * 3 * width)) {
    fprintf(stderr, "error: standard input holds no frame of %zux%zu\n", width, height);
    free(frame);
    return USTK_BAD_INPUT;
  }

  const size_t row_bytes = bytes / height;
  const ustk_layout layout = row_bytes == width ? USTK_GREY : USTK_RGB;
  ustk_bundle* bundle;
  ustk_status status = ustk_load(argv[1], NULL, 0, &bundle);
  if (status == USTK_OK) status = ustk_run_pixels(bundle, frame, width, height, row_bytes, layout);
  for (int i = 4; i < argc && status == USTK_OK; ++i) {
    ustk_tensor tensor;
    status = ustk_output(bundle, argv[i], &tensor);
    for (size_t at = 0; at < tensor.count; ++at) {
      printf("%.9g%c", tensor.values[at], at + 1 < tensor.count ? ' ' : '\n');
    }
  }
  if (status != USTK_OK) fprintf(stderr, "error: %s\n", ustk_error());
  ustk_free(bundle);
  free(frame);
  return status;
}
