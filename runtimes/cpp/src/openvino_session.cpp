// OpenVINO. Its telemetry is in its Python tools alone.
#include <algorithm>
#include <fstream>
#include <mutex>
#include <openvino/core/version.hpp>
#include <openvino/runtime/core.hpp>
#include <set>
#include <sstream>

#include "cache.hpp"
#include "errors.hpp"
#include "host.hpp"
#include "processors.hpp"
#include "session.hpp"

namespace ustk {
namespace {

// It goes with the last session, and not at exit, when its plugins may be gone already.
std::shared_ptr<ov::Core> shared_core() {
  static std::mutex lock;
  static std::weak_ptr<ov::Core> current;
  const std::lock_guard guard(lock);
  auto core = current.lock();
  if (!core) current = core = std::make_shared<ov::Core>();
  return core;
}

ov::AnyMap settings(const std::string& device, const StageSpec& stage, int threads) {
  ov::AnyMap config{{"PERFORMANCE_HINT", "LATENCY"},
                    {"INFERENCE_PRECISION_HINT", openvino_hint(device, stage.precision, kArm)}};
  if (device != "cpu") return config;
  config["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = "0";  // or it may round activations by itself
  config["ENABLE_CPU_PINNING"] = false;             // which moves threads on every call
  if (threads) config["INFERENCE_NUM_THREADS"] = threads;
  // The same rounding to int8, but with sums in float, which cannot saturate.
  if (stage.may_saturate && int8_saturates()) config["LP_TRANSFORMS_MODE"] = false;
  return config;
}

// Not OpenVINO's CACHE_DIR, which knows a file by its name and date.
ov::CompiledModel compiled(ov::Core& core, const fs::path& file, const std::string& device,
                           const ov::AnyMap& config, const std::string& cache_key) {
  if (cache_key.empty()) return core.compile_model(file.string(), device, config);
  std::string built_of = cache_key + ov::get_openvino_version().buildNumber;
  built_of += core.get_property(device, ov::device::full_name) + vector_instructions();
  for (const auto& [name, value] : config) built_of += name + "=" + value.as<std::string>();
  const CacheEntry entry(built_of);
  if (const auto blob = entry.read()) {
    try {
      std::istringstream stream(*blob);
      return core.import_model(stream, device, config);
    } catch (const ov::Exception&) {  // as after a new driver
    }
  }
  ov::CompiledModel model = core.compile_model(file.string(), device, config);
  std::ostringstream blob;
  model.export_model(blob);
  entry.write(blob.str());
  return model;
}

class OpenVinoSession : public Session {
 public:
  OpenVinoSession(const fs::path& file, const std::string& device, const ov::AnyMap& config,
                  const StageSpec& stage, const std::string& cache_key)
      : device_(device),
        int8_(stage.precision == "int8"),
        model_(compiled(*core_, file, device, config, cache_key)) {
    for (const auto& each : model_.inputs()) {
      inputs.push_back(port(each, stage.inputs));
      bound_.push_back(inputs.back().tensor.values);
    }
    for (const auto& each : model_.outputs()) outputs.push_back(port(each, stage.outputs));
  }

  void run(const std::vector<float*>& values) override {
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] == bound_[i]) continue;
      request_.set_input_tensor(i, {ov::element::f32, model_.input(i).get_shape(), values[i]});
      bound_[i] = values[i];
    }
    request_.infer();
  }

  std::string device() const override {
    std::string name = core_->get_property(device_, ov::device::full_name);
    return name.erase(name.find_last_not_of(' ') + 1);
  }

  Execution describe() override {
    // The NPU's compiler shows no layers.
    if (device_.rfind("NPU", 0) == 0) {
      return {"OpenVINO " + device_, {}, {}, int8_ ? "unreported" : "fp16", {}};
    }
    Execution execution{"OpenVINO " + model_.get_property(ov::execution_devices).at(0),
                        {},
                        {},
                        model_.get_property(ov::hint::inference_precision).get_type_name(),
                        {}};
    if (execution.float_precision[0] == 'f') execution.float_precision.insert(1, "p");
    if (device_ == "CPU") execution.threads = model_.get_property(ov::inference_num_threads);
    const std::set<std::string> heavy{"Convolution", "Deconvolution", "FullyConnected", "Gemm",
                                      "MatMul"};
    const auto plan = model_.get_runtime_model();
    for (const auto& layer : plan->get_ops()) {
      auto& about = layer->get_rt_info();
      if (!heavy.count(about.at("layerType").as<std::string>())) continue;
      // A float layer reports the type of its weights, which need not be its arithmetic.
      const auto type = about.at("runtimePrecision").as<std::string>();
      ++execution.kernels[type == "u8" || type == "i8" ? "int8" : execution.float_precision];
    }
    return execution;
  }

 private:
  Port port(const ov::Output<const ov::Node>& each, const Table& wired) {
    std::string name;  // it also has those of the layers that were fused into it
    for (const auto& candidate : each.get_names()) {
      if (wired.count(candidate)) name = candidate;
    }
    const ov::Shape& shape = each.get_shape();
    ov::Tensor& buffer = buffers_.emplace_back(ov::element::f32, shape);
    request_.set_tensor(each, buffer);
    return {name, {{shape.begin(), shape.end()}, buffer.data<float>()}};
  }

  const std::shared_ptr<ov::Core> core_ = shared_core();
  const std::string device_;
  const bool int8_;
  ov::CompiledModel model_;
  std::vector<ov::Tensor> buffers_;
  ov::InferRequest request_ = model_.create_infer_request();
  std::vector<float*> bound_;
};

void require_device(const std::string& device) {
  std::string present;
  for (const auto& name : shared_core()->get_available_devices()) {
    if (device == lowered(name) || device == lowered(name.substr(0, name.find('.')))) return;
    present += " " + name;
  }
  throw unavailable("OpenVINO has no device '" + device + "' here. It has:" + present);
}

std::string processor(const std::string& device, const std::string& precision) {
  // Listing devices loads every plugin, which the CPU does not need.
  if (device.empty() || device == "cpu") return "cpu";
  require_device(device);
  return openvino_processor(device, precision);
}

std::unique_ptr<Session> open(const fs::path& file, const StageSpec& stage,
                              const Options& options) {
  std::string device = options.device;
  for (char& letter : device) letter = std::toupper(static_cast<unsigned char>(letter));
  // OpenVINO would offer any other file to the parser of every framework that it knows.
  if (std::ifstream(file).get() != '<') throw std::invalid_argument("it is not OpenVINO IR");
  const ov::AnyMap config = settings(options.device, stage, options.threads);
  return std::make_unique<OpenVinoSession>(file, device, config, stage, options.cache_key);
}

}  // namespace

const Runtime kOpenVino{processor, open};

}  // namespace ustk
