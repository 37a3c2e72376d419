#include "core/plan/score.h"

namespace cairn::plan {
namespace {

constexpr int kChanceSlides = 12;

/// For each run, in the order of travel.
std::vector<std::vector<Visit>> visitsOf(const std::vector<Mark>& marks, const Frame& frame,
                                         const std::vector<Outing>& runs, const Settings& settings) {
  const double step_m = std::min(settings.match_m, settings.sight_m) / 4;
  const auto paths = WaypointIndex::ofPaths(runs, step_m, settings.sight_m);
  std::vector<std::vector<Visit>> visits(runs.size());
  for (size_t mark = 0; mark < marks.size(); ++mark) {
    if (marks[mark].kind == Mark::Kind::kRejected) continue;
    const Point place = frame.toWorld(marks[mark].at);
    const std::vector<size_t> nearby = paths.near(place);
    for (const auto pass : passesIn(nearby, paths)) {
      const Waypoint& nearest = paths.all()[std::ranges::min(
          pass, {}, [&](size_t i) { return length(paths.all()[i].pose.position - place); })];
      const double ahead_m = nearest.pose.toInner(place).x_m;
      const Column<double>& travel_m = runs[nearest.run].path.log().travelM();
      const bool beyond_the_run = nearest.travel_m + ahead_m < travel_m.front() - step_m ||
                                  nearest.travel_m + ahead_m > travel_m.back() + step_m;
      if (!beyond_the_run)
        visits[nearest.run].push_back({mark, nearest.travel_m + std::clamp(ahead_m, -step_m, step_m)});
    }
  }
  for (auto& own : visits) std::ranges::stable_sort(own, {}, &Visit::travel_m);
  return visits;
}

/// Fills in the visits' offsets.
std::vector<Visit> matchNearestFirst(std::vector<Visit> visits, const std::vector<double>& landmarks_m,
                                     double within_m) {
  std::vector<std::tuple<double, size_t, size_t>> pairs;
  for (size_t visit = 0; visit < visits.size(); ++visit) {
    const double at_m = visits[visit].travel_m;
    for (auto landmark = std::ranges::lower_bound(landmarks_m, at_m - within_m);
         landmark != landmarks_m.end() && *landmark <= at_m + within_m; ++landmark) {
      pairs.emplace_back(std::abs(*landmark - at_m), visit, landmark - landmarks_m.begin());
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> landmark_used(landmarks_m.size());
  for (const auto& [offset_m, visit, landmark] : pairs) {
    if (visits[visit].isHit() || landmark_used[landmark]) continue;
    landmark_used[landmark] = true;
    visits[visit].offset_m = offset_m;
  }
  return visits;
}

/// Where the runs go by the marks, which no retuning changes.
class MarkedRuns {
 public:
  MarkedRuns(const std::vector<Mark>& marks, const Frame& frame, std::vector<Outing> runs, const Settings& settings)
      : runs_(std::move(runs)),
        visits_(visitsOf(marks, frame, runs_, settings)),
        rejected_(rejectedPlaces(marks, frame), settings.along_m),
        match_m_(settings.match_m) {}

  [[nodiscard]] const std::vector<Outing>& runs() const { return runs_; }
  [[nodiscard]] bool passesAny() const { return !std::ranges::all_of(visits_, &std::vector<Visit>::empty); }

  [[nodiscard]] std::vector<Visit> visitsFoundBy(size_t run, std::vector<double> landmarks_m) const {
    std::erase_if(landmarks_m, [&](double travel_m) {
      return !rejected_.all().empty() && !rejected_.near(runs_[run].path.poseAfter(travel_m).position).empty();
    });
    return matchNearestFirst(visits_[run], landmarks_m, match_m_);
  }

  /// For each visit, how often it is found when the landmarks are slid round the run.
  [[nodiscard]] std::vector<double> chancesOf(size_t run, const std::vector<double>& landmarks_m) const {
    const RangeLog& log = runs_[run].path.log();
    std::vector<double> chances(visits_[run].size());
    std::vector<double> slid_m(landmarks_m.size());
    for (int slide = 1; slide <= kChanceSlides && log.lengthM() > 0; ++slide) {
      const double start_m = log.travelM().front();
      // Uneven, so that laps of one loop do not fall on each other.
      const double by_m = log.lengthM() * std::lerp(0.1, 0.9, std::fmod(slide * std::numbers::phi, 1.0));
      std::ranges::transform(landmarks_m, slid_m.begin(), [&](double travel_m) {
        return start_m + std::fmod(travel_m - start_m + by_m, log.lengthM());
      });
      std::ranges::rotate(slid_m, std::ranges::is_sorted_until(slid_m));
      for (size_t i = 0; const Visit& visit : matchNearestFirst(visits_[run], slid_m, match_m_))
        chances[i++] += visit.isHit() ? 1.0 / kChanceSlides : 0;
    }
    return chances;
  }

 private:
  static std::vector<Waypoint> rejectedPlaces(const std::vector<Mark>& marks, const Frame& frame) {
    std::vector<Waypoint> places;
    for (const Mark& mark : marks) {
      if (mark.kind == Mark::Kind::kRejected) places.push_back({.pose = {frame.toWorld(mark.at)}});
    }
    return places;
  }

  std::vector<Outing> runs_;
  std::vector<std::vector<Visit>> visits_;
  WaypointIndex rejected_;
  double match_m_;
};

/// The plan is cut into squares, and no two that touch are in one fold.
size_t foldOf(const Outing& run, double travel_m) {
  constexpr double kSquareM = 4;
  const Point place = run.path.poseAfter(travel_m).position;
  const auto parity = [](double at_m) { return static_cast<size_t>(std::llround(at_m / kSquareM) & 1); };
  return parity(place.x_m) + 2 * parity(place.y_m);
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
  const MarkedRuns marked(marks, frame, runs, settings);
  std::vector<Score> scores;
  Score all{"all"};
  for (size_t i = 0; i < runs.size(); ++i) {
    Score& score = scores.emplace_back(Score{runs[i].name, runs[i].landmarks_m.size()});
    score.visits = marked.visitsFoundBy(i, runs[i].landmarks_m);
    score.passed = score.visits.size();
    for (const Visit& visit : score.visits) {
      if (!visit.isHit()) continue;
      ++score.matched;
      score.offset_sum_m += visit.offset_m;
    }
    for (const double chance : marked.chancesOf(i, runs[i].landmarks_m)) score.matched_by_chance += chance;
    all = {all.run,
           all.picked + score.picked,
           all.passed + score.passed,
           all.matched + score.matched,
           all.offset_sum_m + score.offset_sum_m,
           all.matched_by_chance + score.matched_by_chance};
  }
  scores.push_back(all);
  return scores;
}

bool Score::beatsChance() const {
  constexpr double kOneIn20Deviations = 1.645;
  const double variance = matched_by_chance * (1 - matched_by_chance / static_cast<double>(passed));
  return static_cast<double>(matched) > matched_by_chance + kOneIn20Deviations * std::sqrt(std::max(variance, 0.0));
}

Table scoreTable(const std::vector<Score>& scores) {
  std::vector<Table::Row> rows;
  rows.reserve(scores.size());
  for (const Score& score : scores) {
    rows.push_back({score.run, rounded(score.precision(), 3), rounded(score.recall(), 3), rounded(score.offsetM(), 3),
                    score.picked, score.passed, score.matched, rounded(score.f1(), 3), rounded(score.chanceF1(), 3),
                    score.beatsChance() ? "yes" : "no"});
  }
  return Table::of({"run", "precision", "recall", "offset_m", "picked", "marks_passed", "matched", "f1", "f1_by_chance",
                    "beats_chance"},
                   std::move(rows));
}

Table hitTable(const std::vector<Mark>& marks, const std::vector<Score>& scores) {
  std::vector<Score> of_mark(marks.size());
  for (const Score& score : scores) {
    for (const Visit& visit : score.visits) {
      Score& own = of_mark[visit.mark];
      ++own.passed;
      if (!visit.isHit()) continue;
      ++own.matched;
      own.offset_sum_m += visit.offset_m;
    }
  }
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i].kind == Mark::Kind::kRejected) continue;
    rows.push_back({marks[i].name.empty() ? fmt::format("mark {}", i + 1) : marks[i].name, of_mark[i].matched,
                    of_mark[i].passed - of_mark[i].matched, rounded(of_mark[i].offsetM(), 2)});
  }
  return Table::of({"mark", "hits", "misses", "offset_m"}, std::move(rows));
}

Result<range::Judge> markJudge(const std::vector<Mark>& marks, const Frame& frame, const std::vector<Outing>& runs,
                               const Settings& settings) {
  const auto marked = std::make_shared<const MarkedRuns>(marks, frame, runs, settings);
  if (!marked->passesAny()) return tl::unexpected(Error("no run comes within {} m of a mark", settings.sight_m));
  range::FoldTallies lengths;
  for (const Outing& run : runs) {
    const RangeLog& log = run.path.log();
    const double steps = std::ceil(log.lengthM());
    for (size_t step = 0; static_cast<double>(step) < steps; ++step)
      lengths[foldOf(run, log.travelM().front() + static_cast<double>(step))].length_m += log.lengthM() / steps;
  }
  const auto tally = [marked, lengths](const std::vector<range::Analysis>& analyses, bool with_chance) {
    range::FoldTallies tallies = lengths;
    for (size_t run = 0; run < analyses.size(); ++run) {
      const Outing& outing = marked->runs()[run];
      std::vector<double> landmarks_m;
      for (const range::Landmark& landmark : analyses[run].landmarks()) {
        landmarks_m.push_back(landmark.distance_m);
        tallies[foldOf(outing, landmark.distance_m)] += {.possible = 0.5, .landmarks = 1};
      }
      const auto visits = marked->visitsFoundBy(run, landmarks_m);
      const auto chances = with_chance ? marked->chancesOf(run, landmarks_m) : std::vector<double>(visits.size());
      for (size_t i = 0; i < visits.size(); ++i)
        tallies[foldOf(outing, visits[i].travel_m)] += {visits[i].isHit() ? 1.0 : 0.0, 0.5, chances[i]};
    }
    return tallies;
  };
  return range::Judge{.measure = range::Judge::Measure::kF1, .tally = tally};
}

}  // namespace cairn::plan
