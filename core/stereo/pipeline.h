#pragma once

#include "core/common/table.h"
#include "core/stereo/calibrate/rectifier.h"
#include "core/stereo/detect/detector.h"

namespace cairn::stereo {

struct LocatedLandmark {
  Landmark landmark;
  /// In the left picture as it was given.
  Spot pixel;
  /// Known only with a rig.
  std::optional<Position> position;
  /// For whoever gathers the sightings of several frames.
  size_t frame = 0;
};

/// From the frames of two fixed cameras to landmarks with directions and distances.
class Pipeline {
 public:
  /// Without a rig, pairs are taken as rectified.
  explicit Pipeline(const Settings& settings = {}, std::optional<StereoRig> rig = {});

  /// The landmarks of the next frame, best first; valid until the next call.
  [[nodiscard]] Result<std::span<const LocatedLandmark>> process(const PicturePair& pictures);

  /// The rectified pair, valid until the next call. Throws an Error if the pictures do not suit the rig.
  const PicturePair& rectify(const PicturePair& pictures);
  /// For landmarks of the pair that was rectified last. Leaves out those that rectifying has made up or crowded.
  std::span<const LocatedLandmark> locate(std::span<const Landmark> landmarks);

  [[nodiscard]] Detector& detector() { return detector_; }
  [[nodiscard]] const Detector& detector() const { return detector_; }

 private:
  std::optional<StereoRig> rig_;
  std::optional<Rectifier> rectifier_;
  Detector detector_;
  std::vector<LocatedLandmark> sightings_;
};

Table sightingTable(std::vector<LocatedLandmark> sightings);

}  // namespace cairn::stereo
