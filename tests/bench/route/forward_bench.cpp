#include <opencv2/imgproc.hpp>

#include "core/route/forward/forward_view.h"
#include "core/route/locator.h"
#include "core/route/teach.h"
#include "tests/bench/bench.h"
#include "tests/bench/one_thread.h"

namespace cairn::route {
namespace {

cv::Mat blotches(uint64_t seed) {
  cv::Mat1b small(30, 40);
  cv::RNG(seed).fill(small, cv::RNG::UNIFORM, 0, 256);
  cv::Mat picture;
  cv::resize(small, picture, {640, 480}, 0, 0, cv::INTER_CUBIC);
  return picture;
}

/// From a picture of 640 x 480 to the answer, against 2,000 taught ones. None is like it, so the search never ends.
void locateByTheCameraAhead(benchmark::State& state) {
  constexpr size_t kTaughtViews = 2000;
  constexpr double kSpacingM = 0.5;
  const bench::OneThread one_thread;
  Drive taught;
  for (size_t i = 0; i < kTaughtViews; ++i) {
    taught.log.append({}, kSpacingM * static_cast<double>(i));
    taught.views[i].ahead = forwardViewOf(blotches(i + 1));
  }
  Locator locator(Atlas::of(std::make_shared<const Route>(orThrow(teach(taught, {}))), true), {});
  std::vector<cv::Mat> pictures;
  while (pictures.size() < 50) pictures.push_back(blotches(2 * kTaughtViews + pictures.size()));
  RangeLog log;
  while (state.KeepRunning()) {
    log.append({}, kSpacingM * static_cast<double>(log.size()));
    const Views views{.ahead = forwardViewOf(pictures[log.size() % pictures.size()])};
    benchmark::DoNotOptimize(locator.takeNext(log, &views).status);
  }
}

const bench::Case kForwardFrameCase("route.ahead", locateByTheCameraAhead);

}  // namespace
}  // namespace cairn::route
