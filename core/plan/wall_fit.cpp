#include "core/plan/wall_fit.h"

#include "core/common/random.h"
#include "core/plan/bending.h"
#include "core/plan/wall_tracker.h"

namespace cairn::plan {
namespace {

constexpr double kPinStepM = 1;
// Poses this close are taken for the same.
constexpr double kSamePlaceM = 1.5;
constexpr double kSameWayRad = 0.8;

size_t recordAfter(const RangeLog& log, double travel_m) {
  return static_cast<size_t>(std::ranges::upper_bound(log.travelM(), log.travelM().front() + travel_m) -
                             log.travelM().begin());
}

bool areAlike(const Pose& a, const Pose& b) {
  return length(a.position - b.position) < kSamePlaceM &&
         std::abs(wrapped(a.heading_rad - b.heading_rad)) < kSameWayRad;
}

/// As far off as a hand may have put it.
std::vector<Pose> guessesAround(const Pose& pose, bool heading_known) {
  Random random(1);
  std::vector<Pose> guesses(heading_known ? 5000 : 20'000);
  for (Pose& guess : guesses) {
    guess = {pose.position + Point{random.normal(0.3), random.normal(0.3)},
             pose.heading_rad + (heading_known ? random.normal(0.2) : random.uniform(-kPi, kPi))};
  }
  return guesses;
}

int supportOf(const std::vector<Sighting>& track) {
  int support = 0;
  for (const Sighting& sighting : track) support += sighting.on_walls - sighting.through_walls;
  return support;
}

/// Each search leaves out the starts that the earlier ones found, so that a second place that fits shows up.
Pose searchForStart(const RangeLog& log, const WallMap& walls, const Progress& progress) {
  constexpr size_t kSearches = 3;
  constexpr double kSearchedTravelM = 40;
  constexpr double kFloorStepM = 0.2;
  constexpr size_t kGuessesAtAPlace = 12;
  constexpr size_t kMostGuesses = 400'000;
  constexpr double kRivalShare = 0.9;
  const std::vector<Point> floor = walls.floor(kFloorStepM, std::min(kFarthestEchoM, log.rig().reach_m));
  if (floor.empty()) throw Error("the plan shows no dark walls on a light floor");
  const double searched_m = std::min(kSearchedTravelM, log.lengthM());
  Random random(1);
  std::vector<std::vector<Sighting>> tracks;
  for (size_t search = 0; search < kSearches; ++search) {
    std::vector<Pose> guesses(std::clamp(kGuessesAtAPlace * floor.size(), kMostGuesses / 10, kMostGuesses));
    for (Pose& guess : guesses) guess = {floor[random.below(floor.size())], random.uniform(-kPi, kPi)};
    for (const auto& track : tracks)
      std::erase_if(guesses, [&](const Pose& guess) { return areAlike(guess, track[0].pose); });
    if (guesses.empty()) break;
    auto track = followWalls(log, walls, 0, recordAfter(log, searched_m), guesses, progress.step(search, kSearches));
    // A few metres fit in many places.
    if (!track.empty() && track.back().record >= recordAfter(log, searched_m / 2)) tracks.push_back(std::move(track));
  }
  if (tracks.empty()) throw Error("its readings fit nowhere on the plan; check the plan's scale, or place its start");
  const auto& best = *std::ranges::max_element(tracks, {}, supportOf);
  for (const auto& rival : tracks) {
    const size_t shared = std::min(rival.size(), best.size()) - 1;
    if (!areAlike(rival[shared].pose, best[shared].pose) && supportOf(rival) > kRivalShare * supportOf(best))
      throw Error("its readings fit more than one place on the plan; place its start first");
  }
  return best.front().pose;
}

/// Leaves out the track's first place, and its last if that has a pin.
void pinAlong(const std::vector<Sighting>& track, const RangeLog& log, const Frame& frame, bool ends_at_pin,
              Anchors& anchors) {
  const auto travel_m = [&](const Sighting& sighting) { return log.travelM()[sighting.record]; };
  double pinned_m = travel_m(track.front());
  for (const Sighting& sighting : track) {
    const double left_m = travel_m(track.back()) - travel_m(sighting);
    const bool closing = &sighting == &track.back() && !ends_at_pin && travel_m(sighting) > pinned_m;
    if (!closing && (travel_m(sighting) - pinned_m < kPinStepM || left_m < kPinStepM / 2)) continue;
    anchors.setPin({sighting.record, frame.toPixel(sighting.pose.position)});
    pinned_m = travel_m(sighting);
  }
}

}  // namespace

Result<WallFit> fitToWalls(const RangeLog& log, const WallMap& walls, const Anchors& given, const Progress& progress) {
  return guarded([&] {
    if (log.lengthM() < 2 * kPinStepM) throw Error("it covers only {:.1f} m, too little to fit", log.lengthM());
    const Frame& frame = walls.frame();
    const auto start_at = [&](const Knot& knot) {
      return Start{{knot.record, frame.toPixel(knot.pose.position)}, knot.pose.heading_rad};
    };
    WallFit fit{given};
    if (given.empty()) fit.anchors.start = start_at({0, searchForStart(log, walls, progress.step(0, 2))});
    const std::vector<Fix> fixes = fixesOf(log, fit.anchors, frame);

    for (size_t i = 0; i < fixes.size(); ++i) {
      const Fix& from = fixes[i];
      const bool ends_at_pin = i + 1 < fixes.size();
      const size_t last = ends_at_pin ? fixes[i + 1].record : log.size() - 1;
      if (log.travelM()[last] - log.travelM()[from.record] < 2 * kPinStepM) continue;
      const auto guesses = guessesAround({from.place, from.heading_rad.value_or(0)}, from.heading_rad.has_value());
      auto track = followWalls(log, walls, from.record, last + 1, guesses, progress.step(1, 2));
      const bool whole = !track.empty() && track.back().record == last;
      // A person's pin is believed before the walls.
      if (whole && ends_at_pin && length(track.back().pose.position - fixes[i + 1].place) > kSamePlaceM) track.clear();
      if (!whole && !ends_at_pin) fit.lost_at = track.empty() ? from.record : track.back().record;
      if (track.empty()) continue;
      if (from.heading_rad) fit.anchors.start = start_at(track.front());
      pinAlong(track, log, frame, whole && ends_at_pin, fit.anchors);
    }
    if (fit.lost_at && fit.anchors.pins == given.pins) {
      throw Error(
          "from {:.0f} m on, its readings do not fit the plan's walls; check the plan's scale and where the run is "
          "pinned",
          log.travelM()[*fit.lost_at]);
    }
    return fit;
  });
}

}  // namespace cairn::plan
