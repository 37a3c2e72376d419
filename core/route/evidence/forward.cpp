#include <algorithm>
#include <unordered_map>

#include "core/common/statistics.h"
#include "core/route/evidence/models.h"
#include "core/route/forward/forward_match.h"

namespace cairn::route {
namespace {

/// A view's score is how far its correlation stands above those of the whole route with this picture, in their
/// standard deviations. These were chosen on the Gardens Point walks, by day and by night, and on simulated corridors.
struct ForwardWeights {
  /// Bounds on that deviation: a short route has too few unrelated views to show it.
  double least_deviation = 0.015;
  double most_deviation = 0.035;
  /// The best of the wrong views scores about this.
  double lookalike_score = 3.35;
  double log_ratio_per_m_and_score = 2;
  double most_log_ratio_per_m = 5;
  double log_likelihood_per_score = 0.7;
  double lookalike_discount = 0.5;

  /// A step aside shifts the picture as a turn does, by its ratio to this usual distance of the scene.
  double scene_m = 4;
  double shift_sigma_rad = radians(2);
  double usual_field_of_view_rad = radians(65);
};
constexpr ForwardWeights kForward;

constexpr size_t kBackgroundViews = 32;
constexpr size_t kViewsCompared = 24;
constexpr size_t kViewsProposed = 8;
constexpr size_t kViewsToEachSide = 2;

class ForwardModel final : public locate::SensorModel {
 public:
  explicit ForwardModel(const Chain& taught) : chain(&taught) {
    for (size_t node = 0; node < taught.size(); ++node) {
      const locate::ForwardView& view = taught.route().nodes[node].views.ahead;
      if (view.empty()) continue;
      nodes.push_back(node);
      thumbnails.emplace_back(view);
    }
    const auto& camera = taught.route().cameras.ahead;
    if (camera && camera->field_of_view_rad > 0) field_of_view_rad = camera->field_of_view_rad;
  }

  std::unique_ptr<locate::Evidence> see(const locate::Readings& readings) override;
  [[nodiscard]] double firstWorthM() const override { return 0.5; }
  [[nodiscard]] double mostWorthM() const override { return 1; }

  const Chain* chain;
  std::vector<size_t> nodes;
  std::vector<ForwardThumbnail> thumbnails;
  double field_of_view_rad = kForward.usual_field_of_view_rad;
};

class ForwardEvidence final : public locate::SampledEvidence {
 public:
  ForwardEvidence(const ForwardModel& model, const Views& views)
      : model_(&model), matcher_(views.ahead), offset_(views.offset) {
    const size_t count = std::min(model.nodes.size(), kBackgroundViews);
    std::vector<double> correlations;
    for (size_t i = 0; i < count; ++i) correlations.push_back(fitOf(i * model.nodes.size() / count).correlation);
    usual_ = quantile(correlations, 0.5);
    for (double& correlation : correlations) correlation = std::abs(correlation - usual_);
    deviation_ = std::clamp(1.48 * quantile(correlations, 0.5), kForward.least_deviation, kForward.most_deviation);
  }

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    const std::vector<NearView> views = viewsNear(node);
    for (size_t i = 0; i < poses.size(); ++i) {
      const Blend blend = blendAt(views, poses[i]);
      // Where the picture is unlike the taught ones, its shift means nothing.
      const double trust = std::clamp(blend.score / kForward.lookalike_score - 0.5, 0.0, 1.0);
      scores[i] += kForward.log_likelihood_per_score * blend.score -
                   trust * 2 * std::log1p(std::pow(blend.shift_miss_rad / (2 * kForward.shift_sigma_rad), 2));
    }
  }

  [[nodiscard]] locate::Likelihood judge(size_t node, const Pose& pose) const override {
    const Blend blend = blendAt(viewsNear(node), pose);
    const double score = blend.score * locate::closeness(blend.shift_miss_rad, 5 * kForward.shift_sigma_rad);
    return {std::min(kForward.log_ratio_per_m_and_score * (score - kForward.lookalike_score),
                     kForward.most_log_ratio_per_m),
            std::clamp(score / (2 * kForward.lookalike_score), 0.0, 1.0)};
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    std::vector<std::pair<double, size_t>> glances;
    glances.reserve(model_->nodes.size());
    for (const ForwardThumbnail& thumbnail : model_->thumbnails)
      glances.emplace_back(matcher_.glance(thumbnail).correlation, glances.size());
    const auto best = std::span(glances).first(std::min(glances.size(), kViewsCompared));
    std::ranges::partial_sort(glances, glances.begin() + std::ssize(best), std::greater());
    std::vector<locate::Candidate> candidates;
    for (const auto& [rough, view] : best) {
      const size_t node = model_->nodes[view];
      const Pose camera = model_->chain->pose(node).toOuter(Pose{{}, turnOf(view)});
      candidates.push_back({node, camera.toOuter(offset_.toInner(Pose())), fitOf(view).correlation});
    }
    locate::keepBest(candidates, kViewsProposed);
    return candidates;
  }

  [[nodiscard]] double elsewhereRatePerM(double lookalike_rate_per_m) const override {
    return kForward.lookalike_discount * lookalike_rate_per_m;
  }

 private:
  struct NearView {
    Pose pose;
    double score;
    double turn_rad;
  };
  /// What the views about a pose say, the nearer the more.
  struct Blend {
    double score = 0;
    double shift_miss_rad = 0;
  };

  [[nodiscard]] const ForwardFit& fitOf(size_t view) const {
    auto fit = fits_.find(view);
    if (fit == fits_.end()) {
      const locate::ForwardView& taught = model_->chain->route().nodes[model_->nodes[view]].views.ahead;
      fit = fits_.emplace(view, matcher_.compare(taught, model_->thumbnails[view])).first;
    }
    return fit->second;
  }

  /// The turn to the left that would shift the scene as far as it lies from this view.
  [[nodiscard]] double turnOf(size_t view) const {
    return model_->chain->isStraight()
               ? 0
               : std::atan(2 * fitOf(view).right_share * std::tan(model_->field_of_view_rad / 2));
  }

  [[nodiscard]] std::vector<NearView> viewsNear(size_t node) const {
    const size_t nearest = model_->chain->nearestOf(model_->nodes, node);
    std::vector<NearView> views;
    for (size_t view = nearest - std::min(nearest, kViewsToEachSide);
         view < std::min(nearest + kViewsToEachSide + 1, model_->nodes.size()); ++view) {
      views.push_back(
          {model_->chain->pose(model_->nodes[view]), (fitOf(view).correlation - usual_) / deviation_, turnOf(view)});
    }
    return views;
  }

  [[nodiscard]] Blend blendAt(std::span<const NearView> views, const Pose& pose) const {
    constexpr double kLeastSpacingM = 0.2;
    constexpr double kWidestSpacingM = 2;
    const double span_m = length(views.back().pose.position - views.front().pose.position);
    const double width_m = 0.5 * std::clamp(span_m / static_cast<double>(std::max<size_t>(views.size(), 2) - 1),
                                            kLeastSpacingM, kWidestSpacingM);
    const Pose camera = pose.toOuter(offset_);
    Blend blend;
    // Beyond the taught views there is nothing to agree with.
    double total = 0.02;
    for (const NearView& view : views) {
      const Pose from_view = view.pose.toInner(camera);
      const double weight = std::exp(-0.5 * std::pow(from_view.position.x_m / width_m, 2) -
                                     0.5 * std::pow(from_view.heading_rad / (model_->field_of_view_rad / 4), 2));
      blend.score += weight * view.score;
      blend.shift_miss_rad +=
          weight * (from_view.heading_rad + from_view.position.y_m / kForward.scene_m - view.turn_rad);
      total += weight;
    }
    return {blend.score / total, blend.shift_miss_rad / total};
  }

  const ForwardModel* model_;
  ForwardMatcher matcher_;
  Pose offset_;
  /// By view. Only those that some hypothesis comes near are ever compared.
  mutable std::unordered_map<size_t, ForwardFit> fits_;
  double usual_ = 0;
  double deviation_ = 1;
};

std::unique_ptr<locate::Evidence> ForwardModel::see(const locate::Readings& readings) {
  if (readings.views == nullptr || readings.views->ahead.empty()) return nullptr;
  return std::make_unique<ForwardEvidence>(*this, *readings.views);
}

}  // namespace

std::unique_ptr<locate::SensorModel> forwardModel(const Chain& chain) { return std::make_unique<ForwardModel>(chain); }

}  // namespace cairn::route
