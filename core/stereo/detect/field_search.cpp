#include "core/stereo/detect/field_search.h"

#include "core/stereo/detect/matcher.h"

namespace cairn::stereo {
namespace {

constexpr int kBorderCells = kBorderPx / kCellPx;
/// Inhibition that has faded to this is forgotten.
constexpr double kFaded = 0.02;

/// Pairing whole cells leaves each eye up to half a cell off.
constexpr double kCellSigmaPx = 1.6;

}  // namespace

Match Fixation::match() const {
  if (!right) return {MatchStatus::kUnpaired};
  return {MatchStatus::kAccepted, left.pixel().x - right->pixel().x, kCellSigmaPx, right->pixel().y - left.pixel().y};
}

void FieldSearch::start(const Plane& left, const Plane& right, DisparityRange range, const Settings& settings) {
  settings_ = settings;
  range_ = range;
  fields_.prepare(left.width(), left.height(), settings);
  fields_.couple(range.leastCells(), settings.coupling_share * left.width());
  present(left, right);
}

void FieldSearch::follow(const Plane& left, const Plane& right, const std::array<MapCell, 2>& shifts,
                         DisparityRange range) {
  range_ = range;
  for (const Eye eye : kEyes) fields_.shift(eye, shifts[eye]);
  fields_.couple(range.leastCells(), range.mostCells() - range.leastCells());
  present(left, right);
}

void FieldSearch::present(const Plane& left, const Plane& right) {
  for (const Eye eye : kEyes) {
    const Plane& rows = eye == kLeft ? left : right;
    saliency_[eye].resize(rows.height(), rows.width());
    for (int x = kBorderCells; x < rows.width() - kBorderCells; ++x) {
      for (int y = kBorderCells; y < rows.height() - kBorderCells; ++y) saliency_[eye](y, x) = rows(x, y);
    }
  }
  inhibited_.clear();
  stimulate();
}

void FieldSearch::stimulate() {
  for (const Eye eye : kEyes) {
    Plane& stimulus = fields_.stimulusColumns(eye);
    stimulus = saliency_[eye];
    for (const InhibitedRegion& region : inhibited_) {
      const Spot centre = toCells(region.centres[eye]);
      const double radius = region.radius_px / kCellPx;
      const auto kept = static_cast<float>(1 - region.strength);
      const int last_x = std::min(static_cast<int>(std::floor(centre.x + radius)), fields_.width() - 1);
      for (int x = std::max(static_cast<int>(std::ceil(centre.x - radius)), 0); x <= last_x; ++x) {
        const double half = std::sqrt(std::max(radius * radius - (x - centre.x) * (x - centre.x), 0.0));
        const int last_y = std::min(static_cast<int>(std::floor(centre.y + half)), fields_.height() - 1);
        float* column = stimulus.row(x);
        for (int y = std::max(static_cast<int>(std::ceil(centre.y - half)), 0); y <= last_y; ++y) column[y] *= kept;
      }
    }
    scaleToPeak(stimulus);
  }
  steps_ = 0;
  steps_held_ = 0;
}

void FieldSearch::moveOn(const InhibitedRegion& visited) {
  const double fading = std::exp(-1 / settings_.return_fixations);
  for (InhibitedRegion& region : inhibited_) region.strength *= fading;
  std::erase_if(inhibited_, [](const InhibitedRegion& region) { return region.strength < kFaded; });
  inhibited_.push_back(visited);
  for (const Eye eye : kEyes) fields_.rest(eye);
  stimulate();
}

std::optional<MapCell> FieldSearch::partnerOf(MapCell left) const {
  std::optional<MapCell> best;
  const int last_x = std::min(left.x - range_.leastCells(), fields_.width() - 1);
  for (int x = std::max(left.x - range_.mostCells(), 0); x <= last_x; ++x) {
    for (int y = std::max(left.y - 1, 0); y <= std::min(left.y + 1, fields_.height() - 1); ++y) {
      if (fields_.output(kRight, {x, y}) <= settings_.threshold) continue;
      if (!best || fields_.activity(kRight, {x, y}) > fields_.activity(kRight, *best)) best = MapCell{x, y};
    }
  }
  return best;
}

std::optional<Fixation> FieldSearch::step() {
  fields_.step();
  ++steps_;
  const MapCell leader = fields_.leader(kLeft);
  steps_held_ = fields_.output(kLeft, leader) > settings_.threshold ? steps_held_ + 1 : 0;
  const bool won = steps_held_ >= settings_.hold_steps;
  const std::optional<MapCell> partner = won ? partnerOf(leader) : std::nullopt;
  // Whatever looks for the partner a second time need not wait for the right field now.
  const bool decided = partner || (won && (settings_.attention || settings_.refine || settings_.bias > 0));
  if (!decided && steps_ < settings_.most_steps) return std::nullopt;
  return Fixation{leader, partner, won};
}

std::optional<MapCell> FieldSearch::competeAgain(MapCell left, const Plane& right) {
  Plane& stimulus = fields_.stimulusColumns(kRight);
  for (int x = 0; x < right.width(); ++x) {
    for (int y = 0; y < right.height(); ++y) stimulus(y, x) = right(x, y);
  }
  fields_.rest(kRight);
  for (int step = 0; step < settings_.most_steps; ++step) {
    fields_.step();
    if (const auto partner = partnerOf(left)) return partner;
  }
  return std::nullopt;
}

Fixation FieldSearch::settle() {
  while (true) {
    if (const auto fixation = step()) return *fixation;
  }
}

}  // namespace cairn::stereo
