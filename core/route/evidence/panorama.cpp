#include <algorithm>
#include <numeric>

#include "core/route/evidence/models.h"
#include "core/route/evidence/skyline_match.h"

namespace cairn::route {
namespace {

constexpr size_t kThumbColumns = 60;
constexpr size_t kThumbRows = 8;
constexpr size_t kThumbSize = kThumbColumns * kThumbRows;
constexpr size_t kViewsToRefine = 12;
// A person beside the camera may hide the rest.
constexpr size_t kSectorsJudged = Skyline::kSectors * 3 / 4;
constexpr double kScorePerSector = 2;
constexpr double kLookalikeLikeness = 0.55;
constexpr double kPanoramaLogRatioPerM = 50;

using Thumb = std::vector<int8_t>;

Thumb thumbOf(const Skyline& skyline) {
  constexpr size_t kWide = Skyline::kColumns / kThumbColumns;
  constexpr size_t kHigh = Skyline::kRows / kThumbRows;
  std::vector<int> sums(kThumbSize);
  for (size_t i = 0; i < skyline.contrast.size(); ++i) {
    sums[i / Skyline::kRows / kWide * kThumbRows + i % Skyline::kRows / kHigh] += skyline.contrast[i];
  }
  Thumb thumb;
  for (const int sum : sums) thumb.push_back(static_cast<int8_t>(sum / static_cast<int>(kWide * kHigh)));
  return thumb;
}

class PanoramaModel final : public locate::SensorModel {
 public:
  explicit PanoramaModel(const Chain& taught) : chain(&taught) {
    for (size_t i = 0; i < taught.size(); ++i) {
      if (skylineAt(i).empty()) continue;
      nodes.push_back(i);
      thumbs.push_back(thumbOf(skylineAt(i)));
    }
  }

  std::unique_ptr<locate::Evidence> see(const locate::Readings& readings) override;
  [[nodiscard]] const Skyline& skylineAt(size_t node) const { return chain->route().nodes[node].views.skyline; }

  const Chain* chain;
  std::vector<size_t> nodes;
  std::vector<Thumb> thumbs;
};

class PanoramaEvidence final : public locate::SampledEvidence {
 public:
  PanoramaEvidence(const PanoramaModel& model, const Views& views)
      : model_(&model), match_(views.skyline), offset_(views.offset), thumb_twice_(thumbOf(views.skyline)) {
    thumb_twice_.resize(2 * kThumbSize);
    std::copy_n(thumb_twice_.begin(), kThumbSize, thumb_twice_.begin() + kThumbSize);
  }

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    const size_t view = viewNear(node);
    for (size_t i = 0; i < poses.size(); ++i) scores[i] += kScorePerSector * total(view, poses[i].toOuter(offset_));
  }

  [[nodiscard]] locate::Likelihood judge(size_t node, const Pose& pose) const override {
    auto sectors = likenesses(viewNear(node), pose.toOuter(offset_));
    std::ranges::sort(sectors, std::greater());
    const double agreement = std::accumulate(sectors.begin(), sectors.begin() + kSectorsJudged, 0.0) / kSectorsJudged;
    return {kPanoramaLogRatioPerM * (agreement - kLookalikeLikeness), agreement};
  }

  [[nodiscard]] std::vector<locate::Difference> differences(size_t node, const Pose& pose) const override {
    const size_t view = viewNear(node);
    const auto sectors = likenesses(view, pose.toOuter(offset_));
    std::vector<locate::Difference> found;
    for (size_t sector = 0; sector < sectors.size(); ++sector) {
      // One sector alone differs at every edge that hides another.
      const double nearness_per_m = model_->skylineAt(view).nearness_per_m[sector];
      if (std::max(sectors[sector], sectors[(sector + 1) % sectors.size()]) > 0.15 || nearness_per_m < 0.3) continue;
      found.push_back({model_->chain->pose(view).toOuter((1 / nearness_per_m) * sectorDirection(sector)),
                       locate::Difference::Kind::kLooksDifferent});
    }
    return found;
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    std::vector<locate::Candidate> candidates;
    for (size_t i = 0; i < model_->nodes.size(); ++i)
      candidates.push_back(bestTurn(model_->nodes[i], model_->thumbs[i]));
    std::ranges::stable_sort(candidates, std::greater(), &locate::Candidate::merit);
    candidates.resize(std::min(candidates.size(), kViewsToRefine));
    for (locate::Candidate& candidate : candidates) refine(candidate);
    return candidates;
  }

 private:
  [[nodiscard]] size_t viewNear(size_t node) const {
    return model_->nodes[model_->chain->nearestOf(model_->nodes, node)];
  }

  [[nodiscard]] std::array<double, Skyline::kSectors> likenesses(size_t view, const Pose& camera) const {
    const Skyline& taught = model_->skylineAt(view);
    const Pose offset = model_->chain->pose(view).toInner(camera);
    std::array<double, Skyline::kSectors> sectors{};
    for (size_t i = 0; i < sectors.size(); ++i)
      sectors[i] = match_.likeness(taught, i, taught.nearness_per_m[i], offset);
    return sectors;
  }

  [[nodiscard]] double total(size_t view, const Pose& camera) const {
    double sum = 0;
    for (const double likeness : likenesses(view, camera)) sum += std::max(likeness, 0.0) * likeness;
    return sum;
  }

  [[nodiscard]] locate::Candidate bestTurn(size_t node, const Thumb& taught) const {
    int best = std::numeric_limits<int>::min();
    double turn_rad = 0;
    for (size_t shift = 0; shift < kThumbColumns; ++shift) {
      const int product = productOf(taught.data(), &thumb_twice_[shift * kThumbRows], kThumbSize);
      if (product <= best) continue;
      best = product;
      turn_rad = -2 * kPi * static_cast<double>(shift) / kThumbColumns;
    }
    return {node, model_->chain->pose(node).toOuter(Pose{{}, turn_rad}),
            best / std::sqrt(productOf(taught.data(), taught.data(), kThumbSize) + 1.0)};
  }

  void refine(locate::Candidate& candidate) const {
    const Pose middle = candidate.pose;
    candidate.merit = -1;
    for (const double along_m : {-0.15, 0.0, 0.15}) {
      for (const double side_m : {-0.45, -0.3, -0.15, 0.0, 0.15, 0.3, 0.45}) {
        for (const double turn_deg : {-6, -3, 0, 3, 6}) {
          const Pose camera = middle.toOuter(Pose{{along_m, side_m}, radians(turn_deg)});
          const double merit = total(candidate.node, camera);
          if (merit > candidate.merit) candidate = {candidate.node, camera.toOuter(offset_.toInner(Pose())), merit};
        }
      }
    }
  }

  const PanoramaModel* model_;
  SkylineMatch match_;
  Pose offset_;
  Thumb thumb_twice_;
};

std::unique_ptr<locate::Evidence> PanoramaModel::see(const locate::Readings& readings) {
  if (readings.views == nullptr || readings.views->skyline.empty()) return nullptr;
  // A dark or covered camera says nothing.
  const std::vector<int8_t>& contrast = readings.views->skyline.contrast;
  const double energy = productOf(contrast.data(), contrast.data(), contrast.size());
  if (std::sqrt(energy / static_cast<double>(contrast.size())) < 0.2 * Skyline::kUsualContrast) return nullptr;
  return std::make_unique<PanoramaEvidence>(*this, *readings.views);
}

}  // namespace

std::unique_ptr<locate::SensorModel> panoramaModel(const Chain& chain) {
  return std::make_unique<PanoramaModel>(chain);
}

}  // namespace cairn::route
