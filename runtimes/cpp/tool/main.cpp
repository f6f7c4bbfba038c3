// ustk-device: `ustk verify` and `ustk bench`, where there is no Python.
#include <getopt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "ustk.h"

namespace {

using Json = nlohmann::ordered_json;

constexpr char kUsage[] = R"(Checks and times a ustk bundle on this machine. Not a medical device.

  ustk-device verify BUNDLE [--device NAME] [--threads N] [--json]
  ustk-device bench BUNDLE... [--device NAME] [--threads N] [--frames N | --duration TIME] [--json]

TIME is in seconds, or such as 5m.
Exit codes: 0 done, 1 a check failed, 2 bad input, 3 a runtime or device is missing.
)";

constexpr int kFrames = 500;

struct Request {
  const char* device = nullptr;
  int threads = 0, frames = 0;
  double seconds = 0;
  bool as_json = false;
};

// A name from a bundle must not drive the terminal.
std::string printable(std::string text) {
  for (char& letter : text) {
    if (letter != '\n' && std::iscntrl(static_cast<unsigned char>(letter))) letter = '?';
  }
  return text;
}

int complain(int code, const std::string& cause) {
  std::fprintf(stderr, "error: %s\n", printable(cause).c_str());
  return code;
}

int above_zero(const char* flag, const char* text) {
  int number = 0;
  const char* end = text + std::strlen(text);
  if (std::from_chars(text, end, number).ptr != end || number < 1) {
    std::exit(complain(USTK_BAD_INPUT, std::string(flag) + " needs a number above zero"));
  }
  return number;
}

double seconds_in(const char* text) {
  const std::map<std::string, int> units{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  char* end;
  const double number = std::strtod(text, &end);
  std::string unit;
  for (; *end; ++end) {
    if (*end != ' ') unit += std::tolower(static_cast<unsigned char>(*end));
  }
  if (!(number > 0) || !units.count(unit)) {
    std::exit(complain(USTK_BAD_INPUT, "--duration needs a time, such as 90 (seconds) or 5m"));
  }
  return number * units.at(unit);
}

// Whatever does not run on the device that was asked for.
void print_placement(const Json& result) {
  for (const Json& stage : result["stages"]) {
    const std::string file = printable(stage["file"]), device = printable(stage["device"]);
    if (stage["device"] != result["device"]) {
      std::printf("%s must be fp32, and runs on %s\n", file.c_str(), device.c_str());
    }
    std::string nodes;
    for (const Json& node : stage["on_cpu"]) nodes += (nodes.empty() ? "" : ", ") + printable(node);
    if (nodes.empty()) continue;
    std::printf("%s: fell back from %s to the CPU: %s\n", file.c_str(), device.c_str(),
                nodes.c_str());
  }
#ifdef __aarch64__
  if (result["target"] == "openvino" && result["precision"] == "int8") {
    std::puts("OpenVINO only simulates int8 on Arm. For speed, export with --target onnx.");
  }
#endif
}

void print_checks(const Json& result) {
  print_placement(result);
  for (const Json& check : result["checks"]) {
    std::printf("%-32s %10.4g <= %-10.4g %s\n", printable(check["name"]).c_str(),
                check["value"].is_null() ? NAN : check["value"].get<double>(),
                check["limit"].get<double>(), check["passed"].get<bool>() ? "pass" : "FAIL");
  }
  const Json& caveats = result["caveats"];
  for (const Json& caveat : caveats) std::printf("caveat: %s\n", printable(caveat).c_str());
  const char* verified = caveats.empty() ? "verified" : "verified with caveats";
  std::printf("%s: %s (evidence: executed)\n", printable(result["bundle"]).c_str(),
              result["passed"].get<bool>() ? verified : "FAILED");
}

void print_windows(const Json& result) {
  for (const Json& window : result["windows"]) {
    std::printf("  from %6.1f s: p50 %.2f ms, p95 %.2f ms", window["start_s"].get<double>(),
                window["p50_ms"].get<double>(), window["p95_ms"].get<double>());
    const Json& temperature = window["temperature_c"];
    if (!temperature.is_null()) std::printf(", %.0f C", temperature.get<double>());
    for (const auto& clock : window["clocks_mhz"].items()) {
      std::printf(", %s %.0f MHz", printable(clock.key()).c_str(), clock.value().get<double>());
    }
    std::puts("");
  }
  const Json& mode = result["power_mode"];
  std::printf("latency changed by %+.0f%% over %.0f s, power mode: %s\n",
              100 * result["slowdown"].get<double>(), result["duration_s"].get<double>(),
              mode.is_null() ? "unknown" : printable(mode).c_str());
}

void print_times(const Json& result) {
  const auto number = [&](const char* key) { return result[key].get<double>(); };
  std::printf("%s: %s on %s\n", printable(result["bundle"]).c_str(),
              printable(result["provider"]).c_str(), printable(result["device"]).c_str());
  std::printf("latency p50 %.2f ms, p95 %.2f ms, p99 %.2f ms, %.0f frames/s over %.0f frames\n",
              number("p50_ms"), number("p95_ms"), number("p99_ms"), number("fps"),
              number("frames"));
  std::printf("load %.0f ms, first frame %.2f ms, peak memory %.0f MB, size %.1f MB\n",
              number("load_ms"), number("first_frame_ms"), number("peak_memory_mb"),
              number("size_mb"));
  for (const Json& stage : result["stages"]) {
    std::printf("  %-28s %8.2f ms, stored in %s, ran in %s\n", printable(stage["file"]).c_str(),
                stage["ms"].get<double>(), printable(stage["precision"]).c_str(),
                printable(stage["arithmetic"]).c_str());
  }
  if (result.contains("windows")) print_windows(result);
  print_placement(result);
}

int verify(const char* folder, const Request& request) {
  ustk_bundle* bundle;
  const char* json = nullptr;
  ustk_status status = ustk_load(folder, request.device, request.threads, &bundle);
  if (status == USTK_OK) status = ustk_verify(bundle, &json);
  ustk_free(bundle);
  if (!json) return complain(status, ustk_error());
  request.as_json ? void(std::puts(json)) : print_checks(Json::parse(json));
  return status;
}

// In a process of its own, so that load time and peak memory are this bundle's alone.
int bench_one(const char* folder, const Request& request, Json& results) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) return complain(USTK_UNAVAILABLE, std::strerror(errno));
  if (child == 0) {
    const char* json;
    const auto [device, threads, frames, seconds, as_json] = request;
    const int status = seconds
                           ? ustk_bench_for(folder, device, threads, seconds, &json)
                           : ustk_bench(folder, device, threads, frames ? frames : kFrames, &json);
    if (json) dprintf(ends[1], "%s", json);
    std::exit(json ? USTK_OK : complain(status, ustk_error()));
  }
  close(ends[1]);
  std::FILE* output = fdopen(ends[0], "r");
  results.push_back(Json::parse(output, nullptr, /*allow_exceptions=*/false));
  std::fclose(output);
  int ending;
  waitpid(child, &ending, 0);
  if (WIFEXITED(ending)) return WEXITSTATUS(ending);
  return complain(USTK_CHECK_FAILED, std::string(folder) + ": " + strsignal(WTERMSIG(ending)));
}

int bench(const std::vector<const char*>& folders, const Request& request) {
  Json results = Json::array();
  for (const char* folder : folders) {
    if (const int code = bench_one(folder, request, results)) return code;
  }
  if (request.as_json) {
    std::puts(results.dump(-1, ' ', /*ensure_ascii=*/true).c_str());
  } else {
    for (const Json& result : results) print_times(result);
  }
  return USTK_OK;
}

int usage(std::FILE* stream, int code) {
  std::fputs(kUsage, stream);
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  const option options[] = {{"device", required_argument, nullptr, 'd'},
                            {"threads", required_argument, nullptr, 't'},
                            {"frames", required_argument, nullptr, 'f'},
                            {"json", no_argument, nullptr, 'j'},
                            {"duration", required_argument, nullptr, 's'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
  Request request;
  for (int flag; (flag = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    if (flag == 'd') request.device = optarg;
    if (flag == 't') request.threads = above_zero("--threads", optarg);
    if (flag == 'f') request.frames = above_zero("--frames", optarg);
    if (flag == 's') request.seconds = seconds_in(optarg);
    if (flag == 'j') request.as_json = true;
    if (flag == 'h') return usage(stdout, USTK_OK);
    if (flag == '?') return usage(stderr, USTK_BAD_INPUT);
  }
  if (request.frames && request.seconds) {
    return complain(USTK_BAD_INPUT, "give --frames or --duration, and not both");
  }
  const std::string command = optind < argc ? argv[optind++] : "";
  const std::vector<const char*> folders(argv + optind, argv + argc);
  if (command == "verify" && folders.size() == 1) return verify(folders[0], request);
  if (command == "bench" && !folders.empty()) return bench(folders, request);
  return usage(stderr, USTK_BAD_INPUT);
}
