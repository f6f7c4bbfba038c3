#include "npy.hpp"

#include <cstring>
#include <fstream>
#include <regex>
#include <sstream>

#include "errors.hpp"

namespace ustk {

float Array::operator[](size_t index) const {
  if (!is_float) return bytes[index];
  float value;
  std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
  return value;
}

Array read_npy(const std::filesystem::path& path) {
  static const std::regex layout(
      R"(\{'descr': '(<f4|\|u1)', 'fortran_order': False, 'shape': \(((\d{1,9}, )*\d{1,9},?)\), \} *\n)");
  const Error unreadable = bad_input(path.string() + " is not an array that ustk wrote");
  std::ifstream file(path, std::ios::binary);
  char start[10] = {};  // a signature, a version, and the length of the header
  file.read(start, sizeof start);
  if (std::memcmp(start, "\x93NUMPY\x01", 8) != 0 || start[9] != 0) throw unreadable;
  std::string header(static_cast<uint8_t>(start[8]), '\0');
  file.read(header.data(), header.size());
  std::smatch parts;
  if (!std::regex_match(header, parts, layout)) throw unreadable;

  Array array{{}, parts[1] == "<f4", {std::istreambuf_iterator<char>(file), {}}};
  double size = array.is_float ? sizeof(float) : 1;  // which cannot wrap around
  std::istringstream sides(parts[2]);
  for (std::string side; sides >> side;) size *= array.shape.emplace_back(std::stoll(side));
  if (size == 0 || size != array.bytes.size()) throw unreadable;
  return array;
}

}  // namespace ustk
