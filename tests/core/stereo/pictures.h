#pragma once

#include <hwy/targets.h>

#include <opencv2/imgproc.hpp>

#include "core/sim/office.h"
#include "core/sim/stereo_head.h"
#include "core/stereo/detect/gaussian.h"
#include "core/stereo/eyes.h"

namespace cairn::stereo {

/// Coloured blotches of several sizes.
inline cv::Mat blotches(cv::Size size, uint64_t seed) {
  cv::RNG random(seed);
  cv::Mat sum(size, CV_32FC3, cv::Scalar::all(128));
  for (const double sigma : {1.2, 4.0}) {
    cv::Mat noise(size, CV_32FC3);
    random.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(120 * sigma));
    cv::GaussianBlur(noise, noise, {}, sigma);
    sum += noise;
  }
  sum.convertTo(sum, CV_8U);
  return sum;
}

/// What is at (x, y) in the result was at (x + left_px, y + up_px).
inline cv::Mat moved(const cv::Mat& picture, double left_px, double up_px = 0) {
  cv::Mat result;
  cv::warpAffine(picture, result, cv::Matx23d(1, 0, -left_px, 0, 1, -up_px), picture.size(), cv::INTER_LANCZOS4,
                 cv::BORDER_REFLECT);
  return result;
}

inline const sim::FixedPair& officeTruth() {
  static const sim::FixedPair kPair =
      sim::renderFixedPair(sim::office(), sim::kOfficeStand, sim::StereoHeadSpec().scaled(0.5));
  return kPair;
}

inline PicturePair officePictures() { return {officeTruth().pictures[kLeft], officeTruth().pictures[kRight]}; }

/// At half size, looking at the office.
inline sim::StereoHead smallHead() {
  static const sim::StereoHead kHead(sim::office(), sim::kOfficeStand, sim::StereoHeadSpec().scaled(0.5));
  return kHead;
}

/// Runs `check` once for each instruction set that this processor has.
template <class Check>
void forEachInstructionSet(const Check& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace cairn::stereo
