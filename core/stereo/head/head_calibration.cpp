#include <ceres/dynamic_numeric_diff_cost_function.h>
#include <ceres/problem.h>

#include <opencv2/calib3d.hpp>

#include "core/common/statistics.h"
#include "core/stereo/head/head_capture.h"

namespace cairn::stereo {
namespace {

constexpr size_t kFewestPlacements = 6;
constexpr double kLeastPanSpreadDeg = 30;
constexpr double kWorstHeadFitPx = 8;

/// Five for each camera, then the baseline.
constexpr size_t kPerCamera = 5;
using HeadUnknowns = std::array<double, 2 * kPerCamera + 1>;
/// A board's rotation vector, then its place.
using BoardUnknowns = std::array<double, 6>;

HeadModel modelOf(const double* head, cv::Size size) {
  const auto camera = [&](const double* own) {
    return HeadCamera{own[0] * size.width, own[1], own[2], own[3], own[4]};
  };
  return {size, head[2 * kPerCamera], {camera(head), camera(head + kPerCamera)}};
}

std::vector<cv::Vec3d> cornersOf(const double* pose, const Chessboard& board) {
  cv::Matx33d turn;
  cv::Rodrigues(cv::Vec3d(pose), turn);
  std::vector<cv::Vec3d> points;
  for (const cv::Point3f& corner : board.corners())
    points.push_back(turn * cv::Vec3d(cv::Point3d(corner)) + cv::Vec3d(pose + 3));
  return points;
}

/// In pixels: for each shot, eye and corner, x and y.
struct CornerMisses {
  const Placement& placement;
  const Chessboard& board;

  [[nodiscard]] size_t count() const { return 4 * board.corners().size() * placement.shots.size(); }

  /// The blocks are the head's unknowns and the board's.
  bool operator()(const double* const* blocks, double* misses) const {
    const HeadModel model = modelOf(blocks[0], placement.size);
    const std::vector<cv::Vec3d> points = cornersOf(blocks[1], board);
    for (const Placement::Shot& shot : placement.shots) {
      for (const Eye eye : kEyes) {
        const CameraPose pose = model.pose(eye, shot.gaze);
        const std::vector<cv::Point2f>& seen = eye == kLeft ? shot.corners.left : shot.corners.right;
        for (size_t i = 0; i < points.size(); ++i) {
          const Spot expected = pose.project(points[i]);
          *misses++ = expected.x - seen[i].x;
          *misses++ = expected.y - seen[i].y;
        }
      }
    }
    return true;
  }
};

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
BoardUnknowns roughBoard(const HeadModel& model, const Placement& placement, const Chessboard& board) {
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

SolverSummary fitHead(std::span<const Placement> placements, const Chessboard& board, HeadUnknowns& head,
                      std::vector<BoardUnknowns>& boards, const Progress& progress) {
  ceres::Problem problem;
  for (size_t i = 0; i < placements.size(); ++i) {
    const CornerMisses misses{placements[i], board};
    auto* cost = new ceres::DynamicNumericDiffCostFunction<CornerMisses, ceres::FORWARD>(new CornerMisses(misses));
    cost->AddParameterBlock(static_cast<int>(head.size()));
    cost->AddParameterBlock(static_cast<int>(boards[i].size()));
    cost->SetNumResiduals(static_cast<int>(misses.count()));
    problem.AddResidualBlock(cost, nullptr, head.data(), boards[i].data());
  }
  return minimise(problem, {.most_iterations = 100, .is_sparse = true}, progress);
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
    HeadUnknowns head{};
    head[0] = head[kPerCamera] = roughFocalPx(placements) / size.width;
    head.back() = HeadModel().baseline_m;
    std::vector<BoardUnknowns> boards;
    for (const Placement& placement : placements)
      boards.push_back(roughBoard(modelOf(head.data(), size), placement, board));
    const SolverSummary fit = fitHead(placements, board, head, boards, progress);
    if (!fit.is_usable) throw Error("no head fits these corners: {}", fit.reason);

    HeadCalibration calibration{.model = modelOf(head.data(), size), .fit = fit};
    std::vector<double> strays_px;
    for (size_t i = 0; i < placements.size(); ++i) {
      const std::vector<cv::Vec3d> points = cornersOf(boards[i].data(), board);
      for (const auto& [gaze, seen] : placements[i].shots) {
        for (size_t j = 0; j < points.size(); ++j) {
          calibration.samples.push_back(
              {{{seen.left[j].x, seen.left[j].y}, {seen.right[j].x, seen.right[j].y}, gaze}, Bearing::of(points[j])});
        }
      }
      // What all corners of one picture miss alike is the head's doing.
      const CornerMisses misses_of{placements[i], board};
      Eigen::VectorXd misses(misses_of.count());
      misses_of(std::array{head.data(), boards[i].data()}.data(), misses.data());
      for (Eigen::Index first = 0; first < misses.size(); first += 2 * std::ssize(points)) {
        strays_px.push_back(misses(Eigen::seqN(first, std::ssize(points), 2)).mean());
      }
    }
    calibration.rms_px = std::sqrt(fit.final_cost / 2 / static_cast<double>(calibration.samples.size()));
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
