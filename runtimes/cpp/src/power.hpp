// What Linux says of this device's power mode, clocks and heat, as runtimes/power.py reads it.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace ustk {

std::optional<std::string> power_mode();
std::map<std::string, double> clocks_mhz();
// Of the hottest sensor.
std::optional<double> temperature_c();

}  // namespace ustk
