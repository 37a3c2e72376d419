#include "core/omni/subspace/heading_check.h"

#include <algorithm>

#include "core/omni/morph/appearance.h"

namespace cairn::omni {
namespace {

constexpr size_t kComparedViews = 12;
/// Against the best view's.
constexpr double kLeastViewOdds = 0.2;
/// A route may bend by twice this between two taught views.
constexpr double kMostTurnRad = radians(22.5);
/// No taught view is like a picture that mismatches by this much, as a blank one does.
constexpr double kUnrelatedMismatch = 0.85;

}  // namespace

HeadingCheck::HeadingCheck(std::span<const View> views, const Mesh& mesh) {
  for (const View& view : views) {
    memory_.add(appearanceOf(view.panorama));
    surroundings_.push_back({view.place.position});
  }
  for (const auto& [from, to] : mesh.links) {
    const double apart_m = length(views[to].place.position - views[from].place.position);
    for (const size_t end : {from, to}) surroundings_[end].radius_m = std::max(surroundings_[end].radius_m, apart_m);
  }
  // A second view of one place is linked to the first alone.
  for (const auto& [from, to] : mesh.links) {
    if (surroundings_[to].radius_m < 1e-3) surroundings_[to].radius_m = surroundings_[from].radius_m;
  }
}

bool HeadingCheck::confirms(const cv::Mat& panorama, Point position, const std::optional<Vicinity>& vicinity) const {
  const Ring appearance = appearanceOf(panorama);
  std::vector<Match> matches = memory_.glance(appearance);
  const auto is_far = [&](const Match& match) { return !vicinity->holds(surroundings_[match.view].centre); };
  if (vicinity && !std::ranges::all_of(matches, is_far)) std::erase_if(matches, is_far);
  const size_t count = std::min(matches.size(), kComparedViews);
  std::ranges::partial_sort(matches, matches.begin() + static_cast<ptrdiff_t>(count), {}, &Match::mismatch);
  matches.resize(count);
  for (Match& match : matches) match = memory_.compare(appearance, match);
  const double least = std::ranges::min(matches, {}, &Match::mismatch).mismatch;
  if (least > kUnrelatedMismatch) return false;
  return std::ranges::any_of(matches, [&](const Match& match) {
    return likelihoodRatio(match.mismatch, least) >= kLeastViewOdds && std::abs(match.turn_rad) <= kMostTurnRad &&
           surroundings_[match.view].holds(position);
  });
}

}  // namespace cairn::omni
