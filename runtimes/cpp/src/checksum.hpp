// A manifest's own checksum.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ustk {

// Of all but `files` and `checksum`, as Python's json.dumps(sort_keys=True) would write them.
std::string checksum(const nlohmann::json& manifest);

}  // namespace ustk
