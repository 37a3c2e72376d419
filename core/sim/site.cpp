#include "core/sim/site.h"

#include "core/common/random.h"
#include "core/sim/surroundings.h"

namespace cairn::sim {
namespace {

constexpr double kHalfWidthM = 1.15;
constexpr double kBoxM = 0.4;
constexpr double kBoxSideM = kHalfWidthM - kBoxM / 2 - 0.03;
constexpr double kEndRoomM = 1.6;

Pose legStart(const std::vector<Point>& way, size_t leg) { return {way[leg], directionOf(way[leg + 1] - way[leg])}; }

/// East, then north or south, then east again, so that the corridor never meets itself.
std::vector<Point> layWay(double length_m, Random& random) {
  std::vector<Point> way = {{}};
  for (double left_m = length_m; left_m > 0;) {
    const double drawn_m = random.uniform(8, 15);
    const double leg_m = left_m - drawn_m < 4 ? left_m : drawn_m;
    const Point direction = way.size() % 2 == 1 ? Point{1, 0} : Point{0, random.chance(0.5) ? 1.0 : -1.0};
    way.push_back(way.back() + leg_m * direction);
    left_m -= leg_m;
  }
  return way;
}

/// `side` is 1 for the left wall and -1 for the right.
std::vector<Point> layWall(const std::vector<Point>& way, double side, Random& random) {
  const double wall_m = side * kHalfWidthM;
  std::vector<Point> corners = {legStart(way, 0).toOuter(Point{-kEndRoomM, wall_m})};
  for (size_t leg = 0; leg + 1 < way.size(); ++leg) {
    const Pose start = legStart(way, leg);
    const double leg_m = length(way[leg + 1] - way[leg]);
    const bool is_last = leg + 2 == way.size();
    for (double from_m = (leg == 0 ? -1 : 2) + random.uniform(0, 1.5);;) {
      const bool is_pillar = random.chance(0.25);
      const double to_m = from_m + (is_pillar ? random.uniform(0.3, 0.5) : random.uniform(0.8, 1.4));
      if (to_m > leg_m + (is_last ? 1 : -2)) break;
      const double face_m = wall_m + side * (is_pillar ? -random.uniform(0.15, 0.3) : random.uniform(0.12, 0.7));
      for (const Point corner : {Point{from_m, wall_m}, {from_m, face_m}, {to_m, face_m}, {to_m, wall_m}}) {
        corners.push_back(start.toOuter(corner));
      }
      from_m = to_m + random.uniform(0.8, 3);
    }
    const double past_m = is_last ? kEndRoomM : -wall_m * start.toInner(legStart(way, leg + 1)).heading_rad / (kPi / 2);
    corners.push_back(start.toOuter(Point{leg_m + past_m, wall_m}));
  }
  return corners;
}

void addOutline(std::vector<Wall>& walls, const std::vector<Point>& corners) {
  for (size_t i = 0; i < corners.size(); ++i) walls.push_back({corners[i], corners[(i + 1) % corners.size()]});
}

Site completed(Site site) {
  site.world = {.title = "Simulated wing", .start = site.poseAt(0), .walls = site.scene.walls};
  for (const Box& box : site.scene.boxes) {
    for (const Wall& side : sidesOf(box)) site.world.walls.push_back(side);
  }
  return site;
}

}  // namespace

Site Site::wing(double length_m, uint64_t seed) {
  Random random(seed);
  Site site{.scene = {.seed = seed}, .way = layWay(length_m, random)};
  std::vector<Point> outline = layWall(site.way, 1, random);
  const std::vector<Point> right = layWall(site.way, -1, random);
  outline.insert(outline.end(), right.rbegin(), right.rend());
  addOutline(site.scene.walls, outline);
  for (size_t leg = 0; leg + 1 < site.way.size(); ++leg) {
    const double leg_m = length(site.way[leg + 1] - site.way[leg]);
    const Point place{random.uniform(0.4, 0.6) * leg_m, random.chance(0.5) ? kBoxSideM : -kBoxSideM};
    site.scene.boxes.push_back({legStart(site.way, leg).toOuter(Pose{place}), kBoxM, kBoxM});
  }
  return completed(site);
}

Site Site::bareCorridor(double length_m) {
  constexpr double kOutOfReachM = 100;
  Site site{.way = {{}, {length_m, 0}}};
  for (const double side_m : {-kHalfWidthM, kHalfWidthM}) {
    site.scene.walls.push_back({{-kOutOfReachM, side_m}, {length_m + kOutOfReachM, side_m}});
  }
  return completed(site);
}

Site Site::withBoxMoved(size_t box) const {
  Site site = *this;
  Pose& centre = site.scene.boxes.at(box).centre;
  centre = centre.toOuter(Pose{{1, -2 * legStart(way, box).toInner(centre.position).y_m}});
  return completed(site);
}

Site Site::withBoxAt(const Pose& centre) const {
  Site site = *this;
  site.scene.boxes.push_back({centre, kBoxM, kBoxM});
  return completed(site);
}

Pose Site::poseAt(double along_m) const {
  size_t leg = 0;
  for (; leg + 2 < way.size() && along_m > length(way[leg + 1] - way[leg]); ++leg)
    along_m -= length(way[leg + 1] - way[leg]);
  return legStart(way, leg).toOuter(Pose{{along_m, 0}});
}

}  // namespace cairn::sim
