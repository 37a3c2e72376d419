#include "core/plan/score.h"

namespace cairn::plan {
namespace {

/// For each run, the travel at which it came nearest to a mark on each pass.
std::vector<std::vector<double>> visitsOf(const std::vector<Mark>& marks, const Frame& frame,
                                          const std::vector<Outing>& runs, const Settings& settings) {
  const double step_m = std::min(settings.match_m, settings.sight_m) / 4;
  const auto paths = WaypointIndex::ofPaths(runs, step_m, settings.sight_m);
  std::vector<std::vector<double>> visits(runs.size());
  for (const Mark& mark : marks) {
    if (mark.kind == Mark::Kind::kRejected) continue;
    const Point place = frame.toWorld(mark.at);
    const std::vector<size_t> nearby = paths.near(place);
    for (const auto pass : passesIn(nearby, paths)) {
      const Waypoint& nearest = paths.all()[std::ranges::min(
          pass, {}, [&](size_t i) { return length(paths.all()[i].pose.position - place); })];
      const double ahead_m = nearest.pose.toInner(place).x_m;
      const Column<double>& travel_m = runs[nearest.run].path.log().travelM();
      const bool beyond_the_run = nearest.travel_m + ahead_m < travel_m.front() - step_m ||
                                  nearest.travel_m + ahead_m > travel_m.back() + step_m;
      if (!beyond_the_run) visits[nearest.run].push_back(nearest.travel_m + std::clamp(ahead_m, -step_m, step_m));
    }
  }
  return visits;
}

void matchNearestFirst(const std::vector<double>& visits_m, const std::vector<double>& landmarks_m, double within_m,
                       Score& score) {
  std::vector<std::tuple<double, size_t, size_t>> pairs;
  for (size_t visit = 0; visit < visits_m.size(); ++visit) {
    for (auto landmark = std::ranges::lower_bound(landmarks_m, visits_m[visit] - within_m);
         landmark != landmarks_m.end() && *landmark <= visits_m[visit] + within_m; ++landmark) {
      pairs.emplace_back(std::abs(*landmark - visits_m[visit]), visit, landmark - landmarks_m.begin());
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> visit_used(visits_m.size());
  std::vector<bool> landmark_used(landmarks_m.size());
  for (const auto& [offset_m, visit, landmark] : pairs) {
    if (visit_used[visit] || landmark_used[landmark]) continue;
    visit_used[visit] = landmark_used[landmark] = true;
    ++score.matched;
    score.offset_sum_m += offset_m;
  }
}

}  // namespace

bool isRejected(Point landmark, const std::vector<Mark>& marks, const Frame& frame, const Settings& settings) {
  const Pixel place = frame.toPixel(landmark);
  return std::ranges::any_of(marks, [&](const Mark& mark) {
    return mark.kind == Mark::Kind::kRejected && pixelsBetween(mark.at, place) * frame.m_per_px <= settings.along_m;
  });
}

std::vector<Score> scoreAgainst(const std::vector<Mark>& marks, const Frame& frame, const std::vector<Outing>& runs,
                                const Settings& settings) {
  const auto visits = visitsOf(marks, frame, runs, settings);
  std::vector<Score> scores;
  Score all{"all"};
  for (size_t i = 0; i < runs.size(); ++i) {
    Score& score = scores.emplace_back(Score{runs[i].name, runs[i].landmarks_m.size(), visits[i].size()});
    std::vector<double> standing_m = runs[i].landmarks_m;
    std::erase_if(standing_m, [&](double travel_m) {
      return isRejected(runs[i].path.poseAfter(travel_m).position, marks, frame, settings);
    });
    matchNearestFirst(visits[i], standing_m, settings.match_m, score);
    all = {all.run, all.picked + score.picked, all.passed + score.passed, all.matched + score.matched,
           all.offset_sum_m + score.offset_sum_m};
  }
  scores.push_back(all);
  return scores;
}

Table scoreTable(const std::vector<Score>& scores) {
  std::vector<Table::Row> rows;
  rows.reserve(scores.size());
  for (const Score& score : scores) {
    rows.push_back({score.run, rounded(score.precision(), 3), rounded(score.recall(), 3), rounded(score.offsetM(), 3),
                    score.picked, score.passed, score.matched});
  }
  return Table::of({"run", "precision", "recall", "offset_m", "picked", "marks_passed", "matched"}, std::move(rows));
}

}  // namespace cairn::plan
