// libFuzzer's entry point. HOPPER_FUZZ_TARGET names the target, and HOPPER_FUZZ_TRACE prints the
// outcome of each of its statements.
//
// Inputs reach hopper through SQL, as a user's values do. A finding is a crash, a leak, a timeout,
// undefined behaviour or an unexpected result code.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string_view>

#include "fuzz/targets.h"

namespace hopper::fuzz {
namespace {

using Target = Results (*)(std::string_view input);

Target find_target(const char* name) {
  const std::map<std::string_view, Target> targets{
      {"charts", fuzz_charts},
      {"columnstore", fuzz_columnstore},
      {"definitions", fuzz_definitions},
      {"durations", fuzz_durations},
      {"numbers", fuzz_numbers},
      {"options", fuzz_options},
      {"series", fuzz_series},
      {"sketches", fuzz_sketches},
      {"stream_storage", fuzz_stream_storage},
      {"times", fuzz_times},
  };
  if (name == nullptr || !targets.contains(name)) {
    report_finding("HOPPER_FUZZ_TARGET must be the name of a file in tests/fuzz/seeds");
  }
  return targets.at(name);
}

void run_target(std::string_view input) {
  static const Target kTarget = find_target(std::getenv("HOPPER_FUZZ_TARGET"));
  static const bool kIsTraced = std::getenv("HOPPER_FUZZ_TRACE") != nullptr;
  const Results results = kTarget(input);
  if (!kIsTraced) return;
  for (int index = 0; const Result& result : results) {
    std::cout << "statement " << ++index << ": " << result.error_or("ok") << '\n';
  }
}

}  // namespace
}  // namespace hopper::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hopper::fuzz::run_target({reinterpret_cast<const char*>(data), size});
  return 0;
}
