// ONNX Runtime's execution providers: which are here, and how each is started.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>

namespace ustk {

inline constexpr char kCpuProvider[] = "CPUExecutionProvider";

// A counted handle on the process's one environment, with no telemetry.
Ort::Env silent_environment();

// The name of an installed provider, such as "cuda", however it was typed.
std::string installed_device(const std::string& typed);

// Throws if a provider does not start.
void add_providers(Ort::Env& environment, Ort::SessionOptions& options, const std::string& device);

}  // namespace ustk
