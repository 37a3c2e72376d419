#include "core/route/changes.h"

#include <algorithm>

namespace cairn::route {
namespace {

constexpr double kSameThingM = 0.35;
constexpr double kSameChangeM = 1;
constexpr int kSightingsToProve = 5;
constexpr double kForgetAfterM = 1;
constexpr double kSameStretchM = 10;

}  // namespace

bool ChangeWatch::Suspect::isProven() const { return sightings >= kSightingsToProve; }

void ChangeWatch::note(std::span<const Difference> differences, size_t node, double progress_m) {
  std::erase_if(suspects_, [&](const Suspect& suspect) {
    return !suspect.isProven() && progress_m > suspect.last_m + kForgetAfterM;
  });
  for (const Difference& difference : differences) {
    const auto known = std::ranges::find_if(suspects_, [&](const Suspect& suspect) {
      return suspect.difference.kind == difference.kind &&
             std::abs(chain_->routeM(suspect.node) - chain_->routeM(node)) < kSameStretchM &&
             length(suspect.difference.place - difference.place) < kSameThingM;
    });
    if (known == suspects_.end()) {
      suspects_.push_back({difference, node, 1, progress_m, progress_m});
    } else if (known->last_m < progress_m) {
      Point& place = known->difference.place;
      place = place + (1.0 / ++known->sightings) * (difference.place - place);
      known->last_m = progress_m;
    }
  }
}

void ChangeWatch::retract(double progress_m) {
  std::erase_if(suspects_, [&](const Suspect& suspect) { return suspect.first_m >= progress_m; });
}

std::vector<Change> ChangeWatch::changes() const {
  std::vector<Change> seen;
  for (const Suspect& suspect : suspects_) {
    if (!suspect.isProven()) continue;
    const Pose pose{suspect.difference.place, chain_->pose(suspect.node).heading_rad};
    const PathPosition place = chain_->positionOf(pose, chain_->nearestNode(pose, suspect.node));
    seen.push_back({suspect.difference.kind, pose.position, place.route_m, place.side_m, suspect.sightings});
  }
  std::ranges::stable_sort(seen, std::greater(), &Change::sightings);
  std::vector<Change> changes;
  for (const Change& change : seen) {
    const auto is_same = [&](const Change& other) {
      return other.kind == change.kind && length(other.place - change.place) < kSameChangeM;
    };
    if (std::ranges::none_of(changes, is_same)) changes.push_back(change);
  }
  std::ranges::stable_sort(changes, {}, &Change::route_m);
  return changes;
}

std::string nameOf(Difference::Kind kind) {
  constexpr std::array kNames = {"appeared", "vanished", "looks different"};
  return kNames.at(static_cast<size_t>(kind));
}

Table changeTable(const std::vector<Change>& changes) {
  std::vector<Table::Row> rows;
  rows.reserve(changes.size());
  for (const Change& change : changes) {
    rows.push_back({rounded(change.route_m, 2), rounded(change.side_m, 2), nameOf(change.kind), change.sightings});
  }
  return Table::of({"route_m", "side_m", "change", "sightings"}, std::move(rows));
}

}  // namespace cairn::route
