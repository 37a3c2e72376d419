#include "core/plan/bending.h"

#include <Eigen/SparseCholesky>

namespace cairn::plan {
namespace {

// Deviations of odometry's faults. Only their ratios matter.
constexpr double kSlipMPerRootM = 0.02;
constexpr double kWanderRadPerRootM = 0.01;
constexpr double kWanderPerRootRad = 0.03;
constexpr double kVeerRadPerM = 0.02;
constexpr double kScaleError = 0.05;
// And of what a person does by hand.
constexpr double kPinM = 1e-4;
constexpr double kSetHeadingRad = 0.03;
constexpr double kFreeHeadingRad = 100;

constexpr double kMostKnots = 2000;
constexpr double kFinestKnotStepM = 0.25;
constexpr int kMostIterations = 40;

/// Linearised least squares, a row at a time.
class NormalEquations {
 public:
  struct Term {
    size_t unknown;
    double slope;
  };

  explicit NormalEquations(size_t unknowns) : gradient_(Eigen::VectorXd::Zero(static_cast<Eigen::Index>(unknowns))) {}

  void add(double residual, double deviation, std::initializer_list<Term> terms) {
    const double weight = 1 / (deviation * deviation);
    for (const Term& a : terms) {
      gradient_[static_cast<Eigen::Index>(a.unknown)] -= weight * a.slope * residual;
      for (const Term& b : terms) entries_.emplace_back(a.unknown, b.unknown, weight * a.slope * b.slope);
    }
  }

  [[nodiscard]] Eigen::VectorXd step() const {
    Eigen::SparseMatrix<double> matrix(gradient_.size(), gradient_.size());
    matrix.setFromTriplets(entries_.begin(), entries_.end());
    // The unknowns run along the chain, so their own order already keeps the factor sparse.
    return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper, Eigen::NaturalOrdering<int>>(matrix).solve(
        gradient_);
  }

 private:
  std::vector<Eigen::Triplet<double>> entries_;
  Eigen::VectorXd gradient_;
};

/// The unknowns: x, y and heading of each knot, then the veer and the scale error.
struct Chain {
  std::vector<Knot> knots;
  /// The knot of each fix.
  std::vector<size_t> fixed;
  double veer_rad_per_m = 0;
  double scale_error = 0;
};

// Each stretch between two fixes starts out turned so that its ends line up, unless it is too much of a loop to tell.
Chain firstGuess(const RangeLog& log, const std::vector<Fix>& fixes) {
  const Column<double>& travel_m = log.travelM();
  const double step_m =
      std::max(kFinestKnotStepM, (travel_m[fixes.back().record] - travel_m[fixes.front().record]) / kMostKnots);
  Chain chain;
  double turn_rad = 0;
  for (size_t i = 0; i < fixes.size(); ++i) {
    const Fix& fix = fixes[i];
    const Fix& next = fixes[std::min(i + 1, fixes.size() - 1)];
    const Pose start = log.pose(fix.record);
    const Point chord = log.pose(next.record).position - start.position;
    const bool telling =
        std::min(length(chord), length(next.place - fix.place)) > 0.15 * (travel_m[next.record] - travel_m[fix.record]);
    if (fix.heading_rad) turn_rad = *fix.heading_rad - start.heading_rad;
    if (telling) turn_rad = directionOf(next.place - fix.place) - directionOf(chord);
    const Pose placed{fix.place, start.heading_rad + turn_rad};
    chain.fixed.push_back(chain.knots.size());
    chain.knots.push_back({fix.record, placed});
    for (size_t record = fix.record + 1; record < next.record; ++record) {
      if (travel_m[record] - travel_m[chain.knots.back().record] < step_m) continue;
      chain.knots.push_back({record, placed.toOuter(start.toInner(log.pose(record)))});
    }
  }
  return chain;
}

void addOdometry(const RangeLog& log, const Chain& chain, size_t knot, NormalEquations& equations) {
  const Knot& from = chain.knots[knot];
  const Knot& to = chain.knots[knot + 1];
  const Pose driven = log.pose(from.record).toInner(log.pose(to.record));
  const double travel_m = log.travelM()[to.record] - log.travelM()[from.record] + 0.01;
  // Where odometry was reset, it says nothing.
  const double doubt = length(driven.position) > travel_m + Odometer::kJumpM / 2 ? 1000 : 1;
  const Point step = rotated(driven.position, from.pose.heading_rad);
  const double scale = 1 + chain.scale_error;
  const Point miss = to.pose.position - from.pose.position - scale * step;
  const size_t a = 3 * knot;
  const size_t b = a + 3;
  const size_t veer = 3 * chain.knots.size();
  const double slip_m = doubt * kSlipMPerRootM * std::sqrt(travel_m);
  equations.add(miss.x_m, slip_m, {{a, -1}, {a + 2, scale * step.y_m}, {b, 1}, {veer + 1, -step.x_m}});
  equations.add(miss.y_m, slip_m, {{a + 1, -1}, {a + 2, -scale * step.x_m}, {b + 1, 1}, {veer + 1, -step.y_m}});
  const double wander_rad =
      std::hypot(kWanderRadPerRootM * std::sqrt(travel_m), kWanderPerRootRad * std::sqrt(std::abs(driven.heading_rad)));
  equations.add(
      wrapped(to.pose.heading_rad - from.pose.heading_rad - driven.heading_rad - chain.veer_rad_per_m * travel_m),
      doubt * wander_rad, {{a + 2, -1}, {b + 2, 1}, {veer, -travel_m}});
}

/// One step of Gauss and Newton. Returns its size.
double improve(const RangeLog& log, const std::vector<Fix>& fixes, Chain& chain) {
  const size_t veer = 3 * chain.knots.size();
  NormalEquations equations(veer + 2);
  for (size_t knot = 0; knot + 1 < chain.knots.size(); ++knot) addOdometry(log, chain, knot, equations);
  for (size_t i = 0; i < fixes.size(); ++i) {
    const Pose& pose = chain.knots[chain.fixed[i]].pose;
    const size_t at = 3 * chain.fixed[i];
    equations.add(pose.position.x_m - fixes[i].place.x_m, kPinM, {{at, 1}});
    equations.add(pose.position.y_m - fixes[i].place.y_m, kPinM, {{at + 1, 1}});
    equations.add(wrapped(pose.heading_rad - fixes[i].heading_rad.value_or(pose.heading_rad)),
                  fixes[i].heading_rad ? kSetHeadingRad : kFreeHeadingRad, {{at + 2, 1}});
  }
  equations.add(chain.veer_rad_per_m, kVeerRadPerM, {{veer, 1}});
  equations.add(chain.scale_error, kScaleError, {{veer + 1, 1}});

  const Eigen::VectorXd full = equations.step();
  const std::span step(full.data(), veer + 2);
  double sharpest_rad = 0.5;
  for (size_t at = 2; at < veer; at += 3) sharpest_rad = std::max(sharpest_rad, std::abs(step[at]));
  // Beyond half a radian the linearisation is no guide.
  const double share = 0.5 / sharpest_rad;
  for (size_t at = 0; Knot & knot : chain.knots) {
    knot.pose = {knot.pose.position + share * Point{step[at], step[at + 1]},
                 knot.pose.heading_rad + share * step[at + 2]};
    at += 3;
  }
  chain.veer_rad_per_m += share * step[veer];
  chain.scale_error += share * step[veer + 1];
  return full.lpNorm<Eigen::Infinity>();
}

}  // namespace

std::vector<Knot> bendThrough(const RangeLog& log, const std::vector<Fix>& fixes) {
  if (fixes.empty()) return {};
  Chain chain = firstGuess(log, fixes);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    if (improve(log, fixes, chain) < 1e-4) break;
  }
  for (size_t i = 0; i < fixes.size(); ++i) chain.knots[chain.fixed[i]].pose.position = fixes[i].place;
  return chain.knots;
}

}  // namespace cairn::plan
