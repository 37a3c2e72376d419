#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

// tests/fuzz/run sets both variables.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  cairn::fuzz::feed(std::getenv("CAIRN_FUZZ_TARGET"), {reinterpret_cast<const char*>(data), size},
                    std::getenv("CAIRN_FUZZ_SCRATCH"));
  return 0;
}
