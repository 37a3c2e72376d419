#include "core/navigate/repeat/repeater.h"

#include <algorithm>

namespace cairn::route {
namespace {

using navigate::onCurve;
using navigate::spinBy;

constexpr double kLookAroundS = 3;
constexpr double kFirstFixPatienceS = 6;
constexpr double kLostPatienceS = 30;
constexpr double kCreepMPerS = 0.15;
constexpr double kFarthestBlindM = 1;
// A robot this near the end of a loop is about to drive it.
constexpr double kAtSeamM = 1;

constexpr double kHeldBeforeDetourS = 1;
constexpr double kLongestHeldS = 45;
// In half widths of the robot.
constexpr double kDetourShare = 14;
constexpr double kShortestDetourShare = 3;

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

}  // namespace

RouteMark goalOn(const Route& route, const std::optional<std::string>& mark) {
  if (!mark) return {"the end of the route", route.lengthM()};
  const Result<RouteMark> named = route.markNamed(*mark);
  return !named && *mark == kStartGoal ? RouteMark{"the start of the route", 0} : orThrow(named);
}

Repeater::Repeater(std::shared_ptr<RouteTracking> tracking, const Settings& settings,
                   const std::optional<std::string>& mark, Listener listener)
    : tracking_(std::move(tracking)),
      settings_(orThrow(Settings::schema().validated(settings))),
      goal_(goalOn(atlas().route(), mark)),
      listener_(std::move(listener)) {
  if (atlas().chain().isStraight()) throw Error("this route was taught without headings, so it cannot be driven");
}

Repeater::Repeater(AtlasPointer atlas, const Settings& settings, const std::optional<std::string>& mark, Eyes eyes,
                   Listener listener)
    : Repeater(std::make_shared<RouteTracking>(std::move(atlas), settings, std::move(eyes)), settings, mark,
               std::move(listener)) {
  feeds_tracking_ = true;
}

Steering Repeater::end(Outcome outcome, std::string why) {
  outcome_ = outcome;
  ending_ = std::move(why);
  return {.ending = ending_, .gave_up = outcome != Outcome::kArrived};
}

Steering Repeater::steer(const Situation& situation) {
  if (outcome_ != Outcome::kUnderWay) return end(outcome_, ending_);
  const RangeLog& log = situation.log;
  if (feeds_tracking_) tracking_->catchUp(log);
  const RouteTracking::Answer answer = tracking_->answer();
  const Column<Fix>& fixes = answer.journey.fixes;
  if (answer.is_outdated || !answer.journey.log.isSameRun(log) || navigate::isStale(log, fixes.size())) {
    if (!unlocated_since_s_) unlocated_since_s_ = situation.time_s;
    if (situation.time_s - *unlocated_since_s_ > 2 * kLostPatienceS)
      return end(Outcome::kLost, "the robot is not being located");
    return {.status = "standing until it knows where it is"};
  }
  for (size_t record = records_heard_.value_or(fixes.size() - 1); listener_ && record < fixes.size(); ++record) {
    listener_(fixes[record]);
  }
  records_heard_ = fixes.size();
  const Fix& fix = fixes.back();
  if (!fix.isLocated()) return search(situation, answer);
  unlocated_since_s_.reset();
  if (answer.blind_m > kFarthestBlindM)
    return end(Outcome::kLost, "the sensors have stopped telling where the robot is");
  if (!legs_) setOut(fix);

  const Pose origin = poseOnCourse(fix).toOuter(log.pose(fixes.size() - 1).toInner(Pose()));
  held_since_s_ = situation.is_held ? std::optional(held_since_s_.value_or(situation.time_s)) : std::nullopt;
  if (detour_ || situation.time_s - held_since_s_.value_or(situation.time_s) > kHeldBeforeDetourS) {
    return goRound(situation, origin);
  }
  Steering steering = drive(origin.toOuter(situation.odometry), situation.limit);
  steering.status = situation.is_held ? "waiting for the way to clear" : "following the route to " + goal_.name;
  return steering;
}

// Sonars need some travel to tell places apart. The robot only goes on ahead, while some place on the route fits.
Steering Repeater::search(const Situation& situation, const RouteTracking::Answer& answer) {
  legs_.reset();
  detour_.reset();
  if (!unlocated_since_s_) unlocated_since_s_ = situation.time_s;
  const double spent_s = situation.time_s - *unlocated_since_s_;
  const Fix& fix = answer.journey.fixes.back();
  if (spent_s < kLookAroundS || !unlocated_at_m_) unlocated_at_m_ = situation.log.travelM().back();
  const bool may_creep = !has_set_out_ && fix.has_guess && answer.blind_m < kFarthestBlindM && !situation.is_held &&
                         situation.log.travelM().back() - *unlocated_at_m_ < settings_.search_m;
  if (may_creep && spent_s >= kLookAroundS) {
    const double error_rad = headingError({{0, fix.place.side_m}, fix.place.turned_rad});
    const bool is_plausible = std::abs(fix.place.turned_rad) < kSpinFromRad && std::abs(fix.place.side_m) < 0.5;
    return {.velocity =
                onCurve(kCreepMPerS, is_plausible ? std::clamp(error_rad / kSettlingM, -0.5, 0.5) : 0, situation.limit),
            .status = "creeping, to find out where it is"};
  }
  if (has_set_out_)
    return spent_s > kLostPatienceS ? end(Outcome::kLost, "the robot is lost")
                                    : Steering{.status = "lost, and standing still"};
  if (spent_s > kFirstFixPatienceS) return end(Outcome::kNotFound, "the robot cannot tell where on the route it is");
  return {.status = "standing until it knows where it is"};
}

void Repeater::setOut(const Fix& fix) {
  const double length_m = atlas().route().lengthM();
  const bool is_at_seam = atlas().isLoop() && std::min(fix.place.route_m, length_m - fix.place.route_m) < kAtSeamM;
  // A robot that is found again at the seam is on the side where it was lost.
  if (!has_set_out_) route_m_ = 0;
  if (!is_at_seam) route_m_ = fix.place.route_m;
  poseOnCourse(fix);
  legs_ = courseBetween(atlas().chain(), route_m_, goal_.route_m, settings_.untimed_speed_m_per_s);
  ends_facing_ahead_ = goal_.route_m >= route_m_;
  at_ = {};
  is_spinning_ = has_set_out_ = true;
}

Pose Repeater::poseOnCourse(const Fix& fix) {
  const double length_m = atlas().route().lengthM();
  if (!atlas().isLoop() || std::abs(fix.place.route_m - route_m_) < length_m / 2) {
    route_m_ = fix.place.route_m;
    return fix.pose;
  }
  const Pose& last = atlas().chain().poses().back();
  const Pose& seam = atlas().seam().value();
  const bool is_on_first_side = route_m_ < fix.place.route_m;
  route_m_ = is_on_first_side ? 0 : length_m;
  return is_on_first_side ? seam.toOuter(last.toInner(fix.pose)) : last.toOuter(seam.toInner(fix.pose));
}

Steering Repeater::goRound(const Situation& situation, const Pose& origin) {
  if (!detour_) {
    const std::vector<Leg>& legs = legs_.value();
    const double half_m = situation.body.half_width_m;
    navigate::Polyline way;
    for (Station next = at_;
         next.leg < legs.size() && !legs[next.leg].reverses && navigate::lengthOf(way) < kDetourShare * half_m;) {
      way.push_back(legs[next.leg].poseAt(next.along_m).position);
      detour_end_ = next;
      const double leg_m = legs[next.leg].lengthM();
      next =
          next.along_m < leg_m ? Station{next.leg, std::min(next.along_m + half_m / 2, leg_m)} : Station{next.leg + 1};
    }
    if (navigate::lengthOf(way) < kShortestDetourShare * half_m) {
      if (situation.time_s - held_since_s_.value() > kLongestHeldS)
        return end(Outcome::kBlocked, "an obstacle is in the way");
      Steering steering = drive(origin.toOuter(situation.odometry), situation.limit);
      steering.status = "waiting for the way to clear";
      return steering;
    }
    detour_ = std::make_unique<Detour>(atlas().chain(), route_m_, way, situation);
  }
  Steering steering = detour_->steer(situation, origin);
  if (steering.gave_up) return end(Outcome::kBlocked, steering.ending);
  if (steering.ending.empty()) return steering;
  detour_.reset();
  at_ = detour_end_;
  is_spinning_ = true;
  return {};
}

Steering Repeater::drive(const Pose& pose, const Velocity& limit) {
  for (const std::vector<Leg>& legs = legs_.value(); at_.leg < legs.size(); at_ = {at_.leg + 1}, is_spinning_ = true) {
    const Leg& leg = legs[at_.leg];
    const Pose travelling = leg.reverses ? pose.toOuter(Pose{{}, kPi}) : pose;
    at_.along_m =
        std::clamp(at_.along_m + leg.poseAt(at_.along_m).toInner(travelling.position).x_m, 0.0, leg.lengthM());
    const double left_m = leg.lengthM() - at_.along_m;
    if (left_m < kArrivedM) continue;

    const double error_rad = headingError(leg.poseAt(at_.along_m).toInner(travelling));
    is_spinning_ = std::abs(error_rad) > (is_spinning_ ? 3 * kSpinUntilRad : kSpinFromRad);
    if (is_spinning_) return {spinBy(error_rad, limit)};
    const Behaviour taught = leg.behaviourAt(at_.along_m, settings_.blend_m);
    const double speed_m_per_s =
        std::min({settings_.pace * taught.speed_m_per_s, std::sqrt(2 * kEasingMPerS2 * left_m), 1.5 * left_m});
    Velocity velocity =
        onCurve(std::max(speed_m_per_s, kSlowestMPerS), taught.curvature_rad_per_m + 2 * error_rad / kSettlingM, limit);
    if (leg.reverses) velocity.forward_m_per_s *= -1;
    return {velocity};
  }
  const Chain& chain = atlas().chain();
  const double error_rad = wrapped(chain.poseAt(goal_.route_m).heading_rad - pose.heading_rad);
  if (ends_facing_ahead_ && std::abs(error_rad) > kSpinUntilRad) return {spinBy(error_rad, limit)};
  return end(Outcome::kArrived, "the robot has reached " + goal_.name);
}

}  // namespace cairn::route
