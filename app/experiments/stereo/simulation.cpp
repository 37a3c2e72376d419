#include "app/experiments/stereo/simulation.h"

#include "core/common/parallel.h"
#include "core/formats/picture.h"
#include "core/sim/office.h"

namespace cairn::stereo {

ActiveCameras camerasOf(sim::StereoHead& head) {
  return {&head, [&head](const Progress&) {
            const sim::EyePictures pictures = head.takePictures();
            return PicturePair{pictures[kLeft], pictures[kRight]};
          }};
}

void holdBoard(sim::StereoHead& head, const Bearing& place, const Chessboard& board, size_t index) {
  Random random(index + 1000);
  const cv::Vec3d centre = random.uniform(0.95, 1.05) * place.point();
  head.hold(sim::HeldBoard{
      {centre[0], centre[1], centre[2]}, random.uniform(-0.5, 0.5), board.columns, board.rows, board.square_m});
}

Result<HeadCalibration> calibrateSimulatedHead(sim::StereoHead head, int placements, const Progress& progress) {
  return guarded([&] {
    const std::vector<Bearing> places = plannedPlacements(head.limits(), placements);
    std::vector<Placement> captured;
    for (size_t i = 0; i < places.size(); ++i) {
      holdBoard(head, places[i], kSimulatedBoard, i);
      const auto placement =
          capturePlacement(camerasOf(head), places[i], kSimulatedBoard, i, progress.step(i, places.size() + 1));
      if (placement) captured.push_back(*placement);
    }
    HeadCalibration calibration =
        orThrow(calibrateHead(captured, kSimulatedBoard, progress.step(places.size(), places.size() + 1)));
    calibration.model.simulated = true;
    return calibration;
  });
}

HeadModel twinHeadModel(cv::Size size) {
  const sim::StereoHeadSpec koala;
  const HeadCamera camera{koala.focal_px * size.width / koala.size.width};
  return {.size = size, .baseline_m = koala.baseline_m, .cameras = {camera, camera}, .simulated = true};
}

Result<void> writeOfficePair(const Path& folder, const sim::StereoHeadSpec& spec, uint64_t seed) {
  return guarded([&] {
    const sim::FixedPair pair = sim::renderFixedPair(sim::office(seed), sim::kOfficeStand, spec, seed);
    cv::Mat levels;
    pair.disparities.convertTo(levels, CV_16U, 256);
    orThrow(makeFolder(folder));
    parallelFor(2, {}, [&](size_t eye, const Progress&) {
      orThrow(savePicture(pair.pictures[eye], folder / (eye == kLeft ? "left.png" : "right.png")));
    });
    orThrow(saveImage(
        QImage(levels.data, levels.cols, levels.rows, static_cast<qsizetype>(levels.step), QImage::Format_Grayscale16),
        folder / "disp.png"));
    orThrow(saveRig(fixedRigOf(spec), folder / "rig.json"));
  });
}

Result<void> saveHeadCalibration(const HeadCalibration& calibration, const DistanceNet& net, const Path& folder) {
  return guarded([&] {
    orThrow(makeFolder(folder));
    orThrow(saveHeadModel(calibration.model, folder / "head.json"));
    orThrow(net.save(folder / "net.json"));
    orThrow(writeFile(folder / "samples.csv", toCsv(sampleTable(calibration.samples))));
  });
}

}  // namespace cairn::stereo
