// SHA-256 (FIPS 180-4), so that a device needs no TLS library to check a bundle.
#pragma once

#include <istream>
#include <string>

namespace ustk {

// In lower-case hexadecimal.
std::string sha256(std::istream& stream);
std::string sha256(const std::string& text);

}  // namespace ustk
