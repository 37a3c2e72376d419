// Whatever is accepted is also used once, since sizes that disagree only do harm then.

#include "tests/fuzz/targets.h"

#include <zlib.h>

#include <opencv2/core.hpp>

#include "core/formats/omni/mirror_file.h"
#include "core/formats/plan/plan_file.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/formats/stereo/disparity_file.h"
#include "core/navigate/repeat/course.h"
#include "core/omni/model.h"
#include "core/route/follow.h"
#include "core/route/route_file.h"
#include "core/stereo/calibrate/rectifier.h"
#include "tests/fuzz/stored.h"

namespace cairn::fuzz {
namespace {

// A larger picture costs the fuzzer time and shows nothing new.
constexpr double kMostPixelsToUse = 20'000;

bool isSmall(cv::Size size) { return 1.0 * size.width * size.height <= kMostPixelsToUse; }

cv::Mat noise(cv::Size size) {
  cv::Mat picture(size, CV_8UC1);
  cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 256);
  return picture;
}

// The fuzzer could not guess a checksum, so it is put right.
std::string sealOf(std::string_view bytes) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// After a form feed comes the second file of a calibration in two.
bool feedCalibration(std::string_view bytes, const Path& scratch) {
  const size_t end = std::min(bytes.find('\f'), bytes.size());
  for (const char* name : {"right-intrinsic", "left-extrinsic"}) {
    std::filesystem::remove(scratch / name);
    if (end < bytes.size()) stored(bytes.substr(end + 1), scratch / name);
  }
  const auto cameras = bytes.size() % 2 == 0 ? stereo::KittiCameras::kColour : stereo::KittiCameras::kGrey;
  auto rig = stereo::loadCalibration(stored(bytes.substr(0, end), scratch / "left-intrinsic"), cameras);
  if (!rig) return false;
  rig->unit_m = rig->unit_m.value_or(1);
  const cv::Size stated = rig->raw ? rig->raw->size : rig->size;
  const cv::Size size = stated.empty() ? cv::Size(64, 48) : stated;
  if (!isSmall(size) || !isSmall(rig->size)) return true;
  const auto use = [&] {
    stereo::Rectifier rectifier(*rig, size);
    rectifier.rectify({noise(size), noise(size)});
    stereo::Landmark landmark;
    landmark.pixel = rectifier.toOriginal({0, 0});
    landmark.match.disparity_px = 5;
    return rectifier.positionOf(landmark);
  };
  return guarded(use).has_value();
}

bool feedMirror(std::string_view bytes, const Path& scratch) {
  auto mirror = omni::loadMirror(stored(bytes, scratch / "input"));
  if (!mirror) return false;
  if (!mirror->isPlaced()) {
    mirror->inner_px = 8;
    mirror->outer_px = 30;
  }
  const cv::Size size(64, 64);
  const auto unwrapper = omni::Unwrapper::of({size, *mirror}, 24);
  return unwrapper && unwrapper->unwrap(noise(size));
}

bool feedModel(std::string_view bytes, const Path& scratch) {
  const std::string body(bytes.substr(0, bytes.size() - std::min<size_t>(bytes.size(), 8)));
  const auto model = omni::Model::load(stored(body + sealOf(body), scratch / "input"));
  if (!model) return false;
  const cv::Size size = model->unwrapper().camera().image_size;
  std::ignore = model->overlap();
  std::ignore = model->weights(0, {1, 0});
  return model->locatePanorama(model->views().back().panorama) && (!isSmall(size) || model->locate(noise(size)));
}

/// The route's own first nodes, as a drive.
route::Drive driveAlong(const route::Route& taught) {
  route::Drive drive{RangeLog(taught.rig)};
  Pose pose;
  for (const route::Node& node : std::span(taught.nodes).first(std::min<size_t>(taught.nodes.size(), 4))) {
    std::vector<float> ranges_m = node.ranges_m;
    ranges_m.resize(taught.rig.sensors.size(), 1);
    drive.views[drive.log.size()] = node.views;
    pose = pose.toOuter(node.step);
    drive.log.append(ranges_m, pose);
  }
  return drive;
}

bool feedRoute(std::string_view bytes) {
  constexpr std::string_view kKey = R"("crc32": ")";
  std::string content(bytes);
  if (const size_t key = bytes.find(kKey), end = bytes.find('\0'); end != std::string::npos && key < end) {
    content.replace(key + kKey.size(), 8, sealOf(bytes.substr(end + 1)));
  }
  const auto decoded = route::decode(content, "input");
  if (!decoded) return false;
  const auto taught = std::make_shared<const route::Route>(*decoded);
  std::ignore = route::courseBetween(route::Chain(taught), 0, taught->lengthM(), 0.25);
  const auto journey = route::follow(taught, driveAlong(*taught));
  return journey && !toCsv(route::fixTable(*journey)).empty() && !route::encode(*taught).empty();
}

// Pictures and YAML are parsed by Qt and yaml-cpp. This reaches what Cairn makes of a map's entries.
bool feedMap(std::string_view bytes, const Path& scratch) {
  stored("P2 2 2 255 0 100 205 254\n", scratch / "map.pgm");
  // So that no picture outside the scratch folder is named.
  std::string text(bytes);
  std::erase_if(text, [](char letter) { return letter == '/' || letter == '\\'; });
  const auto picture = plan::loadPlan(stored(text, scratch / "map.yaml"));
  return picture && !toCsv(describe(*picture)).empty();
}

}  // namespace

bool feed(std::string_view target, std::string_view bytes, const Path& scratch) {
  if (target == "calibration") return feedCalibration(bytes, scratch);
  if (target == "mirror") return feedMirror(bytes, scratch);
  if (target == "model") return feedModel(bytes, scratch);
  if (target == "route") return feedRoute(bytes);
  if (target == "map") return feedMap(bytes, scratch);
  if (target == "pfm") return stereo::loadDisparities(stored(bytes, scratch / "input.pfm")).has_value();
  return feedLogReader(target, bytes, scratch);
}

}  // namespace cairn::fuzz
