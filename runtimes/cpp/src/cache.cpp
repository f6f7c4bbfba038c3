#include "cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

#include "sha256.hpp"

namespace ustk {
namespace {

// That of runtimes/cache.py.
fs::path cache_folder() {
  const std::pair<const char*, const char*> places[] = {{"USTK_CACHE", "engines"},
                                                        {"XDG_CACHE_HOME", "ustk/engines"},
                                                        {"HOME", ".cache/ustk/engines"}};
  for (const auto& [variable, inside] : places) {
    const char* folder = std::getenv(variable);
    if (folder && *folder) return fs::path(folder) / inside;
  }
  return {};
}

// It ends a file, to show damage, for which a hash far quicker than SHA-256 will do.
std::string seal(std::string_view content) {
  const size_t hash = std::hash<std::string_view>()(content);
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

}  // namespace

CacheEntry::CacheEntry(const std::string& built_of) : file_(cache_folder()) {
  if (!file_.empty()) file_ /= sha256(built_of).substr(0, 24) + ".compiled";
}

std::optional<std::string> CacheEntry::read() const {
  std::error_code missing;
  const size_t size = fs::file_size(file_, missing);
  if (missing || size < sizeof(size_t)) return {};
  std::string content(size, '\0');
  std::ifstream(file_, std::ios::binary).read(content.data(), size);
  const std::string stored = content.substr(size - sizeof(size_t));
  content.resize(size - stored.size());
  if (seal(content) != stored) return {};
  return content;
}

void CacheEntry::write(const std::string& content) const {
  if (file_.empty()) return;
  std::error_code ignored;
  fs::create_directories(file_.parent_path().parent_path(), ignored);
  mkdir(file_.parent_path().c_str(), 0700);  // it holds the user's weights
  std::string draft = file_.string() + "-XXXXXX";
  if (close(mkstemp(draft.data())) != 0) return;
  if (std::ofstream(draft, std::ios::binary) << content << seal(content) << std::flush) {
    fs::rename(draft, file_, ignored);
  }
  fs::remove(draft, ignored);
}

}  // namespace ustk
