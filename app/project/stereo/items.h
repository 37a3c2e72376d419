#pragma once

#include "app/project/workspace.h"
#include "core/formats/stereo/calibration_file.h"

namespace cairn::stereo {

class StereoSession;

/// Its files are "left", and perhaps "right" and "calibration". Its options are those of RigOptions and of Stand.
inline constexpr const char* kPairsKind = "stereo-pairs";
/// Its files are "head", and perhaps "net" and "samples".
inline constexpr const char* kHeadKind = "stereo-head";
/// Its file is the table of a scan. Its options are those of Stand, and perhaps "simulated" and the
/// "record" of the run that it was made from.
inline constexpr const char* kScanKind = "stereo-scan";

/// Where the left camera stood on the floor plan.
struct Stand {
  bool placed = false;
  double x_m = 0;
  double y_m = 0;
  double heading_deg = 0;

  /// Not placed if the item's options are bad.
  static Stand of(const Item& item);
  static Stand at(const Pose& pose) {
    return {true, pose.position.x_m, pose.position.y_m, degrees(wrapped(pose.heading_rad))};
  }
  [[nodiscard]] std::optional<Pose> pose() const;

  static const Schema<Stand>& schema();
};

/// The item's options that this schema declares. Throws an Error if a saved project holds a bad one.
template <class Options>
Options optionsOf(const Item& item) {
  Values own = item.options;
  std::erase_if(own, [](const auto& entry) { return Options::schema().find(entry.first) == nullptr; });
  return orThrow(Options::schema().changed({}, own));
}

/// The folder that holds both eyes' pictures.
Path folderOfPairs(const Item& pairs);
/// `right` may be empty. A calib.txt or rig.json beside the pictures is taken as its calibration.
Item pairsItem(const Path& left, const Path& right);
/// With the net and the samples that lie beside the head's file.
Item headItem(const Path& head_file);

enum class Suitability { kUnsuitable, kPossibly, kPlainly };

/// Judges by names and first bytes.
Suitability suitabilityOf(const std::vector<Path>& paths);

/// Opens pairs with their calibration, a calibration alone, a head, a net, settings, or an experiment's folder. Throws
/// Error.
void openFiles(Workspace& workspace, StereoSession& session, const std::vector<Path>& paths);

}  // namespace cairn::stereo
