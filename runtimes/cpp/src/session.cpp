#include "session.hpp"

#include "errors.hpp"

namespace ustk {

std::unique_ptr<Session> open_session(const std::string& target, const fs::path& folder,
                                      const StageSpec& stage, const Options& options) {
  static const std::map<std::string, decltype(&open_onnx)> runtimes{
#ifdef USTK_ONNX
      {"onnx", open_onnx},
#endif
#ifdef USTK_OPENVINO
      {"openvino", open_openvino},
#endif
  };
  if (!runtimes.count(target)) {
    std::string built;
    for (const auto& [name, open] : runtimes) built += (built.empty() ? "" : " and ") + name;
    throw unavailable(folder.string() + " is for " + target + ", and this build runs " + built);
  }
  const fs::path file = folder / stage.file;
  try {
    return runtimes.at(target)(file, stage, options);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw bad_input(target + " cannot load " + file.string() + ": " + error.what());
  }
}

}  // namespace ustk
