#include "core/navigate/repeat/repeater.h"

#include <algorithm>

#include "core/locate/steps.h"

namespace cairn::route {
namespace {

// Of the drive before the repeat began, this much is used to locate the robot.
constexpr double kLookBackM = 6;
// A long stand tells no more than its last records do.
constexpr size_t kLastStandingRecords = 100;
constexpr double kStandingM = 2e-4;
// So that each call returns soon. The robot stands until all is read.
constexpr double kMostTravelPerCallM = 0.5;
constexpr size_t kMostRecordsPerCall = 300;
constexpr double kLookAroundS = 2;
constexpr double kCreepMPerS = 0.15;
constexpr double kFarthestBlindM = 1;

// An offset from the path dies away over a few times this length, without overshooting.
constexpr double kSettlingM = 0.35;
constexpr double kSteepestReturnRad = radians(30);
constexpr double kSpinFromRad = radians(35);
constexpr double kSpinUntilRad = radians(3);
constexpr double kEasingMPerS2 = 0.15;
constexpr double kSlowestMPerS = 0.03;
constexpr double kArrivedM = 0.004;

/// The turn that would point the robot back at the path, from its offset in the path's frame.
double headingError(const Pose& offset) {
  const double wanted_rad =
      std::clamp(-offset.position.y_m / (2 * kSettlingM), -kSteepestReturnRad, kSteepestReturnRad);
  return wrapped(wanted_rad - offset.heading_rad);
}

Steering spin(double error_rad, const Velocity& limit) {
  return {{0, std::clamp(2 * error_rad, -limit.turn_rad_per_s, limit.turn_rad_per_s)}};
}

/// Slows down rather than leave the curve.
Velocity onCurve(double speed_m_per_s, double curvature_rad_per_m, const Velocity& limit) {
  const double speed =
      std::min({speed_m_per_s, limit.forward_m_per_s, limit.turn_rad_per_s / (std::abs(curvature_rad_per_m) + 1e-9)});
  return {speed, speed * curvature_rad_per_m};
}

}  // namespace

Mark goalOn(const Route& route, const std::optional<std::string>& mark) {
  if (!mark) return {"the end of the route", route.lengthM()};
  const Result<Mark> named = route.markNamed(*mark);
  return !named && *mark == kStartGoal ? Mark{"the start of the route", 0} : orThrow(named);
}

Repeater::Repeater(AtlasPointer atlas, const Settings& settings, const std::optional<std::string>& mark, Eyes eyes,
                   Listener listener)
    : atlas_(std::move(atlas)),
      settings_(orThrow(Settings::schema().validated(settings))),
      goal_(goalOn(atlas_->route(), mark)),
      eyes_(std::move(eyes)),
      listener_(std::move(listener)) {
  if (atlas_->chain().isStraight()) throw Error("this route was taught without headings, so it cannot be driven");
}

Steering Repeater::end(Outcome outcome, std::string why) {
  outcome_ = outcome;
  ending_ = std::move(why);
  return {.ending = ending_, .gave_up = outcome != Outcome::kArrived};
}

bool Repeater::catchUp(const Situation& situation) {
  const RangeLog& log = situation.log;
  const Column<double>& travel_m = log.travelM();
  Locator& locator = locator_.value();
  const double until_m = travel_m[std::min(locator.recordsTaken(), log.size() - 1)] + kMostTravelPerCallM;
  size_t taken = 0;
  for (size_t record = locator.recordsTaken(); record < log.size(); ++record) {
    const bool is_old = record + kLastStandingRecords < first_log_.size();
    if (is_old && taken > 0 &&
        locate::progressOf(log.pose(locator.recordsTaken() - 1).toInner(log.pose(record))) < kStandingM)
      continue;
    locator.skipTo(record);
    if (travel_m[record] > until_m || ++taken > kMostRecordsPerCall) return false;
    const std::optional<Views> views = eyes_ && record + 1 == log.size() ? eyes_(log.pose(record)) : std::nullopt;
    const Fix& fix = locator.takeNext(log, views ? &*views : nullptr);
    if (listener_) listener_(fix);
    if (legs_ && !fix.isLocated()) break;
  }
  return true;
}

Steering Repeater::steer(const Situation& situation) {
  if (outcome_ != Outcome::kUnderWay) return end(outcome_, ending_);
  const RangeLog& log = situation.log;
  if (!locator_) {
    locator_.emplace(atlas_, log.rig(), settings_);
    locator_->skipTo(nearestIndex(log.travelM(), log.travelM().back() - kLookBackM));
    first_log_ = log;
    started_s_ = situation.time_s;
  }
  if (!log.isSameRun(first_log_)) return end(Outcome::kLost, "the robot has begun a new run");
  if (!catchUp(situation)) return {};
  const Fix& fix = locator_->fix();
  if (!fix.isLocated()) return legs_ ? end(Outcome::kLost, "the robot is lost") : search(situation);
  if (locator_->blindM() > kFarthestBlindM)
    return end(Outcome::kLost, "the sensors have stopped telling where the robot is");
  if (!legs_) {
    legs_ = courseBetween(atlas_->chain(), fix.place.route_m, goal_.route_m, settings_.untimed_speed_m_per_s);
    ends_facing_ahead_ = goal_.route_m >= fix.place.route_m;
  }
  return drive(fix.pose.toOuter(log.pose(log.size() - 1).toInner(situation.odometry)), situation.limit);
}

// Sonars need some travel to tell places apart. The robot only goes on ahead, while some place on the route fits.
Steering Repeater::search(const Situation& situation) {
  if (situation.time_s < started_s_ + kLookAroundS) return {};
  const Fix& fix = locator_.value().fix();
  const double crept_m = situation.log.travelM().back() - first_log_.travelM().back();
  if (!fix.has_guess || crept_m >= settings_.search_m || locator_.value().blindM() > kFarthestBlindM) {
    return end(Outcome::kNotFound, "the robot cannot tell where on the route it is");
  }
  const double error_rad = headingError({{0, fix.place.side_m}, fix.place.turned_rad});
  const bool is_plausible = std::abs(fix.place.turned_rad) < kSpinFromRad && std::abs(fix.place.side_m) < 0.5;
  return {onCurve(kCreepMPerS, is_plausible ? std::clamp(error_rad / kSettlingM, -0.5, 0.5) : 0, situation.limit)};
}

Steering Repeater::drive(const Pose& pose, const Velocity& limit) {
  for (const std::vector<Leg>& legs = legs_.value(); leg_ < legs.size(); ++leg_, along_m_ = 0, is_spinning_ = true) {
    const Leg& leg = legs[leg_];
    const Pose travelling = leg.reverses ? pose.toOuter(Pose{{}, kPi}) : pose;
    along_m_ = std::clamp(along_m_ + leg.poseAt(along_m_).toInner(travelling.position).x_m, 0.0, leg.lengthM());
    const double left_m = leg.lengthM() - along_m_;
    if (left_m < kArrivedM) continue;

    const double error_rad = headingError(leg.poseAt(along_m_).toInner(travelling));
    is_spinning_ = std::abs(error_rad) > (is_spinning_ ? 3 * kSpinUntilRad : kSpinFromRad);
    if (is_spinning_) return spin(error_rad, limit);
    const Behaviour taught = leg.behaviourAt(along_m_, settings_.blend_m);
    const double speed_m_per_s =
        std::min({settings_.pace * taught.speed_m_per_s, std::sqrt(2 * kEasingMPerS2 * left_m), 1.5 * left_m});
    Velocity velocity =
        onCurve(std::max(speed_m_per_s, kSlowestMPerS), taught.curvature_rad_per_m + 2 * error_rad / kSettlingM, limit);
    if (leg.reverses) velocity.forward_m_per_s *= -1;
    return {velocity};
  }
  const Chain& chain = atlas_->chain();
  const double error_rad = wrapped(chain.poseAt(goal_.route_m).heading_rad - pose.heading_rad);
  if (ends_facing_ahead_ && std::abs(error_rad) > kSpinUntilRad) return spin(error_rad, limit);
  return end(Outcome::kArrived, "the robot has reached " + goal_.name);
}

}  // namespace cairn::route
