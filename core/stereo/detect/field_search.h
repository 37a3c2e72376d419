#pragma once

#include <optional>
#include <vector>

#include "core/stereo/kernels/fields.h"
#include "core/stereo/landmark.h"

namespace cairn::stereo {

/// The outcome of one competition.
struct Fixation {
  MapCell left;
  /// The right field's winner in the same row, if there is one.
  std::optional<MapCell> right;
  /// False if the time ran out before the left field had a winner.
  bool won = true;

  /// The two winners as a match.
  [[nodiscard]] Match match() const;
};

/// A disc of inhibition of return, in pixels of each picture.
struct InhibitedRegion {
  std::array<Spot, 2> centres;
  double radius_px = 0;
  /// Falls from 1 with each fixation.
  double strength = 1;
};

/// Lets the fields compete over two saliency maps, for one target after another.
class FieldSearch {
 public:
  /// Starts afresh, with the fields at rest and nothing inhibited.
  void start(const Plane& left, const Plane& right, DisparityRange range, const Settings& settings);

  /// One iteration of the fields. After a fixation, call moveOn() or follow().
  std::optional<Fixation> step();
  /// Steps until there is a fixation.
  Fixation settle();

  /// The left field keeps its winner, and the right one starts again from rest under this stimulus. Returns its winner
  /// in the same row, if one rises in time.
  std::optional<MapCell> competeAgain(MapCell left, const Plane& right);

  /// Inhibits a place, lets older inhibition fade, and starts the next competition.
  void moveOn(const InhibitedRegion& visited);
  /// The cameras have turned: the activity moves by `shifts` and goes on under new stimuli, coupled over `range` only.
  void follow(const Plane& left, const Plane& right, const std::array<MapCell, 2>& shifts, DisparityRange range);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const FieldPair& fields() const { return fields_; }
  [[nodiscard]] const std::vector<InhibitedRegion>& inhibited() const { return inhibited_; }
  /// Iterations of the present competition.
  [[nodiscard]] int steps() const { return steps_; }

 private:
  void present(const Plane& left, const Plane& right);
  void stimulate();
  [[nodiscard]] std::optional<MapCell> partnerOf(MapCell left) const;

  Settings settings_;
  DisparityRange range_;
  FieldPair fields_;
  /// Column by column, as the fields hold them.
  std::array<Plane, 2> saliency_;
  std::vector<InhibitedRegion> inhibited_;
  int steps_ = 0;
  int steps_held_ = 0;
};

}  // namespace cairn::stereo
