// The self-test: a bundle's answers on its golden frames against PyTorch's stored ones.
#pragma once

#include <nlohmann/json.hpp>

#include "bundle.hpp"
#include "npy.hpp"

namespace ustk {

using Json = nlohmann::ordered_json;

class GoldenFrames {
 public:
  explicit GoldenFrames(const Bundle& bundle);
  size_t size() const { return stack_.shape[0]; }
  // Past the last frame it starts again.
  ustk_frame operator[](size_t index) const;

 private:
  Array stack_;
};

// The keys that say which bundle a result is of, and where it ran.
Json identity(const Bundle& bundle);

Json verify(Bundle& bundle);

}  // namespace ustk
