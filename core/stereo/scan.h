#pragma once

#include "core/stereo/detect/field_search.h"
#include "core/stereo/head/head_capture.h"

namespace cairn::stereo {

/// A target that the heads have centred.
struct ScanLandmark {
  /// Of its first sighting.
  TargetCoordinates seen;
  Bearing triangulated;
  /// Nothing without a net, or where the net has no answer.
  std::optional<Bearing> by_net;
  int sightings = 1;
};

struct Scan {
  std::vector<ScanLandmark> landmarks;
  /// Targets that the heads turned to, and those of them that were never centred or failed the last check.
  int pursued = 0;
  int lost = 0;
  int pairs_taken = 0;
};

/// What a viewer is shown after each turn of the heads. It is valid only during the call.
struct ScanMoment {
  /// The right one is moved up or down so that the middle rows correspond.
  const PicturePair& pictures;
  const Eyes& eyes;
  const FieldSearch& search;
  const Scan& so_far;
  /// Where each landmark so far is in the two pictures.
  std::vector<std::array<Spot, 2>> places;
  /// The present target, if it is paired.
  std::optional<std::array<Spot, 2>> target;
  Gaze gaze;
};

struct ScanJob {
  ActiveCameras cameras;
  HeadModel model;
  std::optional<DistanceNet> net;
  std::function<void(const ScanMoment&)> watch;
};

/// The paper's active loop. In each of the views that cover the scan's range, the fields pick one target after another;
/// the heads turn until it is centred, and it is declared a landmark.
[[nodiscard]] Result<Scan> scan(const ScanJob& job, const Settings& settings, const Progress& progress = {});

/// Adds a sighting. If a landmark lies within `angle_rad` of it at about its distance, the two are averaged instead.
void addSighting(std::vector<ScanLandmark>& landmarks, const ScanLandmark& sighting, double angle_rad);

Table scanTable(const Scan& scan);

}  // namespace cairn::stereo
