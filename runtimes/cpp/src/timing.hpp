// Latency, from a frame in memory to its results.
#pragma once

#include "selftest.hpp"

namespace ustk {

Json benchmark(const fs::path& folder, const Options& options, size_t count);

}  // namespace ustk
