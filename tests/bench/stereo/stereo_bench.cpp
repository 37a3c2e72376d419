#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/sim/office.h"
#include "core/sim/stereo_head.h"
#include "core/stereo/detect/detector.h"
#include "tests/bench/bench.h"

namespace cairn::stereo {
namespace {

const PicturePair& officePair() {
  static const PicturePair kPair = [] {
    const sim::FixedPair pair = sim::renderFixedPair(sim::office(), sim::kOfficeStand, {});
    return PicturePair{pair.pictures[kLeft], pair.pictures[kRight]};
  }();
  return kPair;
}

/// Ours runs on one thread, so OpenCV must too.
struct OneThread {
  int before = cv::getNumThreads();
  OneThread() { cv::setNumThreads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { cv::setNumThreads(before); }
};

bench::Body detecting(const Settings& settings) {
  return [=](benchmark::State& state) {
    const PicturePair& pair = officePair();
    Detector detector(settings);
    for ([[maybe_unused]] auto _ : state) {
      if (std::ssize(orThrow(detector.detect(pair))) != settings.count) state.SkipWithError("too few landmarks");
    }
  };
}

// Each pyramid is built once and used in both directions, and every buffer is kept.
void cornersAndFlow(benchmark::State& state) {
  const PicturePair& pair = officePair();
  const OneThread one_thread;
  const cv::Size window(11, 11);
  constexpr int kLevels = 5;
  std::array<cv::Mat, 2> greys;
  std::array<std::vector<cv::Mat>, 2> pyramids;
  std::vector<cv::Point2f> corners;
  std::vector<cv::Point2f> there;
  std::vector<cv::Point2f> back;
  std::vector<uchar> found;
  for ([[maybe_unused]] auto _ : state) {
    for (const Eye eye : kEyes) {
      cv::cvtColor(eye == kLeft ? pair.left : pair.right, greys[eye], cv::COLOR_RGB2GRAY);
      cv::buildOpticalFlowPyramid(greys[eye], pyramids[eye], window, kLevels);
    }
    cv::goodFeaturesToTrack(greys[kLeft], corners, 40, 0.01, spacingPx(pair.left.cols, pair.left.rows, {}));
    cv::calcOpticalFlowPyrLK(pyramids[kLeft], pyramids[kRight], corners, there, found, cv::noArray(), window, kLevels);
    cv::calcOpticalFlowPyrLK(pyramids[kRight], pyramids[kLeft], there, back, found, cv::noArray(), window, kLevels);
    benchmark::DoNotOptimize(back.data());
  }
}

void fusedFeatures(benchmark::State& state) {
  const PicturePair& pair = officePair();
  const Settings settings = Settings::paper();
  std::array<FeatureMaps, 2> maps;
  for ([[maybe_unused]] auto _ : state) {
    maps[kLeft].compute(viewOf(pair.left), settings);
    maps[kRight].compute(viewOf(pair.right), settings);
    benchmark::ClobberMemory();
  }
}

std::array<cv::Mat, kPatternCount> detectorKernels() {
  const auto round = [](int radius, double sigma, int padding) {
    const cv::Mat taps = cv::getGaussianKernel(2 * radius + 1, sigma, CV_32F);
    cv::Mat padded;
    cv::copyMakeBorder(taps * taps.t(), padded, padding, padding, padding, padding, cv::BORDER_CONSTANT);
    return padded;
  };
  const cv::Mat along = round(3, 1, 0).mul(cv::repeat(cv::Mat(cv::Matx<float, 1, 7>(-3, -2, -1, 0, 1, 2, 3)), 7, 1));
  const cv::Mat down = along.t();
  return {round(3, 1, 3) - round(6, 2, 0),      round(6, 2, 4) - round(10, 4, 0),    along, down,
          (along + down) / std::numbers::sqrt2, (along - down) / std::numbers::sqrt2};
}

// Like ours, it stops at the 24 signed responses of each eye, whose two signs are the 48 maps.
void filteredFeatures(benchmark::State& state) {
  const PicturePair& pair = officePair();
  const OneThread one_thread;
  const std::array<cv::Mat, kPatternCount> kernels = detectorKernels();
  cv::Mat shrunk;
  cv::Mat levels;
  std::array<cv::Mat, kChannelCount> channels;
  std::array<std::array<cv::Mat, kResponseCount>, 2> responses;
  for ([[maybe_unused]] auto _ : state) {
    for (const Eye eye : kEyes) {
      cv::resize(eye == kLeft ? pair.left : pair.right, shrunk, {}, 0.25, 0.25, cv::INTER_AREA);
      shrunk.convertTo(levels, CV_32F, 1, 10);
      cv::split(levels, channels.data());
      cv::transform(levels, channels[kBrightness], cv::Matx13f::ones());
      for (const Channel colour : {kRed, kGreen, kBlue})
        cv::divide(channels[colour], channels[kBrightness], channels[colour], 2);
      channels[kBrightness] /= 2 * (cv::mean(channels[kBrightness])[0] - 30);
      for (size_t i = 0; i < kResponseCount; ++i) {
        cv::filter2D(channels[i / kPatternCount], responses[eye][i], CV_32F, kernels[i % kPatternCount], {-1, -1}, 0,
                     cv::BORDER_REPLICATE);
      }
    }
  }
}

const bench::Case kFrame("stereo.frame", detecting({}), "OpenCV corners and Lucas-Kanade", cornersAndFlow);
const bench::Case kFeatureMaps("stereo.features", fusedFeatures, "cv::filter2D", filteredFeatures);
const bench::Case kPaperFrame("stereo.paper", detecting(Settings::paper()));

}  // namespace
}  // namespace cairn::stereo
