#pragma once

#include "app/project/derived.h"
#include "app/project/robots.h"
#include "app/project/workspace.h"
#include "core/formats/route/drive_files.h"
#include "core/navigate/repeat/live_views.h"
#include "core/route/follow.h"

namespace cairn::route {

/// The run that it was made from places it on plans. With the option "run-of-nodes", that run has a record for each
/// node; otherwise it is the taught one.
inline constexpr const char* kRouteKind = "route";
inline constexpr const char* kCalibrationKind = "route-calibration";
inline constexpr const char* kRepeatProcedure = "Following the route";

/// A run with its pictures, for jobs to read. May be used from any thread.
class DriveSource {
 public:
  /// `live` may be null.
  DriveSource(DriveFiles files, std::shared_ptr<LiveViews> live) : files_(std::move(files)), live_(std::move(live)) {}

  /// A file's pictures are read once. Throws Error.
  LoadedDrive driveOf(const RangeLog& log, const Progress& progress);
  [[nodiscard]] const std::shared_ptr<LiveViews>& live() const { return live_; }

 private:
  DriveFiles files_;
  std::shared_ptr<LiveViews> live_;
  std::mutex mutex_;
  std::optional<LoadedDrive> loaded_;
};

/// Keeps the current run located on the chosen route, and announces the marks that the cursor passes.
class RouteSession : public QObject {
  Q_OBJECT

 public:
  explicit RouteSession(Workspace& workspace);

  /// Each is null if there is none, or none yet.
  [[nodiscard]] const Item* item() const { return workspace_.chosen(kRouteKind); }
  [[nodiscard]] AtlasPointer atlas() const;
  [[nodiscard]] std::shared_ptr<DriveSource> source() const;
  /// Of the current run, if it is live. The page and the pilot read this one answer.
  [[nodiscard]] std::shared_ptr<RouteTracking> tracking() const;
  [[nodiscard]] const Journey* journey() const;
  /// At the cursor, or the newest if locating has not come so far.
  [[nodiscard]] const Fix* fix() const;
  [[nodiscard]] size_t record() const;

  [[nodiscard]] std::string failure() const;
  [[nodiscard]] std::vector<std::string> notes() const;

 Q_SIGNALS:
  void changed();

 private:
  struct Source {
    RunEntry run;
    ItemId calibration = ItemId::kNone;
    Cameras taught;
    std::shared_ptr<DriveSource> drive;
    /// Of a live run.
    std::shared_ptr<RouteTracking> tracking;
    std::shared_ptr<DriveSource> tracked_drive;
    QPointer<devices::LiveRobot> robot;
  };
  struct Input {
    AtlasPointer atlas;
    std::shared_ptr<DriveSource> source;
    Settings settings;
    RunEntry run;
    std::shared_ptr<RouteTracking> tracking;
    /// Otherwise its robot does.
    bool feeds_tracking = false;

    [[nodiscard]] bool continues(const Input& other) const { return atlas == other.atlas && source == other.source; }
    bool operator==(const Input&) const = default;
  };
  struct Located {
    Journey journey;
    std::vector<std::string> notes;
  };

  [[nodiscard]] const Item* calibration() const { return workspace_.chosen(kCalibrationKind); }
  [[nodiscard]] std::optional<Input> gather() const;
  static Located locate(const Input& input, const Located* earlier, const Progress& progress);
  void updateSources();
  void updateTracking(Source& source);
  void announce();

  Workspace& workspace_;
  ItemLoader<AtlasPointer> routes_;
  ItemLoader<stereo::StereoRig> calibrations_;
  /// Of the current run and of every live one, whose pictures must be kept from its start.
  std::map<RunId, Source> sources_;
  size_t announced_record_ = 0;
  Derived<Input, Located> located_;
};

}  // namespace cairn::route
