#include "app/workbench/stereo/stereo_page.h"
#include "core/stereo/tuning.h"

namespace cairn::stereo {
namespace {

Claim claimStereoFiles(const std::vector<Path>& paths) {
  constexpr std::array kClaims = {Claim::kNo, Claim::kPossible, Claim::kSure};
  return kClaims.at(static_cast<size_t>(suitabilityOf(paths)));
}

PageKind stereoPageKind() {
  return {.order = 4,
          .title = "Stereo",
          .invitation =
              "Open or drop a left and a right picture, two folders or videos, side-by-side frames or a ROS bag. "
              "With a calibration among them, the landmarks get distances.",
          .file_filter =
              "Stereo pairs and calibrations (*.png *.jpg *.jpeg *.bmp *.pgm *.ppm *.mp4 *.avi *.mkv *.bag *.db3 "
              "*.mcap *.yaml *.yml *.xml *.txt *.json)",
          .items = {{kPairsKind, "Stereo pairs"}, {kScanKind, "Scans"}, {kHeadKind, "Pan-tilt heads"}},
          .tuning = &tuning(),
          .make = [](PageStates& states) { return new StereoPage(states.stereo()); },
          .claim = claimStereoFiles,
          .open = [](PageStates& states,
                     const std::vector<Path>& paths) { openFiles(states.workspace(), states.stereo().session, paths); },
          .demo = [](PageStates& states) { states.stereo().session.startDemo(); }};
}

const WindowPart kStereoPage(stereoPageKind);

}  // namespace
}  // namespace cairn::stereo
