#include "core/plan/bending.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/problem.h>

#include <array>

namespace cairn::plan {
namespace {

// Deviations of odometry's faults. Only their ratios matter.
constexpr double kSlipMPerRootM = 0.02;
constexpr double kWanderRadPerRootM = 0.01;
constexpr double kWanderPerRootRad = 0.03;
constexpr double kVeerRadPerM = 0.02;
constexpr double kScaleError = 0.05;
// And of a heading that a person sets by hand.
constexpr double kSetHeadingRad = 0.03;
constexpr double kFreeHeadingRad = 100;

constexpr double kMostKnots = 2000;
constexpr double kFinestKnotStepM = 0.25;

struct Chain {
  std::vector<Knot> knots;
  /// The knot of each pin.
  std::vector<size_t> fixed;
};

// Each stretch between two pins starts out turned so that its ends line up, unless it is too much of a loop to tell.
Chain firstGuess(const PlacedPath& path, const std::vector<PinnedPose>& pins) {
  const Column<double>& travel_m = path.log().travelM();
  const double step_m =
      std::max(kFinestKnotStepM, (travel_m[pins.back().record] - travel_m[pins.front().record]) / kMostKnots);
  Chain chain;
  double turn_rad = 0;
  for (size_t i = 0; i < pins.size(); ++i) {
    const PinnedPose& pin = pins[i];
    const PinnedPose& next = pins[std::min(i + 1, pins.size() - 1)];
    const Pose start = path.pose(pin.record);
    const Point chord = path.pose(next.record).position - start.position;
    const bool telling =
        std::min(length(chord), length(next.place - pin.place)) > 0.15 * (travel_m[next.record] - travel_m[pin.record]);
    if (pin.heading_rad) turn_rad = *pin.heading_rad - start.heading_rad;
    if (telling) turn_rad = directionOf(next.place - pin.place) - directionOf(chord);
    const Pose placed{pin.place, start.heading_rad + turn_rad};
    chain.fixed.push_back(chain.knots.size());
    chain.knots.push_back({pin.record, placed});
    for (size_t record = pin.record + 1; record < next.record; ++record) {
      if (travel_m[record] - travel_m[chain.knots.back().record] < step_m) continue;
      chain.knots.push_back({record, placed.toOuter(start.toInner(path.pose(record)))});
    }
  }
  return chain;
}

template <class T>
T wrappedAngle(const T& angle_rad) {
  return angle_rad - 2 * kPi * ceres::floor((angle_rad + kPi) / (2 * kPi));
}

struct DrivenStep {
  Pose driven;
  double travel_m;

  template <class T>
  bool operator()(const T* from, const T* from_rad, const T* to, const T* to_rad, const T* veer, const T* scale_error,
                  T* residuals) const {
    // Where odometry was reset, it says nothing.
    const double doubt = length(driven.position) > travel_m + Odometer::kJumpM / 2 ? 1000 : 1;
    const double slip_m = doubt * kSlipMPerRootM * std::sqrt(travel_m);
    const double wander_rad = doubt * std::hypot(kWanderRadPerRootM * std::sqrt(travel_m),
                                                 kWanderPerRootRad * std::sqrt(std::abs(driven.heading_rad)));
    const T c = (1.0 + *scale_error) * ceres::cos(*from_rad);
    const T s = (1.0 + *scale_error) * ceres::sin(*from_rad);
    residuals[0] = (to[0] - from[0] - c * driven.position.x_m + s * driven.position.y_m) / slip_m;
    residuals[1] = (to[1] - from[1] - s * driven.position.x_m - c * driven.position.y_m) / slip_m;
    residuals[2] = wrappedAngle<T>(*to_rad - *from_rad - driven.heading_rad - *veer * travel_m) / wander_rad;
    return true;
  }
};

struct NearValue {
  double expected;
  double deviation;

  template <class T>
  bool operator()(const T* value, T* residual) const {
    *residual = wrappedAngle<T>(*value - expected) / deviation;
    return true;
  }
};

}  // namespace

Bend bendThrough(const PlacedPath& path, const std::vector<PinnedPose>& pins) {
  if (pins.empty()) return {};
  Chain chain = firstGuess(path, pins);
  std::vector<std::array<double, 2>> places;
  for (const Knot& knot : chain.knots) places.push_back({knot.pose.position.x_m, knot.pose.position.y_m});
  Bend bend;
  ceres::Problem problem;
  const auto keep_near = [&](double& value, double expected, double deviation) {
    problem.AddResidualBlock(new ceres::AutoDiffCostFunction<NearValue, 1, 1>(new NearValue{expected, deviation}),
                             nullptr, &value);
  };
  for (size_t i = 1; i < chain.knots.size(); ++i) {
    Knot& from = chain.knots[i - 1];
    Knot& to = chain.knots[i];
    auto* const step = new DrivenStep{path.pose(from.record).toInner(path.pose(to.record)),
                                      path.log().travelM()[to.record] - path.log().travelM()[from.record] + 0.01};
    problem.AddResidualBlock(new ceres::AutoDiffCostFunction<DrivenStep, 3, 2, 1, 2, 1, 1, 1>(step), nullptr,
                             places[i - 1].data(), &from.pose.heading_rad, places[i].data(), &to.pose.heading_rad,
                             &bend.veer_rad_per_m, &bend.scale_error);
  }
  for (size_t i = 0; i < pins.size(); ++i) {
    double& heading_rad = chain.knots[chain.fixed[i]].pose.heading_rad;
    keep_near(heading_rad, pins[i].heading_rad.value_or(heading_rad),
              pins[i].heading_rad ? kSetHeadingRad : kFreeHeadingRad);
    problem.AddParameterBlock(places[chain.fixed[i]].data(), 2);
    problem.SetParameterBlockConstant(places[chain.fixed[i]].data());
  }
  keep_near(bend.veer_rad_per_m, 0, kVeerRadPerM);
  keep_near(bend.scale_error, 0, kScaleError);
  bend.summary = minimise(problem, {.most_iterations = 100, .is_sparse = true, .is_nearly_linear = true});
  for (size_t i = 0; i < places.size(); ++i) chain.knots[i].pose.position = {places[i][0], places[i][1]};
  bend.knots = std::move(chain.knots);
  return bend;
}

}  // namespace cairn::plan
