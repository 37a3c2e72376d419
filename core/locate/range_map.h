#pragma once

#include "core/locate/map.h"
#include "core/locate/place_search.h"

namespace cairn::locate {

/// What made a map, and so how closely readings should agree with it.
enum class MapSource : uint8_t {
  /// A laser that has seen the whole floor, furniture and all.
  kSurvey,
  /// An architect, who leaves out the furniture.
  kDrawing,
  kLaserRoute,
  kSonarRoute
};

constexpr bool isRoute(MapSource source) {
  return source == MapSource::kLaserRoute || source == MapSource::kSonarRoute;
}

/// The end of a long corridor tells its doors apart, so a plan takes a laser's echoes from far. The local maps of a
/// route would grow too large.
constexpr double farthestScanM(MapSource source) { return isRoute(source) ? 15 : 30; }

/// Among the pulses that were taught along nearly the same line as a ping: how like it the likest is, how sure
/// their number makes that, and how like it they are on average. All run from 0 to 1.
struct Precedent {
  double likeness = 0;
  double sureness = 0;
  double mean_likeness = 0;
};

/// What range sensors are held against.
class RangeMap {
 public:
  /// As many candidates as a search gives.
  static constexpr size_t kCandidates = 48;

  virtual ~RangeMap() = default;

  [[nodiscard]] virtual MapSource source() const = 0;
  /// From 0 for corridors of one width, or if that is not known, to 1 where hardly two places are alike.
  [[nodiscard]] virtual double variety() const { return 0; }
  /// Its walls are too blurred to show the jambs that tell one door from the next.
  [[nodiscard]] virtual bool isSmeared() const { return false; }
  [[nodiscard]] virtual const WallGrid& gridAt(size_t node) const = 0;
  /// The likeliest poses on the whole map.
  [[nodiscard]] virtual std::vector<Candidate> propose(const Outline& outline) const = 0;
  /// For a ping in the map's frame. Unlike a map of walls, taught pulses know which slanting walls answer.
  [[nodiscard]] virtual Precedent precedentOf(size_t /*node*/, const matching::Ray& /*ping*/) const { return {}; }
};

/// The model that suits a rig on a map, which must outlive it. Null if the rig has no sensors.
std::unique_ptr<SensorModel> rangeModel(const RangeMap& map, const Rig& rig);
std::unique_ptr<SensorModel> laserModel(const RangeMap& map, const Rig& rig);
/// It also takes a laser, which it reads as a ring of sonars.
std::unique_ptr<SensorModel> sonarModel(const RangeMap& map, const Rig& rig);

}  // namespace cairn::locate
