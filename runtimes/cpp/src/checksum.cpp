#include "checksum.hpp"

#include <charconv>
#include <cmath>

#include "sha256.hpp"

namespace ustk {
namespace {

using nlohmann::json;

constexpr int kDeepest = 200;

// The JSON library's own digits are not always the fewest, and Python's are.
std::string as_python(double number) {
  const bool plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), number, format).ptr);
  return plain && text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string as_python(const json& value, int depth) {
  if (depth > kDeepest) throw std::invalid_argument("it is nested too deeply");
  if (value.is_number_float()) return as_python(value.get<double>());
  if (value.is_primitive()) return value.dump(-1, ' ', /*ensure_ascii=*/true);
  std::string items;
  for (const auto& item : value.items()) {
    if (depth == 0 && (item.key() == "files" || item.key() == "checksum")) continue;
    if (!items.empty()) items += ", ";
    if (value.is_object()) items += as_python(item.key(), depth) + ": ";
    items += as_python(item.value(), depth + 1);
  }
  return value.is_object() ? "{" + items + "}" : "[" + items + "]";
}

}  // namespace

std::string checksum(const json& manifest) { return sha256(as_python(manifest, 0)); }

}  // namespace ustk
