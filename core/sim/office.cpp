#include "core/sim/office.h"

#include "core/common/random.h"

namespace cairn::sim {
namespace {

/// Builds furniture in its own frame: x along its front, y towards its back.
class Carpenter {
 public:
  Carpenter(Scene& scene, uint64_t seed) : scene_(scene), random_(seed) {}

  void desk(const Pose& place) {
    part(place, {0, 0}, 1.5, 0.7, 0.70, 0.74);
    part(place, {-0.72, 0}, 0.05, 0.66, 0, 0.70);
    part(place, {0.52, 0}, 0.42, 0.62, 0.05, 0.70);
    const double monitor_m = random_.uniform(-0.4, 0);
    part(place, {monitor_m, -0.1}, 0.08, 0.08, 0.74, 0.86);
    part(place, {monitor_m, -0.15}, 0.52, 0.05, 0.86, 1.2);
    clutter(place, 0.3, 0.7, -0.2, 0.74);
  }

  void shelf(const Pose& place) {
    for (const double side_m : {-0.6, 0.6}) part(place, {side_m, 0}, 0.03, 0.34, 0, 1.9);
    for (const double level_m : {0.1, 0.55, 1.0, 1.45}) {
      part(place, {0, 0}, 1.17, 0.32, level_m - 0.03, level_m);
      clutter(place, -0.55, 0.55, -0.03, level_m);
    }
  }

  void cabinet(const Pose& place) {
    const double height_m = random_.uniform(0.7, 1.3);
    part(place, {0, 0}, 0.8, 0.45, 0, height_m);
    clutter(place, -0.35, 0.35, -0.1, height_m);
  }

  void chair(const Pose& place) {
    part(place, {0, 0}, 0.06, 0.06, 0, 0.42);
    part(place, {0, 0}, 0.45, 0.45, 0.42, 0.48);
    part(place, {0, 0.22}, 0.42, 0.05, 0.55, 0.95);
  }

  void carton(Point place) {
    part({place, random_.uniform(0, kPi)}, {0, 0}, random_.uniform(0.3, 0.5), 0.3, 0, random_.uniform(0.25, 0.45));
  }

 private:
  void part(const Pose& place, Point offset, double length_m, double width_m, double bottom_m, double top_m) {
    scene_.boxes.push_back({place.toOuter(Pose{offset}), length_m, width_m, bottom_m, top_m});
  }

  /// A row of books and boxes with gaps between them.
  void clutter(const Pose& place, double from_m, double to_m, double back_m, double bottom_m) {
    for (double x_m = from_m; x_m < to_m - 0.1;) {
      const double length_m = std::min(random_.uniform(0.07, 0.3), to_m - x_m);
      part(place, {x_m + length_m / 2, back_m}, length_m, 0.2, bottom_m, bottom_m + random_.uniform(0.12, 0.34));
      x_m += length_m + random_.uniform(0.02, 0.25);
    }
  }

  Scene& scene_;
  Random random_;
};

}  // namespace

Scene office(uint64_t seed) {
  Scene scene = Scene::room(7, 7, seed);
  Carpenter carpenter(scene, seed);
  carpenter.desk({{2.6, 6.6}, 0});
  carpenter.shelf({{4.6, 6.8}, 0});
  carpenter.shelf({{6.8, 4.9}, -kPi / 2});
  carpenter.cabinet({{6.75, 2.9}, -kPi / 2});
  carpenter.desk({{4.4, 1.9}, -0.6 * kPi});
  carpenter.shelf({{2.9, 0.2}, kPi});
  carpenter.cabinet({{1.6, 0.25}, kPi});
  carpenter.chair({{3.3, 5.0}, -1});
  carpenter.carton({2.4, 2.5});
  carpenter.carton({3.9, 3.9});
  return scene;
}

}  // namespace cairn::sim
