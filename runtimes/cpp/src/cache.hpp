// Compiled stages take long to build and suit one device and library version, so they are kept.
#pragma once

#include <optional>
#include <string>

#include "manifest.hpp"

namespace ustk {

// A device with a full or read-only disk still runs, so what cannot be kept is only missed.
class CacheEntry {
 public:
  // `built_of` must tell all that the content depends on.
  explicit CacheEntry(const std::string& built_of);

  // A whole copy.
  std::optional<std::string> read() const;
  void write(const std::string& content) const;

 private:
  fs::path file_;  // empty where there is no folder for a cache
};

}  // namespace ustk
