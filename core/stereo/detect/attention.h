#pragma once

#include "core/stereo/detect/field_search.h"

namespace cairn::stereo {

/// Where the partner of a left place may lie: at the disparity d, `rows_down_px + slope d` lower.
struct SearchLine {
  DisparityRange range;
  double rows_down_px = 0;
  double slope = 0;

  [[nodiscard]] double rowsDownAt(double disparity_px) const { return rows_down_px + slope * disparity_px; }
};

/// The paper's short-term bias: the weights, raised for the maps that make up `target`.
MapValues biasedTowards(const MapValues& weights, const MapValues& target, double gain);

/// The paper's second look at a left winner. The maps' coupling narrows to that place, their weights are biased towards
/// its features, and the right field competes again along `line`. Its winner is the partner.
class FieldPairing {
 public:
  Match pair(const FeatureMaps& left, const Fixation& fixation, const FeatureMaps& right, const SearchLine& line,
             FieldSearch& search);

 private:
  Plane stimulus_;
};

/// In place of the right field: weights the right eye's maps by the features under a left winner, and finds where along
/// `line` they answer most. The answer is divided by the energy of both, so that a place wins by being alike and not by
/// being strong.
Match attend(const FeatureMaps& left, MapCell winner, const FeatureMaps& right, const SearchLine& line,
             const Settings& settings);

}  // namespace cairn::stereo
