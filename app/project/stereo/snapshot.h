#pragma once

#include <QImage>
#include <memory>

#include "core/common/geometry.h"
#include "core/stereo/pipeline.h"
#include "core/stereo/scan.h"

namespace cairn::stereo {

struct ShownLandmark {
  int number = 0;
  /// In the pictures that are shown.
  std::array<Spot, 2> pixels;
  std::optional<Position> position;
};

/// All that the page shows of one moment. It never changes once it is made.
struct Snapshot {
  std::string failure;
  Settings settings;
  bool simulated = false;
  /// Then it has only landmarks and a table.
  bool is_stored_scan = false;
  /// Rectified. Null if they could not be read.
  std::array<QImage, 2> pictures;
  /// Null after a failure.
  std::shared_ptr<const Eyes> eyes;
  /// One pixel for each cell, to be laid over the pictures.
  std::array<QImage, 2> heat;
  /// One pixel for each cell. Null unless the fields ran.
  std::array<QImage, 2> activity;
  int field_steps = 0;
  std::vector<InhibitedRegion> inhibited;
  std::vector<Landmark> tried;
  std::vector<ShownLandmark> landmarks;
  Table table;
  /// What the heads are turning to, and where they look.
  std::optional<std::array<Spot, 2>> target;
  double azimuth_rad = 0;
  /// Zero if unknown.
  double view_angle_rad = 0;
  /// A line about the rig, which always gives the baseline.
  std::string rig_text;
  /// Of the fixed cameras, if they are calibrated.
  std::optional<StereoRig> rig;
  size_t frame_count = 0;
  double frames_per_s = 0;

  void setPictures(const PicturePair& pair);
  void setEyes(const Eyes& seen);
  void setFields(const FieldSearch& search);
  void setSightings(std::span<const LocatedLandmark> sightings, size_t frame);
};

using SnapshotPointer = std::shared_ptr<const Snapshot>;

Position positionOf(const Bearing& place);
Snapshot snapshotOf(const ScanMoment& moment, const HeadModel& model, const Settings& settings);
/// Replaces the landmarks' positions and the table with those of the finished scan.
void setScan(Snapshot& snapshot, const Scan& scan);

}  // namespace cairn::stereo
