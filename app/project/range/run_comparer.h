#pragma once

#include "app/project/range/range_session.h"
#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/novelty.h"

namespace cairn::range {

/// The ticked runs of one robot, and where they pass the same stretch.
struct FoundPasses {
  std::vector<RunEntry> entries;
  std::vector<Run> runs;
  Passes passes;
};

/// Other passes that do not overlap, laid along the current run. NaN stands between them.
struct Overlay {
  Column<double> distances_m;
  /// Of the sensor on show.
  Column<float> ranges_m;
  Column<float> errors;
  Column<double> landmarks_m;
};

struct ComparedRuns {
  Comparison comparison;
  /// Of the same passes under the kept result's settings, if one is kept.
  std::optional<Comparison> kept;
  Table pairs;
  /// Which run the rest is about; none of it is filled in unless that run is ticked.
  RunId current;
  std::vector<Overlay> overlays;
  Novelty novelty;
  Table changes;
};

/// Keeps the passes of the ticked runs of the current robot, and their consistency, up to date.
class RunComparer : public QObject {
  Q_OBJECT

 public:
  RunComparer(Workspace& workspace, const RangeSession& session);

  /// Null until they are found, and if no run is ticked.
  [[nodiscard]] std::shared_ptr<const FoundPasses> passes() const { return passes_.value(); }
  /// Null also if there are no passes.
  [[nodiscard]] const ComparedRuns* result() const { return compared_.value().get(); }
  /// What the figures rest on, or why there are none.
  [[nodiscard]] std::string basis() const;

 Q_SIGNALS:
  void changed();

 private:
  struct Ticked {
    std::vector<RunEntry> entries;
    double align_m = 0;

    [[nodiscard]] bool continues(const Ticked& earlier) const {
      return std::ranges::equal(entries, earlier.entries, &RunEntry::continues);
    }
    bool operator==(const Ticked&) const = default;
  };
  struct Input {
    std::shared_ptr<const FoundPasses> found;
    /// In the order of the found runs.
    std::vector<OutcomePointer> outcomes;
    RunId current;
    std::optional<Method> kept;

    [[nodiscard]] bool continues(const Input& earlier) const;
    bool operator==(const Input& other) const;
  };

  static std::optional<Ticked> gatherTicked(Workspace& workspace);
  static FoundPasses find(const Ticked& ticked, const FoundPasses* earlier, const Progress& progress);
  [[nodiscard]] std::optional<Input> gather(const Runs& runs, const RangeSession& session) const;
  static ComparedRuns compareRuns(const Input& input, const ComparedRuns* earlier, const Progress& progress);

  Workspace& workspace_;
  Derived<Ticked, FoundPasses> passes_;
  Derived<Input, ComparedRuns> compared_;
};

}  // namespace cairn::range
