#include "session.hpp"

#include "errors.hpp"

namespace ustk {

std::unique_ptr<Session> open_session(const Manifest& manifest, const fs::path& folder,
                                      const StageSpec& stage, const Options& options) {
  static const std::map<std::string, const Runtime*> runtimes{
#ifdef USTK_ONNX
      {"onnx", &kOnnx},
      {"qnn", &kQnn},
#endif
#ifdef USTK_OPENVINO
      {"openvino", &kOpenVino},
#endif
  };
  const std::string& target = manifest.target;
  if (!runtimes.count(target)) {
    std::string built;
    for (const auto& [name, runtime] : runtimes) built += (built.empty() ? "" : ", ") + name;
    throw unavailable(folder.string() + " is for " + target + ", and this build runs " + built);
  }
  const Runtime& runtime = *runtimes.at(target);
  Options own{runtime.processor(options.device, stage.precision), options.threads};
  // Patient data gets no second copy.
  if (!manifest.holds_patient_data) own.cache_key = manifest.hashes_of(stage);
  if (manifest.precision() == "fp32" && own.device != runtime.processor(options.device, "fp16")) {
    throw unavailable("every stage is fp32, which device '" + options.device +
                      "' cannot be held to. Use " + own.device + ", or export in fp16 or int8.");
  }
  const fs::path file = folder / stage.file;
  try {
    return runtime.open(file, stage, own);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw bad_input(target + " cannot load " + file.string() + ": " + error.what());
  }
}

}  // namespace ustk
