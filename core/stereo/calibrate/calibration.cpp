#include "core/stereo/calibrate/calibration.h"

#include <opencv2/calib3d.hpp>

#include "core/common/geometry.h"
#include "core/common/parallel.h"
#include "core/common/statistics.h"

namespace cairn::stereo {
namespace {

constexpr size_t kFewestViews = 4;
/// OpenCV's solver takes the cube of the number of views, and more than this add nothing.
constexpr size_t kMostViews = 30;
constexpr size_t kMostPairsSearched = 120;
constexpr double kWorstUsablePx = 2;
constexpr double kLeastTurnDeg = 10;

struct FoundBoard {
  size_t index;
  BoardView corners;
};

struct RigFit {
  RawCameras cameras;
  cv::Matx33d rotation;
  cv::Vec3d translation;
  double rms_px = 0;
  std::vector<double> view_rms_px;
};

/// At most `most` of `count` indices, evenly spread.
std::vector<size_t> spreadIndices(size_t count, size_t most) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < std::min(count, most); ++i) indices.push_back(i * count / std::min(count, most));
  return indices;
}

// Boards that all face one way leave the focal length open, while the fit still looks good.
void checkVariety(const std::vector<cv::Mat>& rotations) {
  std::vector<cv::Vec3d> normals;
  double widest_rad = 0;
  for (const cv::Mat& rotation : rotations) {
    cv::Matx33d matrix;
    cv::Rodrigues(rotation, matrix);
    normals.push_back(matrix * cv::Vec3d(0, 0, 1));
    for (const cv::Vec3d& other : normals)
      widest_rad = std::max(widest_rad, std::acos(std::min(std::abs(other.dot(normals.back())), 1.0)));
  }
  if (widest_rad < radians(kLeastTurnDeg))
    throw Error("the board faces the same way in every pair; tilt it by about 30 degrees in several directions");
}

RigFit fitRig(const std::vector<FoundBoard>& found, const Chessboard& board, cv::Size size) {
  const std::vector<std::vector<cv::Point3f>> model(found.size(), board.corners());
  std::array<std::vector<std::vector<cv::Point2f>>, 2> seen;
  for (const FoundBoard& one : found) {
    seen[kLeft].push_back(one.corners.left);
    seen[kRight].push_back(one.corners.right);
  }
  std::array<cv::Mat, 2> cameras;
  std::array<cv::Mat, 2> distortions;
  RigFit fit;
  cv::Mat errors;
  try {
    for (const Eye eye : kEyes) {
      std::vector<cv::Mat> rotations;
      cv::calibrateCamera(model, seen[eye], size, cameras[eye], distortions[eye], rotations, cv::noArray(),
                          cv::CALIB_USE_LU);
      checkVariety(rotations);
    }
    cv::Mat rotation;
    cv::Mat translation;
    fit.rms_px = cv::stereoCalibrate(model, seen[kLeft], seen[kRight], cameras[kLeft], distortions[kLeft],
                                     cameras[kRight], distortions[kRight], size, rotation, translation, cv::noArray(),
                                     cv::noArray(), errors, cv::CALIB_USE_INTRINSIC_GUESS | cv::CALIB_USE_LU);
    fit.rotation = rotation;
    fit.translation = translation;
  } catch (const cv::Exception&) {
    throw Error("no camera explains the corners; check the number of corners, and tilt the board from pair to pair");
  }
  fit.cameras = {size, {cameras[kLeft], distortions[kLeft]}, {cameras[kRight], distortions[kRight]}};
  for (int i = 0; i < errors.rows; ++i) fit.view_rms_px.push_back(cv::norm(errors.row(i)) / std::numbers::sqrt2);
  return fit;
}

std::vector<FoundBoard> findBoards(size_t count, const std::function<NamedPair(size_t)>& load, const Chessboard& board,
                                   const Progress& progress, Calibration& calibration, cv::Size& size) {
  constexpr size_t kBatch = 8;
  const std::vector<size_t> indices = spreadIndices(count, kMostPairsSearched);
  std::vector<FoundBoard> found;
  for (size_t first = 0; first < indices.size(); first += kBatch) {
    std::vector<NamedPair> batch;
    for (size_t i = first; i < std::min(first + kBatch, indices.size()); ++i) {
      const NamedPair& pair = batch.emplace_back(load(indices[i]));
      orThrow(guarded([&] { checkPictures(pair.pictures); }), pair.name);
      if (i == 0) size = pair.pictures.left.size();
      if (pair.pictures.left.size() != size)
        throw Error("{}: its size is not that of the first pair, {} x {}", pair.name, size.width, size.height);
    }
    const auto views = parallelMap(batch.size(), progress.step(first / kBatch, (indices.size() + kBatch - 1) / kBatch),
                                   [&](size_t i, const Progress&) { return findBoard(batch[i].pictures, board); });
    for (size_t i = 0; i < batch.size(); ++i) {
      if (views[i]) found.push_back({calibration.views.size(), *views[i]});
      calibration.views.push_back({batch[i].name});
    }
  }
  std::vector<FoundBoard> kept;
  for (const size_t i : spreadIndices(found.size(), kMostViews)) kept.push_back(found[i]);
  return kept;
}

std::vector<Table::Row> rigRows(const StereoRig& rig) {
  std::vector<Table::Row> rows = {{"kind", "stereo calibration"},
                                  {"baseline_m", significant(rig.baselineM().value_or(std::nan("")), 6)},
                                  {"focal_px", significant(rig.focal_px, 7)},
                                  {"disparity_offset_px", rounded(rig.offset_px, 3)},
                                  {"rectifies", rig.raw ? "yes" : "no"}};
  if (const cv::Size size = rig.raw ? rig.raw->size : rig.size; !size.empty()) {
    rows.push_back({"width_px", size.width});
    rows.push_back({"height_px", size.height});
  }
  if (const auto unit = guarded([&] { rig.checkUnit(); }); !unit) rows.push_back({"warning", unit.error().what()});
  return rows;
}

}  // namespace

Result<Calibration> calibrate(size_t count, const std::function<NamedPair(size_t)>& load, const Chessboard& board,
                              const Progress& progress) {
  return guarded([&] {
    Calibration calibration;
    cv::Size size;
    std::vector<FoundBoard> found = findBoards(count, load, board, progress.step(0, 2), calibration, size);
    if (found.size() < kFewestViews) {
      throw Error("both pictures show a board of {} x {} inner corners in {} of {} pairs, and at least {} are needed",
                  board.columns, board.rows, found.size(), calibration.views.size(), kFewestViews);
    }
    RigFit fit;
    while (true) {
      progress.report(0.6);
      fit = fitRig(found, board, size);
      for (size_t i = 0; i < found.size(); ++i) calibration.views[found[i].index].rms_px = fit.view_rms_px[i];
      const auto worst = std::ranges::max_element(fit.view_rms_px);
      if (found.size() == kFewestViews || *worst < std::max(2.5 * quantile(fit.view_rms_px, 0.5), 0.5)) break;
      found.erase(found.begin() + (worst - fit.view_rms_px.begin()));
    }
    if (!(fit.rms_px <= kWorstUsablePx)) {
      throw Error(
          "the best fit is {:.1f} px off. The two pictures of a pair must be taken at one moment, of a flat board",
          fit.rms_px);
    }
    for (const FoundBoard& one : found) calibration.views[one.index].used = true;
    calibration.rms_px = fit.rms_px;
    calibration.rig = rigOfPose(fit.cameras, fit.rotation, fit.translation);
    calibration.rig.unit_m = 1;
    return calibration;
  });
}

Table describe(const StereoRig& rig) { return Table::of({"property", "value"}, rigRows(rig)); }

Table describe(const Calibration& calibration) {
  std::vector<Table::Row> rows = rigRows(calibration.rig);
  rows.push_back({"rms_px", rounded(calibration.rms_px, 3)});
  rows.push_back({"pairs_used", std::ranges::count(calibration.views, true, &Calibration::View::used)});
  for (const Calibration::View& view : calibration.views) {
    if (view.used) continue;
    rows.push_back(
        {"left_out", std::isnan(view.rms_px) ? view.name : fmt::format("{} ({:.1f} px off)", view.name, view.rms_px)});
  }
  return Table::of({"property", "value"}, rows);
}

}  // namespace cairn::stereo
