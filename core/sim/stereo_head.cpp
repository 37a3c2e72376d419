#include "core/sim/stereo_head.h"

#include <opencv2/imgproc.hpp>

#include "core/common/parallel.h"

namespace cairn::sim {
namespace {

/// What the cameras can see at the limits of their heads.
constexpr double kSurroundPanRad = radians(108);
constexpr double kSurroundTiltRad = radians(45);
/// The direction of a pixel is worked out on a grid this coarse, and interpolated.
constexpr int kGridPx = 8;

double leftOfHeadM(const StereoHeadSpec& spec, size_t eye) { return (eye == 0 ? 0.5 : -0.5) * spec.baseline_m; }

Viewpoint viewpointOf(const Scene& scene, const Pose& robot, const StereoHeadSpec& spec, size_t eye) {
  const Point place = robot.toOuter(Point{0, leftOfHeadM(spec, eye)});
  return {scene, {place.x_m, place.y_m, spec.height_m}};
}

/// Turns a vector about one axis of the frame.
cv::Matx33d turnAbout(int axis, double angle_rad) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  cv::Matx33d turn = cv::Matx33d::eye();
  turn(a, a) = turn(b, b) = std::cos(angle_rad);
  turn(b, a) = std::sin(angle_rad);
  turn(a, b) = -turn(b, a);
  return turn;
}

cv::Matx33d attitudeOf(const StereoHeadSpec::Flaws& flaws, cv::Vec2d angles_rad) {
  return turnAbout(2, angles_rad[0] + flaws.pan_rad) * turnAbout(1, -angles_rad[1] - flaws.tilt_rad) *
         turnAbout(0, flaws.roll_rad);
}

/// In the camera's own frame, and 1 long in x.
cv::Vec3d lineOfSight(const StereoHeadSpec& spec, cv::Point2d pixel) {
  const cv::Point2d offset = (cv::Point2d(spec.size.width - 1, spec.size.height - 1) / 2 - pixel) / spec.focal_px;
  const double stretch = 1 + spec.distortion * offset.dot(offset);
  return {1, stretch * offset.x, stretch * offset.y};
}

Vector3 plain(const cv::Vec3d& vector) { return {vector[0], vector[1], vector[2]}; }

struct Rendering {
  cv::Mat3b picture;
  cv::Mat1f distances_m;
};

/// Textures come filtered, so only the pixels on the edges of shapes need more than one ray.
template <class Direction>
Rendering renderRays(const Viewpoint& eye, cv::Size size, double pixel_rad, const Direction& direction,
                     const Progress& progress) {
  Rendering made{cv::Mat3b(size), cv::Mat1f(size)};
  const auto bytes = [](Colour colour) { return cv::Vec3b(255 * cv::Vec3f(colour.red, colour.green, colour.blue)); };
  parallelFor(static_cast<size_t>(size.height), progress, [&](size_t row, const Progress&) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.width; ++x) {
      const SceneHit seen = eye.look(plain(direction(x, y)), pixel_rad);
      made.picture(y, x) = bytes(seen.colour);
      made.distances_m(y, x) = static_cast<float>(seen.distance_m);
    }
  });
  parallelFor(static_cast<size_t>(size.height - 2), {}, [&](size_t row, const Progress&) {
    const int y = static_cast<int>(row) + 1;
    const cv::Mat1f& far = made.distances_m;
    for (int x = 1; x + 1 < size.width; ++x) {
      const double bend = std::abs(far(y, x - 1) + far(y, x + 1) - 2 * far(y, x)) +
                          std::abs(far(y - 1, x) + far(y + 1, x) - 2 * far(y, x));
      if (bend < 0.1 * pixel_rad * far(y, x)) continue;
      constexpr int kRays = 8;
      Colour sum;
      for (int i = 0; i < kRays; ++i) {
        sum = sum + eye.look(plain(direction(x + (i + 0.5) / kRays - 0.5, y + (3 * i % kRays + 0.5) / kRays - 0.5)),
                             pixel_rad)
                        .colour;
      }
      made.picture(y, x) = bytes(1.F / kRays * sum);
    }
  });
  return made;
}

/// For each pixel, the two numbers that `place` makes of its position.
template <class Placing>
cv::Mat2f smoothMap(cv::Size size, const Placing& place) {
  cv::Mat2f coarse(size.height / kGridPx + 3, size.width / kGridPx + 3);
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x)
      coarse(y, x) = place(cv::Point2d(x - 0.5, y - 0.5) * kGridPx - cv::Point2d(0.5, 0.5));
  }
  cv::Mat2f fine;
  cv::resize(coarse, fine, {}, kGridPx, kGridPx);
  return fine({{kGridPx, kGridPx}, size});
}

void drawBoard(const HeldBoard& board, const StereoHeadSpec& spec, size_t eye, const cv::Matx33d& attitude,
               cv::Mat3b& picture) {
  const cv::Vec3d centre = cv::Vec3d(board.centre_m.x, board.centre_m.y - leftOfHeadM(spec, eye), board.centre_m.z);
  const cv::Matx33d facing = turnAbout(2, std::atan2(board.centre_m.y, board.centre_m.x) + board.turn_rad).t();
  const cv::Vec3d offset = facing * centre;
  const cv::Mat2f squares = smoothMap(spec.size, [&](cv::Point2d pixel) {
    const cv::Vec3d ray = facing * (attitude * lineOfSight(spec, pixel));
    const cv::Vec3d hit = (ray * (offset[0] / std::max(ray[0], 0.01)) - offset) / board.square_m;
    return cv::Vec2f(cv::Vec2d(hit[1] + (board.columns + 1) / 2.0, hit[2] + (board.rows + 1) / 2.0));
  });
  // Edges are ramps two pixels wide, as behind a real lens.
  const auto sharpness = static_cast<float>(board.square_m * spec.focal_px / cv::norm(centre));
  const auto stripes = [&](float place, int count) {
    const float edge = std::clamp(std::round(place), 0.F, static_cast<float>(count));
    const float rise = std::clamp((place - edge) * sharpness, -1.F, 1.F);
    const float sign = static_cast<int>(edge) % 2 == 0 ? 1 : -1;
    return sign * (edge == 0 ? std::max(rise, 0.F) : edge == static_cast<float>(count) ? std::min(rise, 0.F) : rise);
  };
  const cv::Rect2f inner(0, 0, static_cast<float>(board.columns + 1), static_cast<float>(board.rows + 1));
  const cv::Rect2f rim(-1, -1, inner.width + 2, inner.height + 2);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const cv::Point2f place = squares(y, x);
      if (!rim.contains(place)) continue;
      const float level =
          inner.contains(place) ? stripes(place.x, board.columns + 1) * stripes(place.y, board.rows + 1) : 1;
      picture(y, x) = cv::Vec3b::all(cv::saturate_cast<uchar>(130 + 100 * level));
    }
  }
}

/// Larger than a picture, so that each can take its noise from another part.
cv::Mat makeNoise(const StereoHeadSpec& spec, uint64_t seed) {
  cv::Mat noise(spec.size + cv::Size(64, 64), CV_8SC3);
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(spec.noise));
  return noise;
}

void addNoise(const cv::Mat& noise, Random& random, cv::Mat& picture) {
  const cv::Point corner{static_cast<int>(random.below(64)), static_cast<int>(random.below(64))};
  cv::add(picture, noise({corner, picture.size()}), picture, cv::noArray(), CV_8U);
}

}  // namespace

StereoHeadSpec StereoHeadSpec::scaled(double factor) const {
  StereoHeadSpec spec = *this;
  spec.size = {cvRound(factor * size.width), cvRound(factor * size.height)};
  spec.focal_px *= factor;
  return spec;
}

FixedPair renderFixedPair(const Scene& scene, const Pose& robot, const StereoHeadSpec& spec, uint64_t seed) {
  StereoHeadSpec flawless = spec;
  flawless.distortion = 0;
  const cv::Matx33d heading = turnAbout(2, robot.heading_rad);
  const auto direction = [&](double x, double y) { return heading * lineOfSight(flawless, {x, y}); };
  FixedPair pair;
  Random random(seed);
  for (size_t eye = 0; eye < 2; ++eye) {
    Rendering made = renderRays(viewpointOf(scene, robot, spec, eye), spec.size, 1 / spec.focal_px, direction, {});
    cv::GaussianBlur(made.picture, pair.pictures[eye], {3, 3}, 0.6);
    addNoise(makeNoise(spec, 2 * seed + eye + 1), random, pair.pictures[eye]);
    if (eye != 0) continue;
    made.distances_m.forEach([&](float& value, const int* at) {
      value = static_cast<float>(spec.focal_px * spec.baseline_m * cv::norm(direction(at[1], at[0])) / value);
    });
    pair.disparities = made.distances_m;
  }
  return pair;
}

struct StereoHead::Surroundings {
  Viewpoint left_eye;
  cv::Matx33d heading;
  cv::Mat noise;
  /// A column for each azimuth and a row for each elevation, a camera pixel apart.
  EyePictures panoramas;
};

StereoHead::StereoHead(const Scene& scene, const Pose& robot, const StereoHeadSpec& spec, uint64_t seed,
                       const Progress& progress)
    : spec_(spec), random_(seed) {
  Surroundings all{viewpointOf(scene, robot, spec, 0), turnAbout(2, robot.heading_rad), makeNoise(spec, seed + 1)};
  const cv::Size size(cvRound(2 * kSurroundPanRad * spec.focal_px), cvRound(2 * kSurroundTiltRad * spec.focal_px));
  const auto direction = [&](double x, double y) {
    const Point level = unitVector(robot.heading_rad + kSurroundPanRad - x / spec.focal_px);
    return cv::Vec3d(level.x_m, level.y_m, std::tan(kSurroundTiltRad - y / spec.focal_px));
  };
  for (size_t eye = 0; eye < 2; ++eye) {
    all.panoramas[eye] =
        renderRays(viewpointOf(scene, robot, spec, eye), size, 1 / spec.focal_px, direction, progress.step(eye, 2))
            .picture;
  }
  surroundings_ = std::make_shared<const Surroundings>(std::move(all));
}

Result<Gaze> StereoHead::turnTo(const Gaze& wanted, const Progress& /*progress*/) {
  const Gaze possible = limits().clamped(wanted);
  const auto stepped = [&](double angle_rad) { return spec_.step_rad * std::trunc(angle_rad / spec_.step_rad); };
  const Gaze reported{stepped(possible.left_pan_rad), stepped(possible.right_pan_rad), stepped(possible.tilt_rad)};
  const auto strayed = [&](double angle_rad) { return angle_rad + random_.normal(spec_.repeatability_rad); };
  angles_rad_ = {cv::Vec2d{strayed(reported.left_pan_rad), strayed(reported.tilt_rad)},
                 cv::Vec2d{strayed(reported.right_pan_rad), strayed(reported.tilt_rad)}};
  return reported;
}

EyePictures StereoHead::takePictures() {
  EyePictures pictures;
  for (size_t eye = 0; eye < 2; ++eye) {
    const cv::Matx33d attitude = attitudeOf(spec_.flaws[eye], angles_rad_[eye]);
    const cv::Mat2f sources = smoothMap(spec_.size, [&](cv::Point2d pixel) {
      const cv::Vec3d ray = attitude * lineOfSight(spec_, pixel);
      return cv::Vec2f(spec_.focal_px * cv::Vec2d(kSurroundPanRad - std::atan2(ray[1], ray[0]),
                                                  kSurroundTiltRad - std::atan2(ray[2], std::hypot(ray[0], ray[1]))));
    });
    cv::Mat3b picture;
    cv::remap(surroundings_->panoramas[eye], picture, sources, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    if (board_) drawBoard(*board_, spec_, eye, attitude, picture);
    pictures[eye] = picture;
    addNoise(surroundings_->noise, random_, pictures[eye]);
  }
  return pictures;
}

double StereoHead::trueDistanceM(const Gaze& gaze, cv::Point2d left_pixel) const {
  const cv::Vec3d ray =
      cv::normalize(attitudeOf(spec_.flaws[0], {gaze.left_pan_rad, gaze.tilt_rad}) * lineOfSight(spec_, left_pixel));
  const double along_m = surroundings_->left_eye.look(plain(surroundings_->heading * ray)).distance_m;
  return cv::norm(cv::Vec3d(0, leftOfHeadM(spec_, 0), 0) + along_m * ray);
}

}  // namespace cairn::sim
