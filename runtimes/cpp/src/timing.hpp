// Latency, from a frame in memory to its results.
#pragma once

#include "selftest.hpp"

namespace ustk {

// Of `count` frames, or for `seconds` if that is not zero.
Json benchmark(const fs::path& folder, const Options& options, size_t count, double seconds);

}  // namespace ustk
