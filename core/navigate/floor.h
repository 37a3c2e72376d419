#pragma once

#include <memory>

#include "core/common/drive.h"
#include "core/matching/beams.h"
#include "core/matching/distance_field.h"
#include "core/plan/occupancy.h"

namespace cairn::navigate {

/// The corners of a piece of floor that robots keep off, such as stairs.
using Zone = std::vector<Point>;

/// From zones that were drawn on a plan's picture.
std::vector<Zone> zonesOf(const std::vector<std::vector<plan::Pixel>>& zones, const plan::Frame& frame);

/// The room that a robot needs, from its turning point to the nearest obstacle.
struct Margins {
  /// To drive past.
  double pass_m = 0;
  /// To stop, facing any way, and turn round.
  double stand_m = 0;
  /// More than this is worth no detour.
  double comfort_m = 0;

  /// Sonars tell the robot's place less exactly than a laser does, so they get more.
  static Margins of(const Body& body, const Rig& rig);
};

/// Where one kind of robot may drive on a plan. Making one takes a moment; any threads may then share it.
class Floor {
 public:
  /// Points about half the robot's half width apart, on which paths are searched. The outermost have no clearance.
  struct Lattice {
    /// In 255ths of the comfortable clearance. Rows run along the frame's x.
    cv::Mat1b clearances;
    /// Of point (0, 0).
    Pose origin;
    double step_m = 0;

    [[nodiscard]] Point placeOf(cv::Point node) const {
      return origin.toOuter(step_m * Point{1.0 * node.x, 1.0 * node.y});
    }
    [[nodiscard]] cv::Point nodeAt(Point place) const;
  };

  /// Throws Error if the plan's cells or its extent do not suit a robot of this size.
  Floor(const plan::Grid& grid, const std::vector<Zone>& zones, const Body& body, const Rig& rig);

  [[nodiscard]] const Body& body() const { return body_; }
  [[nodiscard]] const Margins& margins() const { return margins_; }
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] bool hasZones() const { return has_zones_; }
  /// Against a robot half a metre wide, for which distances are chosen.
  [[nodiscard]] double size() const { return body_.half_width_m / 0.25; }

  /// To the nearest wall, unknown floor or zone. It levels off a little above the comfortable clearance.
  [[nodiscard]] double clearanceM(Point place) const;
  /// To the nearest wall alone, likewise.
  [[nodiscard]] double wallDistanceM(Point place) const;
  [[nodiscard]] bool isWall(Point place) const;
  /// Where the place is if not on free floor, as "in a wall"; otherwise empty.
  [[nodiscard]] std::string_view obstacleAt(Point place) const;

 private:
  /// From the plan's lower left corner.
  matching::Transform sheet_;
  Body body_;
  Margins margins_;
  bool has_zones_;
  /// The plan's cells, with the zones drawn in.
  cv::Mat1b cells_;
  matching::DistanceField walls_;
  matching::DistanceField obstacles_;
  Lattice lattice_;
};

using FloorPointer = std::shared_ptr<const Floor>;

}  // namespace cairn::navigate
