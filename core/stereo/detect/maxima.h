#pragma once

#include <span>
#include <vector>

#include "core/stereo/detect/matcher.h"

namespace cairn::stereo {

/// A local maximum of the saliency, in pixels.
struct Maximum {
  Spot pixel;
  double saliency = 0;
};

/// Keeps its memory from one picture to the next.
class MaximaFinder {
 public:
  void find(const Plane& saliency);
  /// In no order.
  [[nodiscard]] std::span<Maximum> maxima() { return maxima_; }

 private:
  std::vector<MapCell> cells_;
  std::vector<Maximum> maxima_;
};

/// How far apart landmarks must lie in a picture of this size.
double spacingPx(int width, int height, const Settings& settings);

/// Picks landmarks among the maxima of the saliency. Every factor of a candidate's score is at most 1, so one whose
/// saliency alone is below the best finished score need not be matched yet, and most never are.
class MaximaSelector {
 public:
  /// Appends to `landmarks`, best first. Maxima at `favoured` places get a head start.
  void select(std::span<const Maximum> maxima, std::span<const Spot> favoured, const GreyPair& pair,
              const Settings& settings, std::vector<Landmark>& landmarks);

  /// Every place that the last selection matched, whatever became of it.
  [[nodiscard]] const std::vector<Landmark>& tried() const { return tried_; }
  void clear() { tried_.clear(); }

 private:
  struct Candidate {
    double score = 0;
    Maximum maximum;
    /// Its place in tried_, once it is matched.
    int trial = -1;
    /// How many landmarks have already had their effect on the score.
    size_t landmarks_seen = 0;

    bool operator<(const Candidate& other) const { return score < other.score; }
  };

  bool match(Candidate& candidate, const GreyPair& pair, const Settings& settings);

  Matcher matcher_;
  std::vector<Candidate> queue_;
  std::vector<Landmark> tried_;
};

}  // namespace cairn::stereo
