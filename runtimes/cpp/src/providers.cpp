#include "providers.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

#include "errors.hpp"
#include "host.hpp"
#include "processors.hpp"

namespace ustk {
namespace {

using Settings = std::unordered_map<std::string, std::string>;

constexpr char kQnn[] = "QNNExecutionProvider";
constexpr char kQnnLibrary[] = "libonnxruntime_providers_qnn.so";

struct Provider {
  std::string name;
  std::vector<Ort::ConstEpDevice> hardware;  // of a plug-in
};

std::string device_of(std::string name) {
  name = lowered(name);
  name = name.substr(0, name.find("executionprovider"));
  return name == "directml" ? "dml" : name == "trt" ? "tensorrt" : name;
}

void register_qnn(Ort::Env& environment) {
  static std::mutex lock;
  const std::lock_guard guard(lock);
  try {
    environment.RegisterExecutionProviderLibrary(kQnn, kQnnLibrary);  // beside ONNX Runtime's
  } catch (const Ort::Exception&) {  // it is registered already, or not there
  }
}

// By device. On x86 QNN has only an emulator, which must never pass for the chip.
std::map<std::string, Provider> installed(Ort::Env& environment, const std::string& wanted) {
  std::map<std::string, Provider> found;
  for (const auto& name : Ort::GetAvailableProviders()) {
    if (name != kQnn || kArm) found[device_of(name)] = {name, {}};
  }
  if (found.count(wanted)) return found;
  if (wanted == "qnn") register_qnn(environment);
  for (const auto& each : environment.GetEpDevices()) {
    const std::string name = each.EpName();
    const bool emulated = name == kQnn && each.Device().Type() != OrtHardwareDeviceType_NPU;
    if (!emulated && !each.Device().Metadata().GetValue("is_virtual")) {
      found.emplace(device_of(name), Provider{name, {each}});
    }
  }
  return found;
}

Settings settings_of(const std::string& device) {
  if (device == "cuda") return {{"use_tf32", "0"}};
  if (device == "tensorrt") return {{"trt_fp16_enable", "True"}};
  if (device == "coreml") return {{"ModelFormat", "MLProgram"}};
  if (device != "qnn") return {};
  // Offloading would leave a graph's first and last Q/DQ nodes on the CPU.
  return {{"enable_htp_fp16_precision", "1"}, {"offload_graph_io_quantization", "0"}};
}

// A few have only a C function of their own, in which 0 asks for the defaults.
bool added_by_function(Ort::SessionOptions& options, const std::string& provider) {
  const std::string name = provider.substr(0, provider.find("ExecutionProvider"));
  if (!std::set<std::string>{"ACL", "Dnnl", "Nnapi"}.count(name)) return false;
  void* add = dlsym(RTLD_DEFAULT, ("OrtSessionOptionsAppendExecutionProvider_" + name).c_str());
  using Function = OrtStatus* (*)(OrtSessionOptions*, int);
  if (add) Ort::ThrowOnError(reinterpret_cast<Function>(add)(options, 0));
  return add;
}

void add(Ort::Env& environment, Ort::SessionOptions& options, const std::string& device) {
  const auto [name, hardware] = installed(environment, device).at(device);
  const Settings settings = settings_of(device);
  try {
    if (!hardware.empty()) {
      options.AppendExecutionProvider_V2(environment, hardware, settings);
    } else if (device == "cuda") {
      Ort::CUDAProviderOptions cuda;
      cuda.Update(settings);
      options.AppendExecutionProvider_CUDA_V2(*cuda);
    } else if (device == "tensorrt") {
      Ort::TensorRTProviderOptions tensorrt;
      tensorrt.Update(settings);
      options.AppendExecutionProvider_TensorRT_V2(*tensorrt);
    } else if (!added_by_function(options, name)) {
      options.AppendExecutionProvider(name, settings);
    }
  } catch (const Ort::Exception& error) {
    throw unavailable("ONNX Runtime could not start " + name + ": " + error.what());
  }
}

}  // namespace

Ort::Env silent_environment() {
  if (!OrtGetApiBase()->GetApi(ORT_API_VERSION)) {
    throw unavailable("this ONNX Runtime is older than the headers that ustk was built with");
  }
  setenv("ORT_DISABLE_TELEMETRY", "1", /*overwrite=*/1);  // read as the first one is made
  Ort::Env environment(ORT_LOGGING_LEVEL_ERROR, "ustk");
  environment.DisableTelemetryEvents();
  return environment;
}

std::string installed_device(const std::string& typed) {
  const std::string device = device_of(typed);
  if (device == "cpu") return device;
  Ort::Env environment = silent_environment();
  std::string present;
  for (const auto& [name, provider] : installed(environment, device)) {
    if (name == device) return device;
    present += " " + name;
  }
  throw unavailable("ONNX Runtime has no device '" + typed + "' here. It has:" + present);
}

void add_providers(Ort::Env& environment, Ort::SessionOptions& options, const std::string& device) {
  if (device != "cpu") add(environment, options, device);
  // It takes the nodes that TensorRT leaves, ahead of the CPU.
  if (device == "tensorrt") add(environment, options, "cuda");
}

}  // namespace ustk
