// The failures that a user can cause or mend.
#pragma once

#include <stdexcept>
#include <string>

#include "ustk.h"

namespace ustk {

struct Error : std::runtime_error {
  Error(ustk_status status, const std::string& cause) : runtime_error(cause), status(status) {}
  ustk_status status;
};

inline Error check_failed(const std::string& cause) { return {USTK_CHECK_FAILED, cause}; }
inline Error bad_input(const std::string& cause) { return {USTK_BAD_INPUT, cause}; }
inline Error unavailable(const std::string& cause) { return {USTK_UNAVAILABLE, cause}; }

}  // namespace ustk
