#pragma once

#include "app/project/navigate/monitor.h"

namespace cairn::mapping {
class Mapper;
}

namespace cairn::navigate {

/// While the project has no plan, draws one from the current live run as it grows.
class GrowingPlan : public QObject {
  Q_OBJECT

 public:
  struct Drawn {
    /// Empty until the robot has driven far enough.
    plan::Grid grid;
    QImage picture;
    /// For the run's first records. A closed loop moves them all.
    std::vector<Pose> poses;
    std::shared_ptr<mapping::Mapper> mapper;

    /// Later records follow on by odometry.
    [[nodiscard]] Pose poseOf(const RangeLog& log, size_t record) const;
  };

  GrowingPlan(Workspace& workspace, Monitor& monitor);

  /// Mapping costs time, so it goes on only while someone looks.
  void setWanted(bool wanted);
  /// Null unless a plan is growing.
  [[nodiscard]] const RunEntry* run() const;
  /// Never null.
  [[nodiscard]] std::shared_ptr<const Drawn> drawn() const {
    return drawn_.value() ? drawn_.value() : std::make_shared<Drawn>();
  }
  [[nodiscard]] std::string failure() const { return drawn_.failure(); }
  /// Adds it to the project with the run's marks, and locates the robot on it.
  void keep();

 Q_SIGNALS:
  void changed();

 private:
  struct Input {
    RangeLog log;
    /// It is drawn anew for each of these steps of travel.
    int stride = 0;

    [[nodiscard]] bool continues(const Input& earlier) const { return log.isSameRun(earlier.log); }
    bool operator==(const Input& other) const { return continues(other) && stride == other.stride; }
  };

  static Drawn draw(const Input& input, const Drawn* earlier, const Progress& progress);

  Workspace& workspace_;
  Monitor& monitor_;
  bool is_wanted_ = false;
  std::optional<Input> last_;
  Derived<Input, Drawn> drawn_;
};

}  // namespace cairn::navigate
