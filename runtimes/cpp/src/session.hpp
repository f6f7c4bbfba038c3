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
  std::string device;          // in lower case. If empty, the target's own.
  int threads = 0;             // of the CPU. 0 is every core.
  std::string cache_key = "";  // which tells one stage's files from all others. If empty, no cache.
};

// How a stage really runs, read back from its runtime.
struct Execution {
  std::string provider;
  std::optional<int> threads;
  std::map<std::string, int> kernels;  // convolutions and matrix products, by arithmetic
  std::string float_precision;
  std::vector<std::string> on_cpu;  // the nodes that fell back to it from another processor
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

struct Runtime {
  // The device that runs such a stage, where this one was asked for. Throws if that is not here.
  std::string (*processor)(const std::string& device, const std::string& precision);
  std::unique_ptr<Session> (*open)(const fs::path& file, const StageSpec&, const Options&);
};

extern const Runtime kOnnx, kQnn, kOpenVino;

// A stage leaves the device that was asked for only if it must be fp32, and never with all others.
std::unique_ptr<Session> open_session(const Manifest& manifest, const fs::path& folder,
                                      const StageSpec& stage, const Options& options);

}  // namespace ustk
