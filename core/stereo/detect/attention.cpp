#include "core/stereo/detect/attention.h"

#include <Eigen/Core>

namespace cairn::stereo {
namespace {

using Responses = Eigen::Array<float, kResponseCount, 1>;

/// A winner's bump of activity covers its cell and a neighbour to each side.
constexpr int kBumpCells = 1;
/// What the cells allow; measured on real pairs.
constexpr double kAttentionSigmaPx = 0.6;
constexpr double kFieldsSigmaPx = 1.2;

Responses responsesAt(const FeatureMaps& maps, int x, double y) {
  y = std::clamp(y, 0.0, maps.height() - 1.0);
  x = std::clamp(x, 0, maps.width() - 1);
  const int above = std::min(static_cast<int>(y), maps.height() - 2);
  const auto share = static_cast<float>(y - above);
  Responses values;
  for (int i = 0; i < kResponseCount; ++i)
    values(i) = (1 - share) * maps.row(i, above)[x] + share * maps.row(i, above + 1)[x];
  return values;
}

/// Catmull-Rom, at the share `t` of the way from `cells[1]` to `cells[2]`.
Responses between(const Responses* cells, float t) {
  return cells[1] + 0.5F * t *
                        (cells[2] - cells[0] +
                         t * (2 * cells[0] - 5 * cells[1] + 4 * cells[2] - cells[3] +
                              t * (3 * (cells[1] - cells[2]) + cells[3] - cells[0])));
}

/// The features under a winner.
class Target {
 public:
  static constexpr int kCells = 2 * kBumpCells + 1;

  Target(const FeatureMaps& maps, MapCell winner, const MapValues& weights) {
    for (int i = 0; i < kResponseCount; ++i)
      weights_(i) = weights[2 * static_cast<size_t>(i)] + weights[2 * static_cast<size_t>(i) + 1];
    for (size_t i = 0; i < cells_.size(); ++i) {
      cells_[i] = responsesAt(maps, winner.x - kBumpCells + static_cast<int>(i), winner.y);
      energy_ += (weights_ * cells_[i].square()).sum();
    }
  }

  /// From 0 to 1. A product of responses of unlike sign joins no two maps, and so counts as nothing.
  [[nodiscard]] double likenessOf(const Responses* cells, float t) const {
    float shared = 0;
    float energy = energy_;
    for (size_t i = 0; i < cells_.size(); ++i) {
      const Responses seen = between(cells + i, t);
      shared += (weights_ * (seen * cells_[i]).max(0)).sum();
      energy += (weights_ * seen.square()).sum();
    }
    return 2 * shared / energy;
  }

 private:
  Responses weights_;
  std::array<Responses, kCells> cells_;
  float energy_ = 1e-12F;
};

/// The input that one row of the right maps gives the right field. What both eyes show excites, and what only one shows
/// inhibits.
float coupledInput(const Responses& own, const Responses& other, const Responses& weights) {
  const Responses shared = (own * other > 0).select(own.abs().min(other.abs()), 0);
  return (weights * shared).sum() / ((weights * (own.abs() + other.abs() - shared)).sum() + 1e-12F);
}

/// A response's weight is that of the map which it fills at this place.
Responses weightsAt(const Responses& responses, const MapValues& weights) {
  Responses chosen;
  for (int i = 0; i < kResponseCount; ++i) chosen(i) = weights[2 * static_cast<size_t>(i) + (responses(i) < 0 ? 1 : 0)];
  return chosen;
}

}  // namespace

MapValues biasedTowards(const MapValues& weights, const MapValues& target, double gain) {
  const float strongest = std::max(*std::ranges::max_element(target), 1e-12F);
  MapValues biased{};
  for (size_t i = 0; i < biased.size(); ++i)
    biased[i] = weights[i] * (1 + static_cast<float>(gain) * target[i] / strongest);
  return biased;
}

Match FieldPairing::pair(const FeatureMaps& left, const Fixation& fixation, const FeatureMaps& right,
                         const SearchLine& line, FieldSearch& search) {
  const Settings& settings = search.settings();
  if (settings.bias == 0) return fixation.match();
  const MapCell winner = fixation.left;
  const MapValues weights = biasedTowards(mapWeights(settings), left.at(winner.x, winner.y), settings.bias);
  const int first = std::max(winner.x - line.range.mostCells(), 0);
  const int last = std::min(winner.x - line.range.leastCells(), right.width() - 1);
  stimulus_.resize(right.width(), right.height());
  stimulus_.fill(0);
  const int top_row = std::max(winner.y - kBumpCells, 0);
  const int bottom_row = std::min(winner.y + kBumpCells, right.height() - 1);
  // Each cell of the winner's bump has its say, shifted by its place in the bump.
  for (int y = top_row; y <= bottom_row; ++y) {
    for (int beside = -kBumpCells; beside <= kBumpCells; ++beside) {
      const Responses own = responsesAt(left, winner.x + beside, y);
      const Responses biased = weightsAt(own, weights);
      for (int x = first; x <= last; ++x) {
        const Responses other = responsesAt(right, x + beside, y + line.rowsDownAt((winner.x - x) * kCellPx) / kCellPx);
        stimulus_(x, y) += coupledInput(own, other, biased) / Target::kCells;
      }
    }
  }
  const std::optional<MapCell> partner = search.competeAgain(winner, stimulus_);
  if (!partner) return {MatchStatus::kUnpaired};

  // The bump of activity is wider than a cell, and its input tells where between the cells its top lies.
  const auto input = [&](int x) {
    double sum = 0;
    for (int y = top_row; y <= bottom_row; ++y) sum += stimulus_(std::clamp(x, 0, right.width() - 1), y);
    return sum;
  };
  int top = partner->x;
  if (std::max(input(top - 1), input(top + 1)) > input(top)) top += input(top + 1) > input(top - 1) ? 1 : -1;
  const double drop = input(top) - std::min(input(top - 1), input(top + 1));
  const double offset = drop > 0 ? std::clamp((input(top + 1) - input(top - 1)) / (2 * drop), -0.5, 0.5) : 0;
  const double disparity_px = (winner.x - top - offset) * kCellPx;
  return {MatchStatus::kAccepted, disparity_px, kFieldsSigmaPx, line.rowsDownAt(disparity_px)};
}

Match attend(const FeatureMaps& left, MapCell winner, const FeatureMaps& right, const SearchLine& line,
             const Settings& settings) {
  constexpr int kStepsPerCell = 2;
  const Target target(left, winner, mapWeights(settings));
  const auto sample = [&](int x) {
    return responsesAt(right, x, winner.y + line.rowsDownAt((winner.x - x) * kCellPx) / kCellPx);
  };
  const int first = std::max(winner.x - line.range.mostCells() - 1, 0);
  const int last = std::min(winner.x - line.range.leastCells(), right.width() - 2);
  std::array<Responses, Target::kCells + 3> window;
  for (size_t i = 0; i < window.size(); ++i) window[i] = sample(first - kBumpCells - 1 + static_cast<int>(i));

  RivalPeaks peaks;
  std::array<double, 3> likeness = {2, 2, 2};
  for (int x = first; x <= last; ++x) {
    for (int step = 0; step < kStepsPerCell; ++step) {
      likeness = {likeness[1], likeness[2], target.likenessOf(window.data(), static_cast<float>(step) / kStepsPerCell)};
      if (likeness[1] <= 1.5) peaks.offer(x * kStepsPerCell + step - 1, likeness[0], likeness[1], likeness[2]);
    }
    std::shift_left(window.begin(), window.end(), 1);
    window.back() = sample(x + kBumpCells + 3);
  }

  Match match{.disparity_px = (winner.x - peaks.place / kStepsPerCell) * kCellPx,
              .sigma_px = kAttentionSigmaPx,
              .correlation = peaks.best,
              .rival = peaks.rival};
  match.row_offset_px = line.rowsDownAt(match.disparity_px);
  match.status = peaks.best < settings.likeness            ? MatchStatus::kNoLikeness
                 : match.ambiguity() > settings.uniqueness ? MatchStatus::kAmbiguous
                                                           : MatchStatus::kAccepted;
  return match;
}

}  // namespace cairn::stereo
