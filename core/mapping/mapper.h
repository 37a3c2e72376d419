#pragma once

#include "core/mapping/reconstruction.h"
#include "core/mapping/tracker.h"

namespace cairn::mapping {

/// Maps a building while a robot drives through it, or from logs. How the records are handed over changes no result.
class Mapper {
 public:
  /// Takes the records that are new, up to but without `end`. A log of another run than the last starts a new run,
  /// whose place is searched for. Throws Error if a log cannot be mapped.
  void take(const RangeLog& log, size_t end = SIZE_MAX, const Progress& progress = {});
  /// Ends the run, so that the next log starts a new one even if it is the same.
  void endRun(const Progress& progress = {});
  /// Ends the run, joins all runs, and looks for the loops that were missed. More runs may follow.
  void finish(const Progress& progress = {});

  /// Of the last record taken, in the frame of the first run that its run is joined to. It leaps when a loop closes.
  [[nodiscard]] Pose pose() const;
  /// It lags a little behind the records, until the run ends. drawPlan() makes a plan of it.
  [[nodiscard]] const Reconstruction& reconstruction() const { return built_; }

 private:
  void takeKeyframes(const Progress& progress);
  void addNode(const Progress& progress);
  void addPiece(const Progress& progress);

  Reconstruction built_;
  std::unique_ptr<Tracker> tracker_;
  /// Since the last node.
  std::vector<Keyframe> keyframes_;
  double next_join_m_ = 0;
};

/// Maps whole logs, each as a run of its own. `watch` is called now and then with the state so far. Throws Error.
Reconstruction reconstruct(const std::vector<NamedLog>& logs, const Progress& progress = {},
                           const std::function<void(const Reconstruction&)>& watch = {});

}  // namespace cairn::mapping
