// ONNX Runtime, with any of its providers.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "host.hpp"
#include "processors.hpp"
#include "providers.hpp"
#include "session.hpp"

namespace ustk {
namespace {

class Scratch {
 public:
  Scratch() {
    if (!mkdtemp(folder.data())) throw bad_input("cannot make " + folder + ". Set TMPDIR.");
  }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
  std::string folder = fs::temp_directory_path() / "ustk-XXXXXX";
};

class OnnxSession : public Session {
 public:
  OnnxSession(const fs::path& file, const std::string& device, int threads, bool sums_in_float)
      : file_(file), device_(device), threads_(threads), sums_in_float_(sums_in_float) {
    for (size_t i = 0; i < session_.GetInputCount(); ++i) {
      inputs.push_back(port(session_.GetInputNameAllocated(i, allocator_).get(),
                            session_.GetInputTypeInfo(i), own_));
      bound_.push_back(view(i, inputs[i].tensor.values));
    }
    for (size_t i = 0; i < session_.GetOutputCount(); ++i) {
      outputs.push_back(port(session_.GetOutputNameAllocated(i, allocator_).get(),
                             session_.GetOutputTypeInfo(i), results_));
    }
    for (const Port& each : inputs) input_names_.push_back(each.name.c_str());
    for (const Port& each : outputs) output_names_.push_back(each.name.c_str());
  }

  void run(const std::vector<float*>& values) override {
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] != bound_[i].GetTensorData<float>()) bound_[i] = view(i, values[i]);
    }
    run_on(session_, bound_);
  }

  std::string device() const override { return device_ == "cpu" ? cpu_name() : device_; }

  Execution describe() override {
    // In a session of its own, because profiling is too slow to leave on.
    const Scratch scratch;
    Ort::Session profiled = create(scratch.folder + "/profile");
    run_on(profiled, own_);
    std::ifstream events(profiled.EndProfilingAllocated(allocator_).get());
    const Table arithmetic{
        {"float", "fp32"}, {"float16", "fp16"}, {"uint8", "int8"}, {"int8", "int8"}};
    Execution ran{"", threads_, {}, "", {}};
    std::vector<std::string> used;
    for (const auto& event : nlohmann::json::parse(events)) {
      const auto about = event.value("args", nlohmann::json::object());
      if (!about.contains("input_type_shape")) continue;
      const std::string op = about.at("op_name"), provider = about.at("provider");
      const std::string name = event.at("name");
      if (!std::count(used.begin(), used.end(), provider)) used.push_back(provider);
      if (provider == kCpuProvider && device_ != "cpu") {
        ran.on_cpu.push_back(name.substr(0, name.rfind("_kernel_time")));
      }
      for (const char* heavy : {"Conv", "Gemm", "MatMul"}) {
        if (op.find(heavy) == op.npos) continue;
        ++ran.kernels[arithmetic.at(about["input_type_shape"].at(0).begin().key())];
      }
    }
    for (const auto& name : used) ran.provider += (ran.provider.empty() ? "" : ", ") + name;
    ran.float_precision = ran.kernels.count("fp16") ? "fp16" : "fp32";
    if (!keeps_types(device_)) ran.float_precision = "unreported";
    return ran;
  }

 private:
  Ort::Session create(const std::string& profile = "") {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(threads_);
    // Not x64quantprecision, which cannot load shared weights.
    if (sums_in_float_) options.AddConfigEntry("session.disable_quant_qdq", "1");
    // One stage's idle threads must not spin on the cores that the next stage needs.
    options.AddConfigEntry("session.force_spinning_stop", "1");
    if (!profile.empty()) options.EnableProfiling(profile.c_str());
    add_providers(environment_, options, device_);
    return {environment_, file_.c_str(), options};
  }

  Port port(const std::string& name, const Ort::TypeInfo& type, std::vector<Ort::Value>& buffers) {
    if (type.GetONNXType() != ONNX_TYPE_TENSOR ||
        type.GetTensorTypeAndShapeInfo().GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
      throw std::invalid_argument("its port " + name + " is not float32");
    }
    const Shape shape = type.GetTensorTypeAndShapeInfo().GetShape();
    buffers.push_back(Ort::Value::CreateTensor<float>(allocator_, shape.data(), shape.size()));
    float* values = buffers.back().GetTensorMutableData<float>();
    std::fill_n(values, count(shape), 0.0f);
    return {name, {shape, values}};
  }

  Ort::Value view(size_t input, float* values) {
    const Shape& shape = inputs[input].tensor.shape;
    return Ort::Value::CreateTensor(allocator_.GetInfo(), values, count(shape), shape.data(),
                                    shape.size());
  }

  void run_on(Ort::Session& session, const std::vector<Ort::Value>& values) {
    session.Run(Ort::RunOptions(nullptr), input_names_.data(), values.data(), values.size(),
                output_names_.data(), results_.data(), results_.size());
  }

  const fs::path file_;
  const std::string device_;
  const int threads_;
  const bool sums_in_float_;
  Ort::Env environment_ = silent_environment();
  Ort::Session session_ = create();
  Ort::AllocatorWithDefaultOptions allocator_;
  std::vector<Ort::Value> own_, bound_, results_;
  std::vector<const char*> input_names_, output_names_;
};

std::string processor(const std::string& device, const std::string& precision) {
  return onnx_processor(installed_device(device.empty() ? "cpu" : device), precision);
}

// A context runs on the NPU or nowhere.
std::string qnn_processor(const std::string& device, const std::string& precision) {
  if (!device.empty() && device != "npu") {
    throw unavailable("the qnn target has no device '" + device + "'. It has: npu");
  }
  return processor("qnn", precision);
}

std::unique_ptr<Session> open(const fs::path& file, const StageSpec& stage,
                              const Options& options) {
  // Whatever the device, nodes can fall back to the CPU.
  return std::make_unique<OnnxSession>(file, options.device,
                                       options.threads ? options.threads : usable_cores(),
                                       stage.may_saturate && int8_saturates());
}

}  // namespace

const Runtime kOnnx{processor, open}, kQnn{qnn_processor, open};

}  // namespace ustk
