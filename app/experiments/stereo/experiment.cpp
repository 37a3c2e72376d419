#include "app/experiments/stereo/experiment.h"

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/sim/office.h"

namespace cairn::stereo {
namespace {

/// The paper's claim is for targets within this distance.
constexpr double kClaimedRangeM = 6;

struct Condition {
  std::string name;
  Settings settings;
};

struct ScannedTarget {
  size_t office = 0;
  ScanLandmark landmark;
  double true_m = 0;

  [[nodiscard]] double errorPc(bool by_net) const {
    if (by_net && !landmark.by_net) return std::nan("");
    return 100 * std::abs((by_net ? *landmark.by_net : landmark.triangulated).distance_m / true_m - 1);
  }
};

struct Outcome {
  std::vector<ScannedTarget> targets;
  int lost = 0;
};

std::vector<Condition> conditionsOf(const ExperimentPlan& plan) {
  const auto& schema = Settings::schema();
  const Settings paper = orThrow(schema.changed(Settings::paper(), plan.changes));
  const auto without = [&](const Values& off) { return orThrow(schema.changed(paper, off)); };
  return {{"robust", orThrow(schema.changed({}, plan.changes))},
          {"paper", paper},
          {"paper without map coupling", without({{"map-coupling", false}})},
          {"paper without field coupling", without({{"field-coupling", 0.0}})},
          {"paper with a row search", without({{"attention", true}})},
          {"paper without bias", without({{"bias", 0.0}})},
          {"field coupling alone", without({{"bias", 0.0}, {"map-coupling", false}})},
          {"map coupling alone", without({{"bias", 0.0}, {"field-coupling", 0.0}})},
          {"no coupling", without({{"bias", 0.0}, {"map-coupling", false}, {"field-coupling", 0.0}})}};
}

/// A target on the outline of a thing is as much that thing as what lies behind it, so the nearer truth of the two
/// counts.
double truthFor(const sim::StereoHead& head, const ScanLandmark& landmark) {
  constexpr double kOutlinePx = kCellPx;
  const cv::Point2d pixel(landmark.seen.left.x, landmark.seen.left.y);
  const double own_m = head.trueDistanceM(landmark.seen.gaze, pixel);
  double best_m = own_m;
  for (const double x : {-kOutlinePx, 0.0, kOutlinePx}) {
    for (const double y : {-kOutlinePx, 0.0, kOutlinePx}) {
      const double other_m = head.trueDistanceM(landmark.seen.gaze, pixel + cv::Point2d(x, y));
      const double found_m = landmark.triangulated.distance_m;
      if (std::abs(other_m / own_m - 1) > 0.05 && std::abs(other_m - found_m) < std::abs(best_m - found_m))
        best_m = other_m;
    }
  }
  return best_m;
}

std::vector<double> errorsPc(const Outcome& outcome, bool by_net, double from_m, double to_m) {
  std::vector<double> errors;
  for (const ScannedTarget& target : outcome.targets) {
    if (target.true_m >= from_m && target.true_m < to_m) errors.push_back(target.errorPc(by_net));
  }
  return errors;
}

/// For triangulation and then the net: the median error, the mean, and the shares within 10% and within 5%.
void appendErrors(Table::Row& row, const Outcome& outcome, double from_m, double to_m) {
  row.emplace_back(errorsPc(outcome, false, from_m, to_m).size());
  for (const bool by_net : {false, true}) {
    const std::vector<double> errors = errorsPc(outcome, by_net, from_m, to_m);
    row.emplace_back(rounded(quantile(errors, 0.5), 2));
    row.emplace_back(rounded(summarise(errors).mean, 2));
    for (const double bound : {10, 5}) {
      const auto within = std::ranges::count_if(errors, [&](double error) { return error <= bound; });
      row.emplace_back(rounded(static_cast<double>(within) / static_cast<double>(errors.size()), 3));
    }
  }
}

std::vector<std::string> withErrorColumns(std::vector<std::string> columns) {
  for (const std::string method : {"triangulated", "net"}) {
    for (const char* figure : {"_median_pc", "_mean_pc", "_within_10pc", "_within_5pc"})
      columns.push_back(method + figure);
  }
  return columns;
}

Table summaryOf(const std::vector<Condition>& conditions, const std::vector<Outcome>& outcomes, int offices) {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < conditions.size(); ++i) {
    rows.push_back({"simulated", conditions[i].name,
                    rounded(static_cast<double>(outcomes[i].targets.size()) / offices, 1),
                    rounded(static_cast<double>(outcomes[i].lost) / offices, 1)});
    appendErrors(rows.back(), outcomes[i], 0, kClaimedRangeM);
  }
  return Table::of(withErrorColumns({"data", "condition", "targets_a_scan", "lost_a_scan", "targets_within_6m"}), rows);
}

Table errorsByRange(const std::vector<Condition>& conditions, const std::vector<Outcome>& outcomes) {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < conditions.size(); ++i) {
    for (int from_m = 1; from_m < 8; ++from_m) {
      rows.push_back({"simulated", conditions[i].name, from_m, from_m + 1});
      appendErrors(rows.back(), outcomes[i], from_m, from_m + 1);
    }
  }
  return Table::of(withErrorColumns({"data", "condition", "from_m", "to_m", "targets"}), rows);
}

Table targetsOf(const std::vector<Condition>& conditions, const std::vector<Outcome>& outcomes) {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < conditions.size(); ++i) {
    for (const auto& [office, landmark, true_m] : outcomes[i].targets) {
      const Bearing& place = landmark.triangulated;
      rows.push_back({"simulated", conditions[i].name, office + 1, rounded(degrees(place.azimuth_rad), 2),
                      rounded(degrees(place.elevation_rad), 2), rounded(true_m, 4), rounded(place.distance_m, 4),
                      significant(place.sigma_m, 2),
                      rounded(landmark.by_net ? landmark.by_net->distance_m : std::nan(""), 4), landmark.sightings});
    }
  }
  return Table::of({"data", "condition", "office", "azimuth_deg", "elevation_deg", "true_m", "triangulated_m",
                    "sigma_m", "net_m", "sightings"},
                   rows);
}

}  // namespace

Result<Table> runExperiment(const ExperimentPlan& plan, const Path& folder, const Progress& progress) {
  return guarded([&] {
    const std::vector<Condition> conditions = conditionsOf(plan);
    orThrow(writeOfficePair(folder, plan.head, plan.seed));
    const auto offices = static_cast<size_t>(plan.offices);
    std::vector<Outcome> outcomes(conditions.size());
    ScanJob calibrated;
    for (size_t office = 0; office < offices; ++office) {
      const Progress own = progress.step(office, offices);
      const sim::StereoHead head(sim::office(plan.seed + office), sim::kOfficeStand, plan.head, plan.seed + office,
                                 own.step(0, 4));
      if (office == 0) {
        const HeadCalibration calibration = orThrow(calibrateSimulatedHead(head, plan.placements, own.step(1, 4)));
        calibrated = {.model = calibration.model,
                      .net = orThrow(DistanceNet::train(calibration.samples, own.step(2, 4)))};
        orThrow(saveHeadCalibration(calibration, *calibrated.net, folder));
      }
      parallelFor(conditions.size(), own.step(3, 4), [&](size_t i, const Progress& scanning) {
        sim::StereoHead turned = head;
        ScanJob job = calibrated;
        job.cameras = camerasOf(turned);
        const Scan found = orThrow(scan(job, conditions[i].settings, scanning));
        for (const ScanLandmark& landmark : found.landmarks)
          outcomes[i].targets.push_back({office, landmark, truthFor(head, landmark)});
        outcomes[i].lost += found.lost;
      });
    }
    const Table summary = summaryOf(conditions, outcomes, plan.offices);
    orThrow(writeFile(folder / "summary.csv", toCsv(summary)));
    orThrow(writeFile(folder / "error-by-range.csv", toCsv(errorsByRange(conditions, outcomes))));
    orThrow(writeFile(folder / "targets.csv", toCsv(targetsOf(conditions, outcomes))));
    return summary;
  });
}

}  // namespace cairn::stereo
