#include "devices/runtime/simulated_robot.h"

#include "core/omni/camera/simulated_camera.h"
#include "core/sim/stereo_head.h"
#include "devices/head/head_emulators.h"

namespace cairn::devices {
namespace {

constexpr double kMirrorHeightM = 0.7;

struct Standpoint {
  Pose robot;
  Gaze gaze;

  bool operator==(const Standpoint&) const = default;
};

/// Both eyes of a pair share one, so that they see the same moment.
struct Shutter {
  Pace pace;
  std::function<Standpoint()> locate;
  double time_s = 0;
  Standpoint standpoint;
};

class SimulatedEye final : public Eye {
 public:
  using Render = std::function<cv::Mat(const Standpoint&)>;

  SimulatedEye(std::shared_ptr<Shutter> shutter, bool leads, Render render)
      : shutter_(std::move(shutter)), leads_(leads), render_(std::move(render)) {}

  std::optional<Shot> grab() override {
    if (leads_) {
      shutter_->time_s = shutter_->pace.wait();
      shutter_->standpoint = shutter_->locate();
    }
    return Shot{shutter_->time_s};
  }

  cv::Mat picture() override {
    if (picture_.empty() || rendered_ != shutter_->standpoint) picture_ = render_(rendered_ = shutter_->standpoint);
    return picture_;
  }

 private:
  std::shared_ptr<Shutter> shutter_;
  bool leads_;
  Render render_;
  Standpoint rendered_;
  cv::Mat picture_;
};

cv::Mat pinholePicture(const sim::Scene& scene, const Pose& eye, double tilt_rad, const CameraSettings& settings) {
  const sim::Viewpoint viewpoint(scene, {eye.position.x_m, eye.position.y_m, sim::StereoHeadSpec().height_m});
  cv::Mat3b picture(settings.height_px, settings.width_px);
  const double focal_px = picture.cols / 2.0 / std::tan(radians(settings.field_of_view_deg) / 2);
  const Point ahead = unitVector(eye.heading_rad);
  for (int y = 0; y < picture.rows; ++y) {
    const Point upright = rotated({focal_px, (picture.rows - 1) / 2.0 - y}, tilt_rad);
    for (int x = 0; x < picture.cols; ++x) {
      const Point level = upright.x_m * ahead + ((picture.cols - 1) / 2.0 - x) * Point{-ahead.y_m, ahead.x_m};
      const sim::Colour colour = viewpoint.look({level.x_m, level.y_m, upright.y_m}, 1 / focal_px).colour;
      picture(y, x) = cv::Vec3b(255 * cv::Vec3f(colour.red, colour.green, colour.blue));
    }
  }
  return picture;
}

}  // namespace

SimulatedRobot::SimulatedRobot(const TwinOptions& options)
    : traits_(traitsOf(options.robot)), twin_(options), port_(twin_.serve()) {
  while (traits_.camera == RobotTraits::Camera::kStereoHead && heads_.size() < 2) {
    heads_.push_back(makePtuEmulator());
    head_servers_.push_back(std::make_unique<EmulatorServer>(*heads_.back(), Transport::kPseudoTerminal));
  }
}

CameraSettings SimulatedRobot::cameraSettings() const {
  const sim::StereoHeadSpec spec = sim::StereoHeadSpec().scaled(0.5);
  return {.camera = std::string(CameraSettings::kSimulator),
          .width_px = spec.size.width,
          .height_px = spec.size.height,
          .frames_per_s = 5,
          .field_of_view_deg = degrees(2 * std::atan(spec.size.width / 2.0 / spec.focal_px))};
}

std::optional<HeadSettings> SimulatedRobot::headSettings() const {
  if (head_servers_.empty()) return std::nullopt;
  return HeadSettings{.port = head_servers_.front()->port(), .right_port = head_servers_.back()->port()};
}

std::vector<std::unique_ptr<Eye>> SimulatedRobot::openEyes(const CameraSettings& settings,
                                                           const std::function<Gaze()>& gaze) {
  CameraSettings sized = settings;
  if (sized.width_px == 0) sized.width_px = cameraSettings().width_px;
  if (sized.height_px == 0) sized.height_px = cameraSettings().height_px;
  sim::Scene scene = sim::Scene::of(chassis().world());
  scene.scale = traits_.world_scale;
  scene.ceiling_m *= scene.scale;
  const auto shutter = std::make_shared<Shutter>(Shutter{Pace(settings.frames_per_s), [this, gaze] {
                                                           return Standpoint{chassis().state().truth, gaze()};
                                                         }});

  std::vector<std::unique_ptr<Eye>> eyes;
  const auto add = [&](SimulatedEye::Render render) {
    eyes.push_back(std::make_unique<SimulatedEye>(shutter, eyes.empty(), std::move(render)));
  };
  const auto add_pinhole = [&](double left_m, double Gaze::*pan_rad) {
    add([=](const Standpoint& at) {
      return pinholePicture(scene, at.robot.toOuter(Pose{{0, left_m}, at.gaze.*pan_rad}), at.gaze.tilt_rad, sized);
    });
  };
  if (traits_.camera == RobotTraits::Camera::kMirror) {
    const omni::SimulatedCamera camera(
        omni::SimulatedCamera::withMirror(omni::MirrorShape::kHyperbolic, {sized.width_px, sized.height_px}),
        kMirrorHeightM * scene.scale);
    add([=](const Standpoint& at) { return camera.shoot(scene, at.robot); });
  } else if (traits_.camera == RobotTraits::Camera::kStereoHead) {
    add_pinhole(sim::StereoHeadSpec().baseline_m / 2, &Gaze::left_pan_rad);
    add_pinhole(-sim::StereoHeadSpec().baseline_m / 2, &Gaze::right_pan_rad);
  } else {
    add_pinhole(0, &Gaze::left_pan_rad);
  }
  return eyes;
}

}  // namespace cairn::devices
