#pragma once

#include "app/project/route/live_views.h"
#include "app/project/workspace.h"
#include "core/formats/route/drive_files.h"
#include "core/route/follow.h"

namespace cairn::route {

/// Its option "run" names the run that places it on plans. With "run-of-nodes", that run has a record for each node;
/// otherwise it is the taught one.
inline constexpr const char* kRouteKind = "route";
inline constexpr const char* kCalibrationKind = "route-calibration";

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
  [[nodiscard]] const AtlasPointer& atlas() const { return basis_.atlas; }
  [[nodiscard]] const std::shared_ptr<DriveSource>& source() const { return source_; }
  [[nodiscard]] const Journey* journey() const { return journey_ && !journey_->fixes.empty() ? &*journey_ : nullptr; }
  /// At the cursor, or the newest if locating has not come so far.
  [[nodiscard]] const Fix* fix() const;
  [[nodiscard]] size_t record() const;

  [[nodiscard]] std::string failure() const;
  [[nodiscard]] std::vector<std::string> notes() const;

 Q_SIGNALS:
  void changed();

 private:
  struct Basis {
    AtlasPointer atlas;
    std::shared_ptr<DriveSource> source;
    Settings settings;
  };
  struct Following;

  void update();
  void updateSource();
  void locate();
  void announce();

  Workspace& workspace_;
  ItemLoader<AtlasPointer> routes_;
  ItemLoader<stereo::Rig> calibrations_;

  /// What the source was made of.
  RunEntry run_;
  ItemId calibration_ = ItemId::kNone;
  std::shared_ptr<DriveSource> source_;

  Basis basis_;
  std::shared_ptr<Following> following_;
  std::optional<Journey> journey_;
  std::string failure_;
  std::vector<std::string> notes_;
  size_t announced_record_ = 0;
  JobLane lane_;
};

}  // namespace cairn::route
