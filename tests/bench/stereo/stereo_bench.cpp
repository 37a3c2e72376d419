#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/sim/office.h"
#include "core/sim/stereo_head.h"
#include "core/stereo/detect/detector.h"
#include "tests/bench/bench.h"
#include "tests/bench/one_thread.h"

namespace cairn::stereo {
namespace {

const PicturePair& officePair() {
  static const PicturePair kPair = [] {
    const sim::FixedPair pair = sim::renderFixedPair(sim::office(), sim::kOfficeStand, {});
    return PicturePair{pair.pictures[kLeft], pair.pictures[kRight]};
  }();
  return kPair;
}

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
  const bench::OneThread one_thread;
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
  // Each picks its own places, so the flow is checked at Cairn's.
  Detector detector;
  const std::span<const Landmark> landmarks = orThrow(detector.detect(pair));
  corners.clear();
  for (const Landmark& landmark : landmarks) corners.emplace_back(cv::Point2d(landmark.pixel.x, landmark.pixel.y));
  cv::calcOpticalFlowPyrLK(pyramids[kLeft], pyramids[kRight], corners, there, found, cv::noArray(), window, kLevels);
  size_t agreeing = 0;
  for (size_t i = 0; i < corners.size(); ++i)
    agreeing += std::abs(corners[i].x - there[i].x - landmarks[i].match.disparity_px) < 1 ? 1 : 0;
  if (3 * agreeing < 2 * corners.size()) state.SkipWithError("the disparities disagree");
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

// Like ours, it filters each channel five times and stops at the 24 signed responses of each eye, whose two signs are
// the 48 maps.
void filteredFeatures(benchmark::State& state) {
  const PicturePair& pair = officePair();
  const bench::OneThread one_thread;
  const std::array<cv::Mat, 3> bells = {cv::getGaussianKernel(7, 1, CV_32F), cv::getGaussianKernel(13, 2, CV_32F),
                                        cv::getGaussianKernel(21, 4, CV_32F)};
  const cv::Mat slope = bells[0].mul(cv::Mat(cv::Matx<float, 7, 1>(-3, -2, -1, 0, 1, 2, 3)));
  const auto filter = [](const cv::Mat& in, cv::Mat& out, const cv::Mat& along, const cv::Mat& down) {
    cv::sepFilter2D(in, out, CV_32F, along, down, {-1, -1}, 0, cv::BORDER_REPLICATE);
  };
  std::array<cv::Mat, 3> blurred;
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
      for (size_t channel = 0; channel < kChannelCount; ++channel) {
        cv::Mat* own = &responses[eye][channel * kPatternCount];
        for (size_t i = 0; i < bells.size(); ++i) filter(channels[channel], blurred[i], bells[i], bells[i]);
        cv::subtract(blurred[0], blurred[1], own[kSmallCircle]);
        cv::subtract(blurred[1], blurred[2], own[kLargeCircle]);
        filter(channels[channel], own[kVerticalEdge], slope, bells[0]);
        filter(channels[channel], own[kHorizontalEdge], bells[0], slope);
        constexpr double kDiagonal = 1 / std::numbers::sqrt2;
        cv::addWeighted(own[kVerticalEdge], kDiagonal, own[kHorizontalEdge], kDiagonal, 0, own[kRisingEdge]);
        cv::addWeighted(own[kVerticalEdge], kDiagonal, own[kHorizontalEdge], -kDiagonal, 0, own[kFallingEdge]);
      }
    }
  }
  // Cairn scales each detector in its own way, so the maps are compared by their correlation.
  FeatureMaps ours;
  ours.compute(viewOf(pair.left), Settings::paper());
  for (int response = 0; response < kResponseCount; ++response) {
    cv::Mat1f map(ours.height(), ours.width());
    for (int y = 0; y < map.rows; ++y) std::copy_n(ours.row(response, y), map.cols, map[y]);
    const cv::Mat& peers = responses[kLeft][static_cast<size_t>(response)];
    if (std::abs(map.dot(peers)) < 0.98 * cv::norm(map) * cv::norm(peers)) state.SkipWithError("the maps disagree");
  }
}

const bench::Case kFrame("stereo.frame", detecting({}), "OpenCV corners and Lucas-Kanade", cornersAndFlow);
const bench::Case kFeatureMaps("stereo.features", fusedFeatures, "cv::sepFilter2D", filteredFeatures);
const bench::Case kPaperFrame("stereo.paper", detecting(Settings::paper()));

}  // namespace
}  // namespace cairn::stereo
