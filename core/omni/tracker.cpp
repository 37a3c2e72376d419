#include "core/omni/tracker.h"

#include <opencv2/core.hpp>

#include "core/locate/steps.h"

namespace cairn::omni {
namespace {

constexpr double kSeenHeadingRad = radians(3);
/// The chi-square of three dimensions that chance exceeds once in a thousand times.
constexpr double kGate = 16.3;
/// A model only says located once it has ruled out its other places, so one panorama makes a fix or ends it.
constexpr double kLogRatioOfAgreeing = 8;
constexpr double kLogRatioOfContradicting = -12;
/// Errors of views from nearly one place are alike, so the pose is never much surer than a single view.
constexpr double kLeastShareOfSigma = 0.6;
constexpr double kLongestBlindTravelM = 2;

const locate::Map kOpenGround;

class ModelEvidence final : public locate::Evidence {
 public:
  ModelEvidence(Model model, const cv::Mat& panorama, Estimate anywhere)
      : model_(std::move(model)), panorama_(panorama.clone()), anywhere_(std::move(anywhere)) {}

  locate::Likelihood absorb(size_t /*node*/, locate::PoseGaussian& pose) const override {
    if (correct(pose, anywhere_)) return {kLogRatioOfAgreeing};
    // Where places look alike, odometry tells which is meant.
    const Vicinity near{pose.mean.position, 4 * pose.sigmaM() + 0.2};
    if (correct(pose, orThrow(model_.locatePanorama(panorama_, near))))
      return {anywhere_.is_located ? kLogRatioOfAgreeing : 0};
    return {anywhere_.is_located ? kLogRatioOfContradicting : 0, 0};
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    if (!anywhere_.is_located) return {};
    return {{.pose = anywhere_.pose, .spread = {0.15, 0.15, seesHeading() ? 2 * kSeenHeadingRad : 1}}};
  }

 private:
  /// The paper's methods do not, and the heading then follows from the positions alone.
  [[nodiscard]] bool seesHeading() const { return model_.settings().method == Method::kMorph; }

  /// False if the estimate is too far from the pose to be believed.
  bool correct(locate::PoseGaussian& pose, const Estimate& seen) const {
    if (!seen.is_located) return false;
    const double sigma_m = seen.sigma_m / std::numbers::sqrt2 + 1e-4;
    const locate::Spread noise{sigma_m, sigma_m, seesHeading() ? kSeenHeadingRad : 30};
    const cv::Matx33d inverse = (pose.covariance + noise.covariance()).inv();
    const cv::Vec3d surprise = pose.offsetOf(seen.pose);
    if (surprise.dot(inverse * surprise) > kGate) return false;
    pose = {pose.at(pose.covariance * (inverse * surprise)),
            pose.covariance - pose.covariance * inverse * pose.covariance};
    return true;
  }

  Model model_;
  cv::Mat panorama_;
  Estimate anywhere_;
};

}  // namespace

Tracker::Tracker(Model model) : model_(std::move(model)), belief_(kOpenGround, {}) {}

Result<Estimate> Tracker::step(const cv::Mat& panorama, const Pose& odometry) {
  return guarded([&] {
    locate::Observation observation{.odometry = odometry, .suggested_odometry = odometry};
    if (last_) {
      observation.record = last_->record + 1;
      observation.progress_m = last_->progress_m + locate::progressOf(last_->odometry.toInner(odometry));
    }
    Estimate estimate;
    if (!panorama.empty()) {
      estimate = orThrow(model_.locatePanorama(panorama));
      observation.evidence[locate::kPanorama] = std::make_unique<ModelEvidence>(model_, panorama, estimate);
      observation.worth_m[locate::kPanorama] = 1;
    }
    last_ = std::make_shared<const locate::Observation>(std::move(observation));
    belief_.advance(last_);
    if (belief_.modes().empty()) return estimate;
    const locate::Hypothesis& leader = belief_.modes().front().hypothesis;
    if (estimate.is_located) seen_sigma_m_ = estimate.sigma_m;
    if (!panorama.empty() && leader.likelihoods()[locate::kPanorama].agreement > 0) seen_at_m_ = last_->progress_m;
    estimate.pose = leader.pose();
    estimate.sigma_m = std::max(leader.gaussian().sigmaM(), kLeastShareOfSigma * seen_sigma_m_);
    estimate.is_located =
        belief_.status() == locate::Status::kLocated && last_->progress_m < seen_at_m_ + kLongestBlindTravelM;
    return estimate;
  });
}

}  // namespace cairn::omni
