// Preloaded, it gives ONNX Runtime the providers of a Jetson, which log their options and do
// nothing, and passes Qualcomm's emulator off as an NPU.
#include <dlfcn.h>
#include <onnxruntime_c_api.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

const OrtApi* real;
using Strings = const char* const*;

const OrtApi* mock_api(uint32_t version) noexcept {
  static OrtApi api;
  void* library = dlopen("libonnxruntime.so.1", RTLD_LAZY);
  real = decltype(&OrtGetApiBase)(dlsym(library, "OrtGetApiBase"))()->GetApi(version);
  api = *real;
  api.GetAvailableProviders = [](char*** names, int* count) noexcept -> OrtStatus* {
    static const char* all[] = {"TensorrtExecutionProvider", "CUDAExecutionProvider",
                                "CPUExecutionProvider"};
    *names = const_cast<char**>(all), *count = 3;
    return nullptr;
  };
  api.ReleaseAvailableProviders = [](char**, int) noexcept -> OrtStatus* { return nullptr; };
  const auto create = [](auto** options) noexcept -> OrtStatus* { return *options = {}, nullptr; };
  const auto update = [](auto*, Strings keys, Strings values, size_t count) noexcept -> OrtStatus* {
    for (size_t i = 0; i < count; ++i) std::printf("option %s=%s\n", keys[i], values[i]);
    return nullptr;
  };
  const auto append = [](OrtSessionOptions*, const auto*) noexcept -> OrtStatus* {
    return std::getenv("NO_DRIVER") ? real->CreateStatus(ORT_FAIL, "no driver") : nullptr;
  };
  api.CreateCUDAProviderOptions = create, api.CreateTensorRTProviderOptions = create;
  api.UpdateCUDAProviderOptions = update, api.UpdateTensorRTProviderOptions = update;
  api.SessionOptionsAppendExecutionProvider_CUDA_V2 = append;
  api.SessionOptionsAppendExecutionProvider_TensorRT_V2 = append;

  api.HardwareDevice_Type = [](const OrtHardwareDevice*) noexcept {
    return OrtHardwareDeviceType_NPU;
  };
  api.SessionOptionsAppendExecutionProvider_V2 =
      [](OrtSessionOptions* options, OrtEnv* environment, const OrtEpDevice* const* devices,
         size_t count, Strings keys, Strings values, size_t size) noexcept {
        std::vector<const char*> more_keys(keys, keys + size), more_values(values, values + size);
        more_keys.insert(more_keys.end(), {"backend_path", "soc_model"});
        more_values.insert(more_values.end(), {std::getenv("HTP"), "57"});
        return real->SessionOptionsAppendExecutionProvider_V2(
            options, environment, devices, count, more_keys.data(), more_values.data(), size + 2);
      };
  return &api;
}

}  // namespace

const OrtApiBase* OrtGetApiBase() noexcept {
  static const OrtApiBase base{mock_api, []() noexcept { return "mock"; }};
  return &base;
}
