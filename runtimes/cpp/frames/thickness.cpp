// The intima-media thickness of toolkit/measurements/thickness.py.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ustk_frames.h"

namespace {

constexpr size_t kDegree = 4, kLeastColumns = 16, kVertices = 64;
constexpr double kTaper = 0.08;  // the share of the band, at each end, where a mask fades out

// Consecutive rows of one column, and the largest chain of touching runs that ends in them.
struct Run {
  size_t top, end, area;
  const Run* previous;
};

struct Band {
  std::vector<double> tops, ends;  // for each of its columns, from right to left
};

Band largest_band(const ustk_model_mask& mask) {
  const auto [width, height] = mask.size;
  std::vector<std::vector<Run>> columns(width + 1);  // the first lies left of the mask
  const Run* largest = nullptr;
  for (size_t x = 0; x < width; ++x) {
    for (size_t y = 0; y < height; ++y) {
      Run run{y, y, 0, nullptr};
      while (y < height && mask.values[y * width + x] > 0.5f) run.end = ++y;
      if (run.end == run.top) continue;
      for (const Run& left : columns[x]) {
        if (left.top > run.end || run.top > left.end || left.area <= run.area) continue;
        run.area = left.area;
        run.previous = &left;
      }
      run.area += run.end - run.top;
      columns[x + 1].push_back(run);
    }
    for (const Run& run : columns[x + 1]) {
      if (!largest || run.area > largest->area) largest = &run;
    }
  }
  Band band;
  for (const Run* run = largest; run; run = run->previous) {
    band.tops.push_back(run->top);
    band.ends.push_back(run->end);
  }
  return band;
}

using Line = std::array<double, kVertices>;  // heights, at even steps from one end to the other

// Least squares, as a sum of the polynomials that are orthogonal on evenly spaced points.
Line fitted(const double* rows, size_t count) {
  const auto gram = [n = double(count)](size_t degree, double share) {
    const double x = (share - 0.5) * (n - 1);
    double before = 0, value = 1;
    for (double k = 0; k < degree; ++k) {
      const double next = x * value - k * k * (n * n - k * k) / (16 * k * k - 4) * before;
      before = value;
      value = next;
    }
    return value;
  };
  Line line{};
  for (size_t degree = 0; degree <= kDegree; ++degree) {
    double product = 0, norm = 0;
    for (size_t i = 0; i < count; ++i) {
      const double value = gram(degree, i / (count - 1.0));
      product += value * rows[i];
      norm += value * value;
    }
    for (size_t i = 0; i < kVertices; ++i) {
      line[i] += product / norm * gram(degree, i / (kVertices - 1.0));
    }
  }
  return line;
}

// From the vertices of one line to the other, where a step is so wide and a row so high.
double mean_distance(const Line& from, const Line& to, double step, double row) {
  double sum = 0;
  for (size_t vertex = 0; vertex < kVertices; ++vertex) {
    double least = INFINITY;
    for (size_t i = 0; i + 1 < kVertices; ++i) {
      const double x = (double(vertex) - i) * step, y = (from[vertex] - to[i]) * row;
      const double rise = (to[i + 1] - to[i]) * row;
      const double along = std::clamp((x * step + y * rise) / (step * step + rise * rise), 0., 1.);
      least = std::min(least, std::pow(x - along * step, 2) + std::pow(y - along * rise, 2));
    }
    sum += std::sqrt(least);
  }
  return sum / kVertices;
}

}  // namespace

double ustk_thickness_mm(ustk_model_mask mask, double pixel_width_mm, double pixel_height_mm) {
  const Band band = largest_band(mask);
  if (band.tops.size() < kLeastColumns) return NAN;
  const size_t trim = size_t(std::nearbyint(kTaper * band.tops.size()));
  const size_t count = band.tops.size() - 2 * trim;
  const Line upper = fitted(&band.tops[trim], count), lower = fitted(&band.ends[trim], count);
  const double step = pixel_width_mm * (count - 1) / (kVertices - 1);
  const double down = mean_distance(upper, lower, step, pixel_height_mm);
  return (down + mean_distance(lower, upper, step, pixel_height_mm)) / 2;
}
