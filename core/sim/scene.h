#pragma once

#include <cstdint>
#include <vector>

#include "core/sim/texture.h"
#include "core/sim/world.h"

namespace cairn::sim {

/// A place or a direction in space: x and y as on the floor, z up from it.
struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A piece of furniture, a person or a test target. Its length lies along the heading.
struct Box {
  Pose centre;
  double length_m = 0.5;
  double width_m = 0.5;
  double bottom_m = 0;
  double top_m = 0.8;
};

/// Textured rooms for the simulated cameras. The seed decides every colour, picture and door.
struct Scene {
  std::vector<Wall> walls;
  std::vector<Box> boxes;
  double ceiling_m = 2.5;
  /// The size of doors, pictures and grain: 1 in a building, about 0.08 in a doll's house.
  double scale = 1;
  /// From 0 for a grey corridor to 1.
  double colourfulness = 1;
  uint64_t seed = 1;

  /// The world's walls, bare, so that cameras and range sensors see the same shapes.
  static Scene of(const World& world, uint64_t seed = 1);
  /// Four walls from the origin to (length_m, width_m).
  static Scene room(double length_m, double width_m, uint64_t seed = 1);

  /// Stands up to `count` boxes against the walls, none reaching more than 0.5 m x scale into the room.
  void furnish(int count);
};

struct SceneHit {
  Colour colour;
  /// Along the ray; infinite if it meets nothing.
  double distance_m;
};

/// The scene from one eye. Making one sorts the surfaces by bearing, so make one for each picture and cast all of its
/// rays, from any number of threads. It keeps no reference to the scene.
class Viewpoint {
 public:
  Viewpoint(const Scene& scene, Vector3 eye_m);

  /// `direction` may have any length. Detail finer than `spread_rad`, the angle that a pixel covers, is averaged away.
  [[nodiscard]] SceneHit look(Vector3 direction, double spread_rad = 0) const;

 private:
  /// An upright rectangle, measured from the eye.
  struct Face {
    Point from;
    Point span;
    double length_m;
    double bottom_m;
    double top_m;
    Surface surface;
  };
  struct Lid {
    Box box;
    Point along;
    Surface surface;
  };
  struct Contact;

  void addFace(Wall wall, double bottom_m, double top_m, Surface surface);
  void meetFaces(Vector3 direction, Contact& nearest) const;
  void meetLids(Vector3 direction, Contact& nearest) const;

  Vector3 eye_m_;
  double ceiling_m_;
  double scale_;
  double colourfulness_;
  uint64_t seed_;
  std::vector<Face> faces_;
  std::vector<Lid> lids_;
  std::vector<std::vector<uint32_t>> faces_by_bearing_;
};

}  // namespace cairn::sim
