#include "app/experiments/omni/simulated_sets.h"

#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/common/table.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/picture.h"
#include "core/omni/camera/simulated_camera.h"

namespace cairn::omni {
namespace {

constexpr double kSensorNoise = 2;

Viewpoint placeAt(Point position, double heading_rad, std::optional<int> situation = {}) {
  return {{rounded(position.x_m, 4), rounded(position.y_m, 4)}, heading_rad, situation};
}

/// Near enough to fill most of one of the paper's sectors, and each time another one.
sim::Box bystanderAt(const Pose& camera, size_t image) {
  const double bearing_rad = radians(100 * (static_cast<double>(image % 3) - 1));
  return {.centre = camera.toOuter(Pose{0.45 * unitVector(bearing_rad), bearing_rad}),
          .length_m = 0.25,
          .width_m = 0.5,
          .top_m = 1.8};
}

}  // namespace

Shoot Shoot::corridor(uint64_t seed, cv::Size image_size) {
  Shoot shoot{sim::Scene::of(orThrow(sim::loadWorld("a")), seed),
              SimulatedCamera::withMirror(MirrorShape::kHyperbolic, image_size), 0.8};
  shoot.scene.colourfulness = 0.3;
  for (int number = 1; number <= 52; ++number) {
    shoot.places.push_back(placeAt({2.9 + 0.1 * number, 1}, 0));
    shoot.taught.push_back(number >= 6 && number <= 46 && number % 5 == 1);
  }
  return shoot;
}

Shoot Shoot::dollsHouse(uint64_t seed) {
  Shoot shoot{sim::Scene::room(0.4, 0.4, seed), SimulatedCamera::withMirror(MirrorShape::kConical, {320, 240}), 0.07};
  shoot.scene.scale = 0.08;
  shoot.scene.ceiling_m = 0.2;
  for (int wall = 0; wall < 4; ++wall) {
    const Pose middle{{0.2, 0.2}, wrapped(wall * kPi / 2)};
    for (int step = -10; step <= 10; ++step) {
      shoot.places.push_back(placeAt(middle.toOuter(Point{0.009 * step, -0.12}), middle.heading_rad, wall));
      shoot.taught.push_back((step + 10) % 4 == 0);
    }
  }
  return shoot;
}

Shoot Shoot::grid(uint64_t seed) {
  constexpr double kSpacingM = 0.45;
  constexpr int kColumns = 8;
  constexpr int kRows = 6;
  constexpr int kTested = 80;
  constexpr Point kCorner{1, 1};
  constexpr Point kExtent{(kColumns - 1) * kSpacingM, (kRows - 1) * kSpacingM};
  Shoot shoot{sim::Scene::room(kExtent.x_m + 2, kExtent.y_m + 2, seed),
              SimulatedCamera::withMirror(MirrorShape::kHyperbolic, {320, 240}), 0.8};
  shoot.scene.furnish(7);
  Random random(seed);
  const auto add = [&](Point offset, bool is_taught) {
    shoot.places.push_back(placeAt(kCorner + offset, radians(rounded(random.uniform(-180, 180), 2))));
    shoot.taught.push_back(is_taught);
  };
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) add({column * kSpacingM, row * kSpacingM}, true);
  }
  for (int i = 0; i < kTested; ++i) add({random.uniform(0, kExtent.x_m), random.uniform(0, kExtent.y_m)}, false);
  return shoot;
}

ImageSet Shoot::takeInto(const Path& folder, const Progress& progress) const {
  orThrow(makeFolder(folder));
  ImageSet set{.path = folder / "poses.csv", .places = places, .taught = taught, .is_simulated = true};
  for (size_t i = 0; i < places.size(); ++i) set.files.push_back({folder / fmt::format("{:03}.jpg", i + 1)});
  const SimulatedCamera lens(camera, height_m);
  parallelFor(places.size(), progress, [&](size_t i, const Progress&) {
    const Pose pose{places[i].position, places[i].heading_rad.value_or(0)};
    sim::Scene now = scene;
    if (std::ranges::count(bystander_images, i) > 0) now.boxes.push_back(bystanderAt(pose, i));
    orThrow(savePicture(lens.shoot(now, pose, kSensorNoise, i + 1), set.files[i].path));
  });
  if (camera.mirror) orThrow(saveMirror(*camera.mirror, folder / kMirrorFileName));
  orThrow(saveImageSet(set));
  return set;
}

}  // namespace cairn::omni
