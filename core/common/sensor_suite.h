#pragma once

#include "core/common/gaze.h"
#include "core/common/mirror.h"
#include "core/common/rig.h"
#include "core/common/stereo_rig.h"

namespace cairn {

/// An ordinary camera that looks straight ahead. It needs no calibration.
struct ForwardCamera {
  cv::Size image_size;
  /// Across the picture; zero if unknown.
  double field_of_view_rad = 0;

  bool operator==(const ForwardCamera&) const = default;
};

/// A robot's cameras, by what they are for. Each states the size of the pictures that its numbers hold for, if known.
struct Cameras {
  std::optional<omni::Camera> omni;
  std::optional<stereo::StereoRig> stereo;
  std::optional<ForwardCamera> ahead;
  /// The reach of the pan-tilt heads that carry them.
  std::optional<GazeLimits> heads;

  [[nodiscard]] bool empty() const { return *this == Cameras(); }
  /// These cameras, and those of `others` that are missing here.
  [[nodiscard]] Cameras completedBy(const Cameras& others) const;
  /// With the size of a picture that they took, where their numbers are not tied to another.
  [[nodiscard]] Cameras sizedFor(cv::Size picture) const;

  bool operator==(const Cameras&) const = default;
};

/// All of a robot's sensors. Layout files, recordings, routes and live robots carry this one description.
struct SensorSuite {
  /// Has no sensors if there are only cameras.
  Rig ranges;
  Cameras cameras;

  bool operator==(const SensorSuite&) const = default;
};

/// A built-in layout by its name, or a layout file.
[[nodiscard]] Result<SensorSuite> loadSensors(const std::string& name_or_path);
[[nodiscard]] Result<void> saveSensors(const SensorSuite& sensors, const Path& path);

/// Where a recording describes its sensors: beside its ranges, or beside its frames if it has no ranges.
Path sensorsFileIn(const Path& recording, bool has_ranges);
/// Empty if the folder describes none.
[[nodiscard]] Result<Cameras> camerasOfRecording(const Path& recording);

/// The key `cameras` of any of Cairn's files, which is left out if there are none. These throw Error.
Cameras readCameras(const JsonReader& parent);
void writeCameras(const Cameras& cameras, JsonWriter& parent);

}  // namespace cairn
