// Which processor gets a stage, and in what arithmetic. It needs no runtime, so that it can be
// tested for devices that are not at hand.
#pragma once

#include <cctype>
#include <set>
#include <string>

namespace ustk {

// A device's name, however it was typed.
inline std::string lowered(const std::string& typed) {
  std::string name;
  for (const unsigned char letter : typed) {
    if (!std::isspace(letter)) name += std::tolower(letter);
  }
  return name;
}

// These providers compute in the graph's own types. Any other may narrow fp32 unasked.
inline bool keeps_types(const std::string& device) {
  return std::set<std::string>{"cpu", "cuda", "dml", "dnnl", "xnnpack", "azure"}.count(device);
}

// TensorRT's provider cannot turn TF32 off, so its fp32 stages go to CUDA's.
inline std::string onnx_processor(const std::string& device, const std::string& precision) {
  if (precision != "fp32" || keeps_types(device)) return device;
  return device == "tensorrt" ? "cuda" : "cpu";
}

// The NPU has no fp32.
inline std::string openvino_processor(const std::string& device, const std::string& precision) {
  return precision == "fp32" && device.rfind("npu", 0) == 0 ? "cpu" : device;
}

// Left alone, OpenVINO picks bf16 or f16 by itself on some CPUs and on GPUs.
inline const char* openvino_hint(const std::string& device, const std::string& precision,
                                 bool arm) {
  const bool half = device == "cpu" ? precision == "fp16" && arm : precision != "fp32";
  return half ? "f16" : "f32";
}

}  // namespace ustk
