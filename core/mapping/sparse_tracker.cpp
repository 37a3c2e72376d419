#include <algorithm>
#include <utility>

#include "core/mapping/wall_window.h"

namespace cairn::mapping {
namespace {

constexpr double kTrialM = 25;

/// Few logs say how wide their beams are, and none how their odometry errs. So the first metres are tracked once for
/// each likely width, and then again with the better width and the calibration that it learned.
class SparseTracker final : public Tracker {
 public:
  explicit SparseTracker(const Rig& rig) {
    trials_.emplace_back(rig, 0);
    const double touching_rad = std::min(matching::EchoPlacer(rig, 0).spacingRad(), radians(25));
    trials_.emplace_back(rig, rig.beam_rad > 0 ? std::min(rig.beam_rad, radians(45)) : touching_rad);
  }

  void takeNext(const RangeLog& log) override {
    for (WallWindow& trial : trials_) trial.takeNext(log);
    poses.push_back(trials_.front().poses.back());
    if (trials_.size() > 1 && log.travelM()[poses.size() - 1] - log.travelM().front() > kTrialM) choose(log);
    if (trials_.size() == 1) passOn();
  }

  void finish(const RangeLog& log) override {
    if (trials_.size() > 1) choose(log);
    trials_.front().finish(log);
    passOn();
  }

 private:
  void choose(const RangeLog& log) {
    for (WallWindow& trial : trials_) trial.finish(log);
    const WallWindow& best = *std::ranges::max_element(trials_, {}, &WallWindow::agreement);
    beam_rad = best.beam_rad;
    WallWindow chosen(log.rig(), beam_rad, best.odometry());
    while (chosen.poses.size() < poses.size()) chosen.takeNext(log);
    trials_ = {std::move(chosen)};
  }

  void passOn() {
    WallWindow& window = trials_.front();
    for (Keyframe& keyframe : std::exchange(window.keyframes, {})) {
      for (; settled_ <= keyframe.record; ++settled_) poses[settled_] = window.poses[settled_];
      keyframes.push_back(std::move(keyframe));
    }
  }

  std::vector<WallWindow> trials_;
  size_t settled_ = 0;
};

}  // namespace

std::unique_ptr<Tracker> sparseTracker(const Rig& rig) { return std::make_unique<SparseTracker>(rig); }

}  // namespace cairn::mapping
