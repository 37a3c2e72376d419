#pragma once

#include "core/common/progress.h"
#include "core/common/table.h"
#include "core/range/model.h"
#include "core/range/sampler.h"

namespace cairn::range {

/// How to pick landmarks.
struct Method {
  Settings settings;
  /// Needed if settings.needsModel().
  ModelPointer model;
  /// Whose predicted ranges to keep; past the end means a side sensor that hears something.
  size_t watched_channel = 0;

  /// With the settings that the model remembers.
  static Method of(Model model);
};

/// The pipeline from records to landmarks, with every curve on the way. A copy is a cheap snapshot that can go on
/// by itself.
class Analysis {
 public:
  /// Catches up with the log. If that has only grown, just the new records are read; if the method has changed,
  /// the stages run again from the first that the change touches. After a failure the analysis is empty.
  [[nodiscard]] Result<void> update(const RangeLog& log, const Method& method, const Progress& progress = {});
  /// As update(), for a log that will not grow. Its last metre then has landmarks too.
  [[nodiscard]] Result<void> finish(const RangeLog& log, const Method& method, const Progress& progress = {});

  [[nodiscard]] const RangeLog& log() const { return log_; }
  [[nodiscard]] const Method& method() const { return method_; }
  [[nodiscard]] const Samples& samples() const { return samples_; }
  [[nodiscard]] const Prediction& prediction() const { return prediction_; }
  [[nodiscard]] const Detection& detection() const { return detection_; }
  [[nodiscard]] const Column<Landmark>& landmarks() const { return detection_.landmarks; }

  [[nodiscard]] size_t recordOf(const Landmark& landmark) const;
  /// Landmarks a metre.
  [[nodiscard]] double density() const;

 private:
  [[nodiscard]] Result<void> advance(const RangeLog& log, const Method& method, bool finished,
                                     const Progress& progress);
  [[nodiscard]] int firstStaleStage(const RangeLog& log, const Method& method) const;
  void restartFrom(int stage);

  RangeLog log_;
  Method method_;
  std::optional<Sampler> sampler_;
  Predictor predictor_;
  Detector detector_;
  Samples samples_;
  Prediction prediction_;
  Detection detection_;
};

/// Of a finished log.
[[nodiscard]] Result<Analysis> analyse(const RangeLog& log, const Method& method, const Progress& progress = {});

/// A log, and what to call it in messages and tables.
struct Run {
  std::string name;
  RangeLog log;
};

/// Analyses the runs side by side. `earlier` may hold an analysis of each, to go on from.
[[nodiscard]] Result<std::vector<Analysis>> analyseAll(const std::vector<Run>& runs, const Method& method,
                                                       const Progress& progress = {},
                                                       const std::vector<Analysis>& earlier = {});

Table landmarkTable(const Analysis& analysis);
/// Every curve, sample by sample.
Table curveTable(const Analysis& analysis);

}  // namespace cairn::range
