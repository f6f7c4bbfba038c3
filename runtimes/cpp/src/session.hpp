// What every runtime offers.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "manifest.hpp"
#include "tensor.hpp"

namespace ustk {

struct Options {
  std::string device = "cpu";
  int threads = 0;  // of the CPU. 0 is every core.
};

// How a stage really runs, read back from its runtime.
struct Execution {
  std::string provider;
  std::optional<int> threads;
  std::map<std::string, int> kernels;  // convolutions and matrix products, by arithmetic
  std::string float_precision;
};

struct Port {
  std::string name;
  Tensor tensor;
};

// One stage's file, loaded on one device. Each port has a buffer, which the session owns.
class Session {
 public:
  virtual ~Session() = default;
  // Reads values for each of `inputs`, wherever they are, and writes `outputs`.
  virtual void run(const std::vector<float*>& values) = 0;
  virtual std::string device() const = 0;
  virtual Execution describe() = 0;

  std::vector<Port> inputs, outputs;
};

std::unique_ptr<Session> open_onnx(const fs::path& file, const StageSpec&, const Options&);
std::unique_ptr<Session> open_openvino(const fs::path& file, const StageSpec&, const Options&);

// It never falls back to another runtime or device.
std::unique_ptr<Session> open_session(const std::string& target, const fs::path& folder,
                                      const StageSpec& stage, const Options& options);

}  // namespace ustk
