#include "manifest.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "checksum.hpp"
#include "errors.hpp"
#include "sha256.hpp"

namespace ustk {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

constexpr int kColourFormat = 2, kNewestFormat = 3;
constexpr size_t kMostBytes = 4 << 20, kMostStages = 256, kMostFiles = 4096, kLongestPath = 200;
constexpr int64_t kMostRepeats = 10'000, kLongestSide = 8192;

void require(bool holds, const std::string& cause) {
  if (!holds) throw std::invalid_argument(cause);
}

bool has(const json& object, const char* key) {
  return object.contains(key) && !object[key].is_null();
}

int64_t whole(const json& number, int64_t most, const std::string& name) {
  require(number.is_number_integer() && number >= 1 && number <= most,
          name + " must be from 1 to " + std::to_string(most));
  return number;
}

void require_inside(const std::string& path) {
  const std::string enclosed = "/" + path + "/";
  bool inside = path.size() <= kLongestPath && path.find_first_of({'\\', ':', '\0'}) == path.npos;
  for (const char* part : {"//", "/./", "/../"}) inside &= enclosed.find(part) == path.npos;
  require(inside, "'" + path + "' is not a path inside the bundle");
}

std::string listed(const std::string& path, const Table& files) {
  require(files.count(path), path + " is not listed in 'files'");
  return path;
}

void read_input(const json& input, Manifest& manifest) {
  const json& shape = input.at("shape");
  require(shape.size() == 4 && shape.at(0) == 1 && (shape.at(1) == 1 || shape.at(1) == 3),
          "the input's shape must be [1, 1 or 3, height, width]");
  for (const json& side : shape) manifest.shape.push_back(whole(side, kLongestSide, "a side"));
  const std::string resize = input.value("resize", "bilinear");
  require(resize == "bilinear" || resize == "none", "the resize '" + resize + "' is unknown");
  require(input.value("dtype", "float32") == "float32", "the input must be float32");
  manifest.input = input.value("name", "frame");
  manifest.resizes = resize == "bilinear";
}

StageSpec read_stage(const json& stage) {
  StageSpec spec{
      stage.at("file"), stage.at("precision"), stage.at("inputs"), stage.at("outputs"), 1, {}};
  require(Names{"fp32", "fp16", "int8"}.count(spec.precision), "a stage's precision is unknown");
  if (stage.contains("repeat")) spec.repeat = whole(stage["repeat"], kMostRepeats, "repeat");
  if (has(stage, "skip_if")) spec.skip_if = stage["skip_if"].get<std::string>();
  const std::string checked = stage.value("checked", "");
  spec.may_saturate =
      spec.precision == "int8" && checked.find("no int8 sum can saturate") == checked.npos;
  return spec;
}

std::vector<Expected> read_expected(const json& tensors, const Manifest& manifest) {
  std::vector<Expected> all;
  for (const auto& name : manifest.results) {
    if (!tensors.contains(name)) continue;
    const json& each = tensors[name];
    const size_t stride = each.contains("stride") ? whole(each["stride"], INT32_MAX, "stride") : 1;
    all.push_back({name, listed(each.at("file"), manifest.files), each.at("tolerance"), stride});
  }
  require(all.size() == tensors.size(), "a golden tensor is no probe, output or input");
  return all;
}

Golden read_golden(const json& stored, const Manifest& manifest) {
  Golden golden{listed(stored.at("frames"), manifest.files), {}, {}};
  if (has(stored, "unskipped")) golden.unskipped = read_expected(stored["unskipped"], manifest);
  golden.shipped = read_expected(stored.at("shipped"), manifest);
  require(!golden.shipped.empty(), "it has golden frames but no answers to them");
  return golden;
}

// A stage that may be skipped supplies only those that the same flag would skip.
void require_written_before_read(const Manifest& manifest, const Names& outputs) {
  Names always{manifest.input};
  std::map<std::string, Names> unless;
  for (const auto& stage : manifest.stages) {
    const auto& flag = stage.skip_if;
    Names& written = flag ? unless[*flag] : always;
    const auto require_written = [&](const std::string& name, const Names& also) {
      require(always.count(name) || also.count(name),
              stage.file + " reads '" + name + "', which no earlier stage writes");
    };
    if (flag) require_written(*flag, always);
    for (const auto& [port, name] : stage.inputs) require_written(name, written);
    for (const auto& [port, name] : stage.outputs) {
      written.insert(name);
      if (name != flag) unless.erase(name);
    }
  }
  for (const auto& name : outputs) {
    require(always.count(name), "no stage always writes the output '" + name + "'");
  }
}

// Unknown keys are passed over: one that changes how a bundle is run comes with a new format.
Manifest read(const json& document) {
  Manifest manifest;
  manifest.model = document.at("model");
  manifest.task = document.at("task");
  manifest.target = document.at("target");
  const json recipe = document.value("recipe", json::object());
  if (has(recipe, "anatomy")) manifest.anatomy = recipe["anatomy"];
  if (manifest.task == "multiclass") manifest.classes = recipe.at("classes");
  const std::string notice = document.value("notice", "");
  manifest.holds_patient_data = notice.find("treat it as patient data") != notice.npos;
  manifest.files = document.at("files");
  require(manifest.files.size() <= kMostFiles, "it lists too many files");
  for (const auto& [path, hash] : manifest.files) require_inside(path);
  read_input(document.at("input"), manifest);
  require(manifest.shape[1] == 1 || document["format"] >= kColourFormat,
          "an input of three channels needs format 2");
  const json& parity = document.at("parity");
  manifest.gated_on_phantoms = has(parity, "data") && parity["data"] == "phantoms";
  manifest.gate_was_simulated = parity.at("evidence") == "simulated";
  whole(document.at("stages").size(), kMostStages, "the number of stages");
  for (const json& stage : document["stages"]) manifest.stages.push_back(read_stage(stage));
  Names seen;
  for (const char* key : {"probes", "outputs"}) {
    for (const auto& name : document.value(key, std::vector<std::string>())) {
      if (seen.insert(name).second) manifest.results.push_back(name);
    }
  }
  if (!seen.count(manifest.input)) manifest.results.push_back(manifest.input);
  if (has(document, "golden")) manifest.golden = read_golden(document["golden"], manifest);
  require_written_before_read(manifest, document.at("outputs"));
  for (const auto& stage : manifest.stages) {
    // A Core ML stage is a folder. Its bundle is refused later, for its target.
    if (manifest.target != "coreml") listed(stage.file, manifest.files);
  }
  return manifest;
}

std::ifstream opened(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw bad_input(path.string() + " cannot be read");
  return file;
}

Manifest passed_manifest(const fs::path& folder) {
  const std::string path = folder / kManifest;
  if (!fs::is_regular_file(path)) {
    throw bad_input(folder.string() + " is not a bundle: it has no " + kManifest);
  }
  if (fs::file_size(path) > kMostBytes)
    throw bad_input(path + " is larger than the limit of 4 MiB");
  std::ifstream file = opened(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  try {
    const json document = json::parse(text);
    const json& format = document.at("format");
    if (!format.is_number_integer() || format < 1 || format > kNewestFormat) {
      throw bad_input(path + " is not of format 1, 2 or 3. A newer format needs a newer ustk.");
    }
    const std::string sum = checksum(document);
    Manifest manifest = read(document);
    if (has(document, "checksum") && document["checksum"] != sum) {
      throw check_failed(path + " has changed since export: its checksum does not match");
    }
    if (!document.at("parity").at("passed").get<bool>()) {
      throw check_failed(folder.string() + " did not pass its parity gate, so it cannot be loaded");
    }
    manifest.text = text;
    return manifest;
  } catch (const json::exception& error) {
    throw bad_input(path + " is not a valid manifest: " + error.what());
  } catch (const std::invalid_argument& error) {
    throw bad_input(path + " is not a valid manifest: " + error.what());
  }
}

}  // namespace

std::string Manifest::precision() const {
  for (const char* lowest : {"int8", "fp16"}) {
    for (const auto& stage : stages) {
      if (stage.precision == lowest) return lowest;
    }
  }
  return "fp32";
}

std::string Manifest::fingerprint() const {
  std::string hashes;
  for (const auto& [path, hash] : files) {
    if (path.rfind("golden/", 0) != 0) hashes += hash;
  }
  return sha256(hashes).substr(0, 12);
}

std::string Manifest::hashes_of(const StageSpec& stage) const {
  std::string hashes;
  for (const auto& [path, hash] : files) {
    if (fs::path(path).stem() == fs::path(stage.file).stem()) hashes += hash;
  }
  return hashes;
}

Manifest checked_manifest(const fs::path& folder) {
  Manifest manifest = passed_manifest(folder);
  for (const auto& [name, hash] : manifest.files) {
    const std::string path = folder / name;
    if (!fs::is_regular_file(path)) {
      throw check_failed(path + " is listed in manifest.json but missing. Copy the whole bundle.");
    }
    if (std::ifstream file = opened(path); sha256(file) != hash) {
      throw check_failed(path + " has changed since export: its hash is not in manifest.json");
    }
  }
  return manifest;
}

}  // namespace ustk
