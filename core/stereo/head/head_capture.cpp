#include "core/stereo/head/head_capture.h"

#include "core/common/random.h"

namespace cairn::stereo {
namespace {

constexpr int kShotsPerPlacement = 3;
constexpr double kNearestBoardM = 1.2;
constexpr double kFarthestBoardM = 6;
/// As far below and above the cameras as a person can be asked to hold a board.
constexpr double kLowestBoardM = 0.45;
constexpr double kHighestBoardM = 1.6;

/// The fractional parts of a number's multiples spread evenly, however many are taken.
double evenShare(int index, double step) { return std::fmod(0.5 + index * step, 1); }

}  // namespace

std::vector<Bearing> plannedPlacements(const GazeLimits& limits, int count) {
  std::vector<Bearing> places;
  for (int i = 0; i < count; ++i) {
    // Denser towards the ends, where the parallax is least and the net must be most exact.
    const double aside = (1 - std::cos(kPi * evenShare(i, 0.8192))) / 2;
    const double azimuth_rad =
        std::lerp(std::max(limits.min_pan_rad, radians(-75)), std::min(limits.max_pan_rad, radians(75)), aside);
    const double distance_m = kNearestBoardM * std::pow(kFarthestBoardM / kNearestBoardM, evenShare(i, 0.6710));
    const double lowest_rad = std::max(limits.min_tilt_rad, -std::atan(kLowestBoardM / distance_m));
    const double highest_rad = std::min({limits.max_tilt_rad, radians(25), std::atan(kHighestBoardM / distance_m)});
    places.push_back({azimuth_rad, std::lerp(lowest_rad, highest_rad, evenShare(i, 0.5497)), distance_m});
  }
  return places;
}

std::string describePlace(const Bearing& place) {
  const double height_m = place.point()[2];
  return fmt::format(
      "Stand the board about {:.1f} m away, {:.0f} degrees to the {} and {:.1f} m {} the cameras, facing them.",
      place.distance_m, std::abs(degrees(place.azimuth_rad)), place.azimuth_rad >= 0 ? "left" : "right",
      std::abs(height_m), height_m >= 0 ? "above" : "below");
}

Result<Placement> capturePlacement(const ActiveCameras& cameras, const Bearing& place, const Chessboard& board,
                                   size_t index, const Progress& progress) {
  return guarded([&] {
    // Each axis strays on its own, or the fit could not tell a turn of the head from a shift in the picture.
    Random random(index);
    const auto stray = [&](double angle_rad) { return angle_rad + radians(random.uniform(-4, 4)); };
    const Gaze centred = HeadModel().gazeAt(place.point());
    Placement placement;
    for (size_t shot = 0; shot < kShotsPerPlacement; ++shot) {
      const Progress own = progress.step(shot, kShotsPerPlacement);
      own.report(0);
      const Gaze gaze = orThrow(cameras.head->turnTo(
          {stray(centred.left_pan_rad), stray(centred.right_pan_rad), stray(centred.tilt_rad)}, own));
      const PicturePair pictures = cameras.grab(own);
      checkPictures(pictures);
      placement.size = pictures.left.size();
      std::optional<BoardView> view = findBoard(pictures, board);
      if (!view) continue;
      if (!placement.shots.empty()) view->orientLike(placement.shots[0].corners.left);
      placement.shots.push_back({gaze, *view});
    }
    if (placement.shots.size() < 2) {
      throw Error(
          "both cameras saw the whole board of {} x {} inner corners in {} of {} pairs. Bring it nearer the middle of "
          "the pictures, or nearer the cameras",
          board.columns, board.rows, placement.shots.size(), kShotsPerPlacement);
    }
    return placement;
  });
}

}  // namespace cairn::stereo
