#include "core/range/evaluate/passes.h"

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/common/text.h"
#include "core/range/evaluate/warping.h"

namespace cairn::range {
namespace {

/// Fitted with SignatureFit. Lengths are in horizons, and scores in likeness times horizons.
struct PassFit {
  double toll = 0.3;
  double stretch = 1.8;
  double drop = 1.25;
  double least_score = 1;
  double shortest = 4;
  /// The mean likeness that is enough for short runs with a common start.
  double route_likeness = 0.18;
  /// The proof of a pass adds to its score how much that falls when it is slid along the path, which in a bare corridor
  /// is nothing, and the score beyond its ends, until the two ways are `apart`.
  double least_proof = 5.7;
  double slide = 1.1;
  double contrast_weight = 1.15;
  double apart = 1;
  double farthest_beyond = 6;
  double beyond_weight = 1.55;
  double fine_stretch = 2;
  /// Where the ways part, the last of a pass is no longer of one place.
  double trim = 0.5;
  /// The warp is averaged over this length either way, so that it follows the odometry's drift but no single edge.
  double smoothing = 1;
};
constexpr PassFit kPassFit;

constexpr double kFineHorizons = 0.05;
constexpr size_t kLeastStride = 4;
constexpr size_t kMostStride = 8;
/// The search costs the square of this.
constexpr size_t kMostCoarseSteps = 10'000;
/// Runs that start together are one route if they agree over this share of the shorter.
constexpr double kRouteShare = 0.6;

double between(const std::vector<double>& from, const std::vector<double>& to, double at) {
  const auto above = static_cast<size_t>(std::ranges::upper_bound(from, at) - from.begin());
  if (above == 0 || above == from.size()) return above == 0 ? to.front() : to.back();
  return std::lerp(to[above - 1], to[above], (at - from[above - 1]) / (from[above] - from[above - 1]));
}

double horizonOf(const RangeLog& log) {
  std::vector<double> ranges_m;
  for (size_t record = 0; record < log.size(); record += log.size() / 100 + 1)
    ranges_m.insert(ranges_m.end(), log.rangesM(record).begin(), log.rangesM(record).end());
  return std::max(0.01, std::fmin(1.0, 2 * quantile(ranges_m, 0.95)));
}

void checkOneRobot(const std::vector<Run>& runs) {
  const auto bearings = [](const Run& run) {
    return bearingsOf(orThrow(chooseChannels(run.log.rig(), {.sensors = "all"}), run.name));
  };
  for (const Run& run : runs) {
    if (run.log.empty()) throw Error("{} has no records", run.name);
    if (!sameBearings(bearings(run), bearings(runs.front()))) {
      throw Error("{} has sensors at {}, and {} at {}; only runs of one robot can be compared", run.name,
                  bearingsText(bearings(run)), runs.front().name, bearingsText(bearings(runs.front())));
    }
  }
}

class PassFinder {
 public:
  PassFinder(const std::vector<Run>& runs, const Settings& settings, Passes& passes, const Progress& progress)
      : runs_(runs), step_m_(kFineHorizons * passes.horizon_m), same_start_m_(settings.align_m) {
    double steps = 0;
    for (const Run& run : runs) steps += run.log.lengthM() / step_m_;
    stride_ = std::clamp(static_cast<size_t>(steps / kMostCoarseSteps) + 1, kLeastStride, kMostStride);
    passes.searched_share = std::min(1.0, kMostCoarseSteps * kMostStride / steps);
    fine_ = parallelMap(runs.size(), progress, [&](size_t i, const Progress&) {
      const auto count = static_cast<size_t>(passes.searched_share * runs[i].log.lengthM() / step_m_) + 1;
      return signaturesOf(runs[i].log, passes.horizon_m, step_m_, count);
    });
    for (const Signatures& fine : fine_) {
      Signatures& coarse = coarse_.emplace_back();
      for (size_t i = 0; i < fine.size(); i += stride_) coarse.push_back(fine[i]);
    }
    likeness_.emplace(coarse_, Likeness::Purpose::kRecognising);
    fine_likeness_.emplace(coarse_, Likeness::Purpose::kAligning);
  }

  [[nodiscard]] std::vector<PassPair> find(size_t a, size_t b, const Progress& progress) const {
    const WarpCosts costs{static_cast<float>(kPassFit.toll), static_cast<float>(kPassFit.stretch),
                          static_cast<float>(coarseSteps(kPassFit.drop)),
                          static_cast<float>(coarseSteps(kPassFit.least_score))};
    const auto least_lag = static_cast<size_t>(a == b ? coarseSteps(kPassFit.shortest) : 0);
    std::vector<Warp> kept;
    if (auto route = a == b ? std::nullopt : sharedRoute(a, b, costs)) kept.push_back(std::move(*route));
    for (Warp& warp : localWarps(coarse_[a], coarse_[b], *likeness_, costs, least_lag, progress)) {
      if (isProven(a, b, warp) && std::ranges::none_of(kept, [&](const Warp& other) { return rivals(warp, other); }))
        kept.push_back(std::move(warp));
    }
    std::ranges::sort(kept, {}, [](const Warp& warp) { return std::pair(warp.matches[0].b, warp.matches[0].a); });
    std::vector<PassPair> pairs;
    for (const Warp& warp : kept) {
      if (PassPair pair = refined(a, b, warp); pair.a_m.size() > 1) pairs.push_back(std::move(pair));
    }
    return pairs;
  }

 private:
  [[nodiscard]] double coarseSteps(double horizons) const {
    return horizons / kFineHorizons / static_cast<double>(stride_);
  }

  /// Short runs of one route have too few features to prove it, but their common start speaks for them.
  [[nodiscard]] std::optional<Warp> sharedRoute(size_t a, size_t b, WarpCosts costs) const {
    constexpr size_t kLongestShortRun = 300;
    const size_t shorter = std::min(coarse_[a].size(), coarse_[b].size());
    if (std::max(coarse_[a].size(), coarse_[b].size()) > kLongestShortRun) return std::nullopt;
    const double within = same_start_m_ / step_m_ / static_cast<double>(stride_) + 1;
    costs.least_score = static_cast<float>(kPassFit.route_likeness) * static_cast<float>(shorter);
    costs.toll = 0;
    costs.drop = std::numeric_limits<float>::max();
    for (Warp& warp : localWarps(coarse_[a], coarse_[b], *likeness_, costs, 0, {})) {
      const Match first = warp.matches.front();
      if (std::abs(static_cast<double>(first.a) - static_cast<double>(first.b)) <= within &&
          static_cast<double>(warp.matches.back().a - first.a) >= kRouteShare * static_cast<double>(shorter))
        return warp;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool isProven(size_t a, size_t b, const Warp& warp) const {
    const Match first = warp.matches.front();
    const Match last = warp.matches.back();
    if (static_cast<double>(std::min(last.a - first.a, last.b - first.b)) < coarseSteps(kPassFit.shortest))
      return false;
    const auto slid_score = [&](long slide) {
      double score = 0;
      for (const Match match : warp.matches) {
        const long slid = std::clamp(static_cast<long>(match.b) + slide, 0L, std::ssize(coarse_[b]) - 1);
        score += (*likeness_)(coarse_[a][match.a], coarse_[b][static_cast<size_t>(slid)]);
      }
      return score;
    };
    const long slide = std::lround(coarseSteps(kPassFit.slide));
    const double contrast = slid_score(0) - std::max(slid_score(slide), slid_score(-slide));
    return kPassFit.contrast_weight * contrast + warp.score +
               kPassFit.beyond_weight * (scoreBeyond(a, b, first, -1) + scoreBeyond(a, b, last, 1)) >=
           coarseSteps(kPassFit.least_proof);
  }

  /// True passes end where their ways part. Look-alikes end where the ways go on together and the views differ.
  [[nodiscard]] double scoreBeyond(size_t a, size_t b, Match end, long direction) const {
    const auto place = [&](size_t run, size_t index, long steps) {
      const RangeLog& log = runs_[run].log;
      const double coarse_m = step_m_ * static_cast<double>(stride_);
      const auto at = static_cast<double>(static_cast<long>(index) + direction * steps);
      return log.pose(nearestIndex(log.travelM(), log.travelM().front() + coarse_m * at)).position;
    };
    const auto way_on = [&](size_t run, size_t index, long steps) {
      const Point from = place(run, index, 0);
      return Pose{from, directionOf(from - place(run, index, -std::lround(coarseSteps(2))))}.toInner(
          place(run, index, steps));
    };
    double score = 0;
    for (long steps = 1; runs_[a].log.hasPoses() && static_cast<double>(steps) < coarseSteps(kPassFit.farthest_beyond);
         ++steps) {
      const Match at{end.a + static_cast<size_t>(direction * steps), end.b + static_cast<size_t>(direction * steps)};
      if (at.a >= coarse_[a].size() || at.b >= coarse_[b].size() ||
          length(way_on(a, end.a, steps) - way_on(b, end.b, steps)) > kPassFit.apart * step_m_ / kFineHorizons)
        break;
      score += (*likeness_)(coarse_[a][at.a], coarse_[b][at.b]) - kPassFit.toll;
    }
    return score;
  }

  /// Whether both pair much the same stretches, so that at most one of them can be right.
  static bool rivals(const Warp& warp, const Warp& other) {
    const auto shares = [&](size_t Match::*side) {
      const size_t from = std::max(warp.matches.front().*side, other.matches.front().*side);
      const size_t to = std::min(warp.matches.back().*side, other.matches.back().*side);
      return to > from && 3 * (to - from) > warp.matches.back().*side - warp.matches.front().*side;
    };
    if (!shares(&Match::a) || !shares(&Match::b)) return false;
    // Laps of one loop overlap too, but a whole lap apart.
    const Match middle = warp.matches[warp.matches.size() / 2];
    const Match nearest =
        *std::ranges::lower_bound(other.matches.begin(), other.matches.end() - 1, middle.a, {}, &Match::a);
    return std::abs(static_cast<long>(middle.b - middle.a) - static_cast<long>(nearest.b - nearest.a)) < kLeastLapSteps;
  }

  [[nodiscard]] PassPair refined(size_t a, size_t b, const Warp& warp) const {
    const size_t first_a = warp.matches.front().a * stride_;
    std::vector<double> coarse_a;
    std::vector<double> coarse_b;
    for (const Match match : warp.matches) {
      coarse_a.push_back(static_cast<double>(match.a * stride_));
      coarse_b.push_back(static_cast<double>(match.b * stride_));
    }
    std::vector<size_t> guide(warp.matches.back().a * stride_ - first_a + 1);
    size_t longest_leap = 0;
    for (size_t i = 0; i < guide.size(); ++i) {
      guide[i] = static_cast<size_t>(between(coarse_a, coarse_b, static_cast<double>(first_a + i)));
      if (i > 0) longest_leap = std::max(longest_leap, guide[i] - guide[i - 1]);
    }
    const auto matches = warpNear(fine_[a], fine_[b], *fine_likeness_, static_cast<float>(kPassFit.fine_stretch),
                                  first_a, guide, std::max(2 * stride_, longest_leap));
    // Along the diagonal, both sequences are treated alike and each stays ascending.
    const auto radius = static_cast<size_t>(kPassFit.smoothing / kFineHorizons);
    PassPair pair{a, b};
    const auto trim = static_cast<size_t>(kPassFit.trim / kFineHorizons);
    const auto parts_at = [&](Match end) {
      return std::min({end.a, end.b, coarse_[a].size() - 1 - end.a, coarse_[b].size() - 1 - end.b}) * stride_ > trim;
    };
    for (size_t i = parts_at(warp.matches.front()) ? trim : 0;
         i + (parts_at(warp.matches.back()) ? trim : 0) < matches.size(); ++i) {
      const size_t reach = std::min({radius, i, matches.size() - 1 - i});
      double sum_a = 0;
      double sum_b = 0;
      for (const Match match : std::span(matches).subspan(i - reach, 2 * reach + 1)) {
        sum_a += static_cast<double>(match.a);
        sum_b += static_cast<double>(match.b);
      }
      const double scale_m = step_m_ / static_cast<double>(2 * reach + 1);
      pair.a_m.push_back(runs_[a].log.travelM().front() + scale_m * sum_a);
      pair.b_m.push_back(runs_[b].log.travelM().front() + scale_m * sum_b);
    }
    return pair;
  }

  static constexpr long kLeastLapSteps = 20;

  const std::vector<Run>& runs_;
  double step_m_;
  double same_start_m_;
  /// Passes are found on every so many signatures, and refined on all.
  size_t stride_ = 0;
  std::vector<Signatures> fine_;
  std::vector<Signatures> coarse_;
  std::optional<Likeness> likeness_;
  std::optional<Likeness> fine_likeness_;
};

/// As when a run is compared with a part that was cut from it. No two real passes read exactly alike for long.
bool isOneRecording(const PassPair& pair, const std::vector<Run>& runs) {
  constexpr size_t kRecords = 10;
  const RangeLog& a = runs[pair.a].log;
  const RangeLog& b = runs[pair.b].log;
  const double middle_m = pair.a_m[pair.a_m.size() / 2];
  const size_t in_a = nearestIndex(a.travelM(), middle_m);
  const size_t in_b = nearestIndex(b.travelM(), pair.inB(middle_m));
  const auto readings = [count = kRecords](const RangeLog& log, size_t first) {
    return std::as_bytes(
        std::span(log.rangesM(first).data(), std::min(count, log.size() - first) * log.rangesM(0).size()));
  };
  for (size_t record = in_b - std::min(in_b, kRecords); record < std::min(in_b + kRecords, b.size()); ++record) {
    if (std::ranges::equal(readings(a, in_a), readings(b, record))) return true;
  }
  return false;
}

std::vector<PassPair> fromTheirStarts(const std::vector<Run>& runs) {
  std::vector<PassPair> pairs;
  for (size_t a = 0; a < runs.size(); ++a) {
    for (size_t b = a + 1; b < runs.size(); ++b) {
      const double length_m = std::min(runs[a].log.lengthM(), runs[b].log.lengthM());
      const double a_m = runs[a].log.travelM().front();
      const double b_m = runs[b].log.travelM().front();
      pairs.push_back({a, b, {a_m, a_m + length_m}, {b_m, b_m + length_m}});
    }
  }
  return pairs;
}

}  // namespace

double PassPair::inA(double travel_in_b_m) const { return between(b_m, a_m, travel_in_b_m); }
double PassPair::inB(double travel_in_a_m) const { return between(a_m, b_m, travel_in_a_m); }

double Passes::lengthM() const {
  double length_m = 0;
  for (const PassPair& pair : pairs) length_m += pair.lengthM();
  return length_m;
}

bool Passes::includes(size_t run) const {
  return std::ranges::any_of(pairs, [&](const PassPair& pair) { return pair.a == run || pair.b == run; });
}

std::vector<PassPair> Passes::from(size_t run) const {
  std::vector<PassPair> own;
  for (const PassPair& pair : pairs) {
    if (pair.a == run) own.push_back(pair);
    if (pair.b == run) own.push_back({pair.b, pair.a, pair.b_m, pair.a_m});
  }
  return own;
}

Result<Passes> findPasses(const std::vector<Run>& runs, const Settings& settings, const Progress& progress) {
  return guarded([&] {
    if (runs.empty()) throw Error("there are no runs to compare");
    checkOneRobot(runs);
    Passes passes{.horizon_m = horizonOf(runs.front().log)};
    if (settings.align_m == 0) {
      passes.pairs = fromTheirStarts(runs);
      return passes;
    }
    const PassFinder finder(runs, settings, passes, progress.step(0, 4));
    std::vector<std::pair<size_t, size_t>> tasks;
    for (size_t a = 0; a < runs.size(); ++a) {
      for (size_t b = a; b < runs.size(); ++b) tasks.emplace_back(a, b);
    }
    for (const auto& found : parallelMap(tasks.size(), progress, [&](size_t i, const Progress& own) {
           return finder.find(tasks[i].first, tasks[i].second, own);
         })) {
      passes.pairs.insert(passes.pairs.end(), found.begin(), found.end());
    }
    return passes;
  });
}

Result<Passes> requirePasses(const std::vector<Run>& runs, const Settings& settings, const Progress& progress) {
  auto passes = findPasses(runs, settings, progress);
  if (passes && passes->pairs.empty()) return tl::unexpected(Error("{}", describe(*passes, runs)));
  return passes;
}

std::string describe(const Passes& passes, const std::vector<Run>& runs) {
  std::string text;
  if (passes.pairs.empty()) {
    text = fmt::format(
        "{}, so there is nothing to compare. That takes {:.2g} m with doors, corners or furniture, driven twice in one "
        "direction",
        runs.size() == 1 ? runs[0].name + " passes no stretch twice" : "the runs share no stretch",
        kPassFit.shortest * passes.horizon_m);
  } else {
    text = fmt::format("the figures rest on {:.{}f} m driven twice, in {} {} of passes", passes.lengthM(),
                       passes.lengthM() < 10 ? 1 : 0, passes.pairs.size(), passes.pairs.size() == 1 ? "pair" : "pairs");
    std::vector<std::string> alone;
    for (size_t run = 0; run < runs.size(); ++run) {
      const auto shared = [&](const PassPair& pair) { return pair.a != pair.b && (pair.a == run || pair.b == run); };
      if (runs.size() > 1 && std::ranges::none_of(passes.pairs, shared)) alone.push_back(runs[run].name);
    }
    if (std::ranges::any_of(passes.pairs, [&](const PassPair& pair) { return isOneRecording(pair, runs); }))
      text += "; some runs hold the very same records, which flatters the figures";
    if (!alone.empty()) text += "; no stretch is shared with another run by " + joined(alone);
  }
  if (passes.searched_share < 1)
    text += fmt::format("; only the first {:.2g}% of each run was searched", 100 * passes.searched_share);
  return text;
}

}  // namespace cairn::range
