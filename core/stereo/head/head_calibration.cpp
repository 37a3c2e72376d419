#include <opencv2/calib3d.hpp>

#include "core/common/statistics.h"
#include "core/stereo/calibrate/least_squares.h"
#include "core/stereo/head/head_capture.h"

namespace cairn::stereo {
namespace {

constexpr size_t kFewestPlacements = 6;
constexpr double kLeastPanSpreadDeg = 30;
constexpr double kWorstHeadFitPx = 8;

// The unknowns: five for each camera, the baseline, then a turn and a place for each board.
constexpr int kPerCamera = 5;
constexpr int kShared = 2 * kPerCamera + 1;
constexpr int kPerBoard = 6;
using Local = Eigen::Matrix<double, kShared + kPerBoard, 1>;

HeadModel modelOf(const Local& unknowns, cv::Size size) {
  const auto camera = [&](int first) {
    return HeadCamera{unknowns(first) * size.width, unknowns(first + 1), unknowns(first + 2), unknowns(first + 3),
                      unknowns(first + 4)};
  };
  return {size, unknowns(kShared - 1), {camera(0), camera(kPerCamera)}};
}

std::vector<cv::Vec3d> cornersOf(const Local& unknowns, const Chessboard& board) {
  cv::Matx33d turn;
  cv::Rodrigues(cv::Vec3d(&unknowns(kShared)), turn);
  std::vector<cv::Vec3d> points;
  for (const cv::Point3f& corner : board.corners())
    points.push_back(turn * cv::Vec3d(cv::Point3d(corner)) + cv::Vec3d(&unknowns(kShared + 3)));
  return points;
}

/// In pixels: for each shot, eye and corner, x and y.
Eigen::VectorXd missesOf(const Local& unknowns, const Placement& placement, const Chessboard& board) {
  const HeadModel model = modelOf(unknowns, placement.size);
  const std::vector<cv::Vec3d> points = cornersOf(unknowns, board);
  Eigen::VectorXd misses(4 * points.size() * placement.shots.size());
  Eigen::Index row = 0;
  for (const Placement::Shot& shot : placement.shots) {
    for (const Eye eye : kEyes) {
      const CameraPose pose = model.pose(eye, shot.gaze);
      const std::vector<cv::Point2f>& seen = eye == kLeft ? shot.corners.left : shot.corners.right;
      for (size_t i = 0; i < points.size(); ++i) {
        const Spot expected = pose.project(points[i]);
        misses(row++) = expected.x - seen[i].x;
        misses(row++) = expected.y - seen[i].y;
      }
    }
  }
  return misses;
}

/// Where the unknowns that one placement depends on are among all.
std::array<Eigen::Index, kShared + kPerBoard> indicesOf(size_t placement) {
  std::array<Eigen::Index, kShared + kPerBoard> indices{};
  for (size_t i = 0; i < indices.size(); ++i)
    indices[i] = static_cast<Eigen::Index>(i < kShared ? i : i + kPerBoard * placement);
  return indices;
}

/// The focal length shows in how far the board moves in the picture when a head turns.
double roughFocalPx(std::span<const Placement> placements) {
  double moved = 0;
  double turned = 1e-12;
  for (const Placement& placement : placements) {
    const Placement::Shot& first = placement.shots[0];
    for (const Placement::Shot& shot : placement.shots) {
      const double turn_rad = shot.gaze.left_pan_rad - first.gaze.left_pan_rad;
      moved += turn_rad * (cv::mean(shot.corners.left)[0] - cv::mean(first.corners.left)[0]);
      turned += turn_rad * turn_rad;
    }
  }
  if (!(moved > 0)) throw Error("the pictures move against the pan angles: the left head's pan must be inverted");
  return moved / turned;
}

/// A first guess: the board faces the camera, at the distance that its size in the picture gives.
Eigen::Matrix<double, kPerBoard, 1> roughBoard(const HeadModel& model, const Placement& placement,
                                               const Chessboard& board) {
  const Placement::Shot& shot = placement.shots[0];
  const CameraPose pose = model.pose(kLeft, shot.gaze);
  const auto ray = [&](size_t i) { return pose.ray({shot.corners.left[i].x, shot.corners.left[i].y}); };
  const auto columns = static_cast<size_t>(board.columns);
  const cv::Vec3d along = ray(columns - 1) - ray(0);
  const cv::Vec3d x = cv::normalize(along);
  const cv::Vec3d z = cv::normalize(x.cross(ray(shot.corners.left.size() - columns) - ray(0)));
  const cv::Vec3d y = z.cross(x);
  cv::Vec3d turn;
  cv::Rodrigues(cv::Matx33d(x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]), turn);
  const cv::Vec3d place = pose.origin() + ray(0) * ((board.columns - 1) * board.square_m / cv::norm(along));
  return {turn[0], turn[1], turn[2], place[0], place[1], place[2]};
}

SquaresProblem headProblem(std::span<const Placement> placements, const Chessboard& board) {
  SquaresProblem problem;
  problem.cost = [=](const Eigen::VectorXd& unknowns) {
    double cost = 0;
    for (size_t i = 0; i < placements.size(); ++i)
      cost += missesOf(unknowns(indicesOf(i)), placements[i], board).squaredNorm();
    return cost;
  };
  problem.linearise = [=](const Eigen::VectorXd& unknowns, Eigen::MatrixXd& normal, Eigen::VectorXd& gradient) {
    constexpr double kNudge = 1e-6;
    for (size_t i = 0; i < placements.size(); ++i) {
      const Local local = unknowns(indicesOf(i));
      const Eigen::VectorXd misses = missesOf(local, placements[i], board);
      Eigen::MatrixXd slopes(misses.size(), local.size());
      for (Eigen::Index j = 0; j < local.size(); ++j)
        slopes.col(j) = (missesOf(local + kNudge * Local::Unit(j), placements[i], board) - misses) / kNudge;
      normal(indicesOf(i), indicesOf(i)) += Eigen::MatrixXd(slopes.transpose() * slopes);
      gradient(indicesOf(i)) += Eigen::VectorXd(slopes.transpose() * misses);
    }
  };
  return problem;
}

void checkPlacements(std::span<const Placement> placements) {
  if (placements.size() < kFewestPlacements)
    throw Error("the board was seen at {} places, and at least {} are needed", placements.size(), kFewestPlacements);
  std::vector<double> pans_deg;
  for (const Placement& placement : placements) {
    if (placement.size != placements[0].size) throw Error("the pictures changed their size during the capture");
    pans_deg.push_back(degrees(placement.shots.at(0).gaze.left_pan_rad));
  }
  if (const Summary pans = summarise(pans_deg); pans.most - pans.least < kLeastPanSpreadDeg) {
    throw Error("the board's places span {:.0f} degrees of pan, and the zero angles need at least {}",
                pans.most - pans.least, kLeastPanSpreadDeg);
  }
}

}  // namespace

Result<HeadCalibration> calibrateHead(std::span<const Placement> placements, const Chessboard& board,
                                      const Progress& progress) {
  return guarded([&] {
    checkPlacements(placements);
    const cv::Size size = placements[0].size;
    Eigen::VectorXd unknowns = Eigen::VectorXd::Zero(kShared + kPerBoard * std::ssize(placements));
    unknowns(0) = unknowns(kPerCamera) = roughFocalPx(placements) / size.width;
    unknowns(kShared - 1) = HeadModel().baseline_m;
    const HeadModel rough = modelOf(unknowns(indicesOf(0)), size);
    for (size_t i = 0; i < placements.size(); ++i)
      unknowns.segment<kPerBoard>(indicesOf(i)[kShared]) = roughBoard(rough, placements[i], board);
    const double cost = minimise(headProblem(placements, board), unknowns, 60, progress);

    HeadCalibration calibration{modelOf(unknowns(indicesOf(0)), size)};
    std::vector<double> strays_px;
    for (size_t i = 0; i < placements.size(); ++i) {
      const std::vector<cv::Vec3d> points = cornersOf(unknowns(indicesOf(i)), board);
      for (const auto& [gaze, seen] : placements[i].shots) {
        for (size_t j = 0; j < points.size(); ++j) {
          calibration.samples.push_back(
              {{{seen.left[j].x, seen.left[j].y}, {seen.right[j].x, seen.right[j].y}, gaze}, Bearing::of(points[j])});
        }
      }
      // What all corners of one picture miss alike is the head's doing.
      const Eigen::VectorXd misses = missesOf(unknowns(indicesOf(i)), placements[i], board);
      for (Eigen::Index first = 0; first < misses.size(); first += 2 * std::ssize(points)) {
        strays_px.push_back(misses(Eigen::seqN(first, std::ssize(points), 2)).mean());
      }
    }
    calibration.rms_px = std::sqrt(cost / 2 / static_cast<double>(calibration.samples.size()));
    calibration.model.angle_sigma_rad = summarise(strays_px).deviation / calibration.model.cameras[kLeft].focal_px;
    if (!(calibration.rms_px <= kWorstHeadFitPx)) {
      throw Error(
          "the best fit is {:.1f} px off. The board must stand still at each place, and each axis must turn the way "
          "and as far as it reports",
          calibration.rms_px);
    }
    if (calibration.model.baseline_m <= 0)
      throw Error("the cameras are swapped, or the tilt counts the wrong way: it must grow upwards");
    return calibration;
  });
}

}  // namespace cairn::stereo
