#include "tests/bench/survey/inputs.h"

#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"
#include "core/omni/camera/simulated_camera.h"
#include "core/route/rover.h"
#include "core/sim/office.h"
#include "core/sim/stereo_head.h"

namespace cairn::bench {
namespace {

void writeDrives(const Path& folder, double length_m) {
  const auto site = route::Site::wing(length_m, 5);
  const auto write = [&](const std::string& name, double to_m, uint64_t seed) {
    route::Rover rover(site, {}, site.poseAt(0), seed);
    rover.driveByHand(0, to_m);
    orThrow(saveLog(rover.drive().log, folder / name));
  };
  for (uint64_t seed = 1; seed <= 3; ++seed) write(fmt::format("{}.csv", seed), length_m, seed);
  write("short.csv", length_m / 5, 4);
}

void writeViews(const Path& folder, int count) {
  const auto hall = sim::Scene::room(0.3 * count + 10, 5);
  const omni::SimulatedCamera lens({{360, 75}}, 1);
  std::string table = "image,x_m,y_m,heading_deg\n";
  for (int view = 0; view < count; ++view) {
    const Point place{5 + 0.3 * view, 2};
    orThrow(savePicture(lens.shoot(hall, {place, 0}, 2, view + 1), folder / fmt::format("{}.jpg", view)));
    table += fmt::format("{}.jpg,{},{},0\n", view, place.x_m, place.y_m);
  }
  orThrow(writeFile(folder / "poses.csv", table));
}

void writePairs(const Path& folder, int count) {
  const sim::FixedPair pair = sim::renderFixedPair(sim::office(), sim::kOfficeStand, {});
  for (int frame = 0; frame < count; ++frame) {
    orThrow(savePicture(pair.pictures[0], folder / "left" / fmt::format("{:03}.jpg", frame)));
    orThrow(savePicture(pair.pictures[1], folder / "right" / fmt::format("{:03}.jpg", frame)));
  }
}

void writePlan(const Path& folder, int width_px) {
  cv::Mat picture(2000, width_px, CV_8U, cv::Scalar(254));
  for (int wall = 0; wall < width_px; wall += 80) picture.colRange(wall, wall + 3) = 0;
  orThrow(savePicture(picture, folder / "plan.png"));
  orThrow(writeFile(folder / "plan.yaml", "image: plan.png\nresolution: 0.1\norigin: [0, -100, 0]\n"));
}

}  // namespace

Path inputFolder(Size size) {
  const int times = static_cast<int>(size);
  Path folder = scratchFolder() / fmt::format("x{}", times);
  if (isPresent(folder)) return folder;
  for (const char* part : {"views", "left", "right"}) std::filesystem::create_directories(folder / part);
  writeDrives(folder, 200.0 * times);
  writeViews(folder / "views", 200 * times);
  writePairs(folder, 10 * times);
  writePlan(folder, 2000 * times);
  return folder;
}

void addForBothSizes(const std::string& name, const std::function<void(benchmark::State&, const Path&)>& body) {
  for (const Size size : {Size::kUsual, Size::kTenfold}) {
    addRunOnce(fmt::format("{}.x{}", name, static_cast<int>(size)),
               [=](benchmark::State& state) { body(state, inputFolder(size)); });
  }
}

}  // namespace cairn::bench
