#include "app/project/route/demo.h"

#include "app/project/plan_store.h"
#include "app/project/route/route_session.h"
#include "core/common/parallel.h"
#include "core/formats/picture.h"
#include "core/formats/plan/plan_file.h"
#include "core/plan/simulated_plan.h"
#include "core/route/route_file.h"
#include "core/route/rover.h"

namespace cairn::route {
namespace {

constexpr double kDemoLengthM = 22;
constexpr Outfit kDemoOutfit{.laser = true, .panorama = true, .stereo = true};

plan::Anchors teachDemo(const Site& site, const Path& folder, const Progress& progress) {
  Rover rover(site, kDemoOutfit, site.poseAt(0), 3);
  rover.driveByHand(0, kDemoLengthM, progress);
  Route route = orThrow(teach(rover.drive()));
  for (const RouteMark& mark : {RouteMark{"Printer", 3}, {"Lab", 13}, {"Charger", 20}}) orThrow(route.addMark(mark));
  orThrow(saveRoute(route, folder / "simulated-wing.route"));
  orThrow(saveLog(rover.drive().log, folder / "simulated-teaching.csv"));
  const plan::Grid grid = plan::gridOf(site.world);
  orThrow(plan::saveRosMap(grid, folder / "simulated-wing.yaml"));
  return plan::trueAnchors(Column<Pose>(std::span(rover.truths())), grid.frame);
}

/// Laid out as a recording is.
void recordDemo(const Site& site, const Path& folder, const Progress& progress) {
  orThrow(makeFolder(folder));
  std::vector<Table::Row> panoramas;
  std::vector<Table::Row> pairs;
  const auto keep = [&](size_t record, const cv::Mat& panorama, const stereo::PicturePair& pair) {
    const auto save = [&](const cv::Mat& picture, const char* camera) {
      std::string name = fmt::format("{}-{:04}.jpg", camera, record);
      orThrow(savePicture(picture, folder / name));
      return name;
    };
    panoramas.push_back({save(panorama, "panorama"), record});
    pairs.push_back({save(pair.left, "left"), save(pair.right, "right"), record});
  };
  Rover rover(site, kDemoOutfit, site.poseAt(1).toOuter(Pose{{0, 0.2}, radians(-5)}), 8, keep);
  rover.driveByHand(1.5, 9, progress.step(0, 2));
  rover.place(site.poseAt(12));
  rover.driveByHand(12, kDemoLengthM, progress.step(1, 2));
  orThrow(saveLog(rover.drive().log, folder / "ranges.csv"));
  orThrow(writeFile(folder / "frames.csv", toCsv(Table::of({"file", "record"}, panoramas))));
  orThrow(writeFile(folder / "images.csv", toCsv(Table::of({"file", "right_file", "record"}, pairs))));
  orThrow(stereo::saveRig(Rover::stereoRig(), folder / "calibration.json"));
}

}  // namespace

Demo writeDemo(const Path& folder, const Progress& progress) {
  const Site site = Site::wing(kDemoLengthM, 3);
  Demo demo{folder};
  parallelFor(2, progress, [&](size_t part, const Progress& own) {
    if (part == 0) demo.anchors = teachDemo(site, folder, own);
    if (part == 1) recordDemo(site.withBoxMoved(0), folder / "drive", own);
  });
  return demo;
}

std::vector<ItemId> Demo::addTo(Project& project) const {
  const PlanId plan = project.addPlan(Item::ofFile(kPlanKind, folder / "simulated-wing.yaml"));
  const RunId taught = project.addRun(runItem(folder / "simulated-teaching.csv"));
  project.plans[plan].runs[taught] = anchors;
  Item drive = runItem(folder / "drive" / "ranges.csv");
  drive.name = "simulated-second-drive";
  Item route = Item::ofFile(kRouteKind, folder / "simulated-wing.route");
  route.made_from = taught;
  return {plan, project.add(drive), project.add(route)};
}

}  // namespace cairn::route
