#include "app/experiments/route/trials.h"

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/common/text.h"
#include "core/route/follow.h"
#include "core/route/teach.h"
#include "devices/runtime/dry_run.h"

namespace cairn::route {
namespace {

constexpr Velocity kTrialLimit{0.4, 0.8};
constexpr double kTrialRollS = 0.3;
constexpr double kCarriedAfterM = 5;
constexpr double kSoughtForM = 8;

struct Trial {
  std::string sensors;
  uint64_t seed = 0;
  std::string ending;
  bool arrived = false;
  double end_error_m = 0;
  double odometry_error_m = 0;
  double least_gap_m = 0;
  double located_share = 0;
  double mean_error_m = 0;
  double found_after_m = 0;
};

struct Choice {
  Outfit outfit;
  Settings settings;
};

Choice choiceOf(const std::string& sensors, Settings settings) {
  const std::vector<std::string> known = TrialPlan().sensors;
  if (std::ranges::count(known, sensors) == 0)
    throw Error("the sensors {} are none of {}", excerpt(sensors), joined(known));
  const bool fused = sensors == "fused";
  const Outfit outfit{sensors == "laser", fused || sensors == "panorama", fused || sensors == "stereo",
                      sensors == "ahead"};
  settings.use_ranges = fused || (!outfit.panorama && !outfit.stereo && !outfit.ahead);
  return {outfit, settings};
}

Pose setDown(const Pose& place, Random& random) {
  return place.toOuter(Pose{{random.uniform(0, 0.3), random.uniform(-0.2, 0.2)}, radians(random.uniform(-8, 8))});
}

/// The travel after being carried until the robot is located, and rightly so; infinite if it never is.
double foundAfterM(const Site& site, const Choice& choice, const AtlasPointer& atlas, const Rover& teacher,
                   Random& random) {
  const double length_m = atlas->route().lengthM();
  const double first_m = random.uniform(0, length_m / 2 - kSoughtForM);
  const double second_m = random.uniform(length_m / 2, length_m - kSoughtForM);
  Rover rover(site, choice.outfit, setDown(site.poseAt(first_m), random), random.below(1'000'000));
  rover.driveByHand(first_m + 0.5, first_m + kCarriedAfterM);
  const size_t carried = rover.truths().size();
  rover.place(setDown(site.poseAt(second_m), random));
  rover.driveByHand(second_m + 0.5, second_m + kSoughtForM);
  const Journey journey = orThrow(follow(atlas, rover.drive(), choice.settings));
  for (size_t record = carried; record < journey.fixes.size(); ++record) {
    const Fix& fix = journey.fixes[record];
    if (fix.isLocated() && errorOfM(fix, rover.truths()[record], atlas->chain(), teacher.truths()) < 0.5) {
      return journey.log.travelM()[record] - journey.log.travelM()[carried];
    }
  }
  return std::numeric_limits<double>::infinity();
}

std::vector<Trial> trialsOf(const TrialPlan& plan, uint64_t seed, const Progress& progress) {
  const Site site = Site::wing(plan.length_m, seed);
  const Site changed = site.withBoxMoved(seed % site.scene.boxes.size());
  std::vector<Trial> trials;
  for (const std::string& sensors : plan.sensors) {
    const Progress own = progress.step(trials.size(), plan.sensors.size());
    const Choice choice = choiceOf(sensors, plan.settings);
    Random random(seed);
    Rover teacher(site, choice.outfit, site.poseAt(0), 2 * seed);
    teacher.driveByHand(0, plan.length_m, own.step(0, 2));
    const auto atlas = Atlas::of(std::make_shared<const Route>(orThrow(teach(teacher.drive(), plan.settings))));
    Rover rover(changed, choice.outfit, setDown(site.poseAt(0), random), 2 * seed + 1);
    const Repeat repeat = repeatWith(rover, atlas, choice.settings, {}, 0, own.step(1, 2));

    std::vector<double> errors_m;
    for (size_t i = 0; i < repeat.fixes.size(); ++i) {
      const Fix& fix = repeat.fixes[i];
      if (fix.isLocated()) errors_m.push_back(errorOfM(fix, rover.truths()[i], atlas->chain(), teacher.truths()));
    }
    const Pose reckoned = rover.truths().front().toOuter(rover.drive().log.pose(rover.truths().size() - 1));
    trials.push_back({sensors, seed, repeat.ending, repeat.arrived,
                      length(rover.truths().back().position - teacher.truths().back().position),
                      length(rover.truths().back().position - reckoned.position), rover.leastGapM(),
                      static_cast<double>(errors_m.size()) / static_cast<double>(repeat.fixes.size()),
                      summarise(errors_m).mean, foundAfterM(changed, choice, atlas, teacher, random)});
  }
  return trials;
}

Cell finite(double value, int decimals) { return std::isfinite(value) ? Cell(rounded(value, decimals)) : Cell(); }

Table trialTable(const std::vector<Trial>& trials) {
  std::vector<Table::Row> rows;
  rows.reserve(trials.size());
  for (const Trial& trial : trials) {
    rows.push_back({trial.sensors, trial.seed, rounded(100 * trial.end_error_m, 1), rounded(trial.odometry_error_m, 2),
                    rounded(trial.least_gap_m, 2), rounded(trial.located_share, 3),
                    rounded(100 * trial.mean_error_m, 1), finite(trial.found_after_m, 2), trial.ending});
  }
  return Table::of({"simulated_sensors", "seed", "end_error_cm", "odometry_error_m", "least_gap_m", "located",
                    "mean_error_cm", "found_after_m", "ending"},
                   std::move(rows));
}

Table::Row summaryRow(const std::string& sensors, std::vector<Trial> trials) {
  std::erase_if(trials, [&](const Trial& trial) { return trial.sensors != sensors; });
  const auto values = [&](double Trial::*figure) {
    std::vector<double> all(trials.size());
    std::ranges::transform(trials, all.begin(), figure);
    return all;
  };
  const auto within = [&](double limit_m) {
    return std::ranges::count_if(trials,
                                 [&](const Trial& trial) { return trial.arrived && trial.end_error_m <= limit_m; });
  };
  return {sensors,
          trials.size(),
          within(0.15),
          within(0.05),
          rounded(100 * quantile(values(&Trial::end_error_m), 0.5), 1),
          std::ranges::count_if(trials, [](const Trial& trial) { return trial.least_gap_m <= 0; }),
          rounded(100 * summarise(values(&Trial::mean_error_m)).mean, 1),
          finite(quantile(values(&Trial::found_after_m), 0.5), 2),
          finite(std::ranges::max(values(&Trial::found_after_m)), 2),
          rounded(quantile(values(&Trial::odometry_error_m), 0.5), 2)};
}

}  // namespace

Repeat repeatWith(Rover& rover, const AtlasPointer& atlas, const Settings& settings,
                  const std::optional<std::string>& mark, std::optional<double> from_m, const Progress& progress) {
  const Drive& drive = rover.drive();
  const auto eyes = [&](const Pose&) {
    const auto views = drive.views.find(drive.log.size() - 1);
    return views == drive.views.end() ? std::nullopt : std::optional(views->second);
  };
  const auto tracking = std::make_shared<RouteTracking>(atlas, settings, eyes);
  if (from_m) tracking->hint(*from_m);
  double share = 0;
  const auto note = [&](const Fix& fix) { share = fix.place.route_m / atlas->route().lengthM(); };
  devices::DryRun loop(std::make_unique<Repeater>(tracking, settings, mark, note), tracking, kTrialLimit, kTrialRollS);
  while (!loop.ending()) {
    rover.step(loop.step(drive.log, rover.vehicle()));
    progress.report(share);
  }
  // It rolls on while it brakes.
  for (int step = 0; step < 5; ++step) rover.step({});
  return {loop.ending()->text, loop.ending()->kind == devices::Ending::Kind::kFinished,
          tracking->answer().journey.fixes};
}

Result<Table> runTrials(const TrialPlan& plan, const Path& folder, const Progress& progress) {
  return guarded([&] {
    for (const std::string& sensors : plan.sensors) choiceOf(sensors, plan.settings);
    orThrow(makeFolder(folder));
    std::vector<Trial> trials;
    const auto run = [&](size_t i, const Progress& own) { return trialsOf(plan, plan.seed + i, own); };
    for (const auto& some : parallelMap(static_cast<size_t>(plan.trials), progress, run)) {
      trials.insert(trials.end(), some.begin(), some.end());
    }
    std::vector<Table::Row> rows;
    for (const std::string& sensors : plan.sensors) rows.push_back(summaryRow(sensors, trials));
    Table summary =
        Table::of({"simulated_sensors", "trials", "within_15_cm", "within_5_cm", "median_end_error_cm", "touched",
                   "mean_error_cm", "median_found_after_m", "worst_found_after_m", "median_odometry_error_m"},
                  std::move(rows));
    orThrow(writeFile(folder / "trials.csv", toCsv(trialTable(trials))));
    orThrow(writeFile(folder / "summary.csv", toCsv(summary)));
    return summary;
  });
}

}  // namespace cairn::route
