#pragma once

#include "tests/bench/bench.h"

namespace cairn::bench {

/// How many times the usual size an input is.
enum class Size { kUsual = 1, kTenfold = 10 };

/// A folder of simulated inputs, made on first use. At the usual size it holds:
/// 1.csv to 3.csv, drives of 200 m with 16 sonars; short.csv, a drive of 40 m on the same route;
/// views/poses.csv, 200 panoramas; left/ and right/, 10 stereo pairs; plan.yaml, a map of 4 megapixels.
Path inputFolder(Size size);

/// Adds the cases NAME.x1 and NAME.x10.
void addForBothSizes(const std::string& name, const std::function<void(benchmark::State&, const Path& inputs)>& body);

}  // namespace cairn::bench
