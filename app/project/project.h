#pragma once

#include "app/project/item_id.h"
#include "core/common/tuning.h"
#include "core/mapping/findings.h"
#include "core/plan/anchors.h"
#include "core/plan/mark.h"
#include "core/range/model.h"

namespace cairn {

/// One entry of the project tree: a run, a plan, an image set, a model.
struct Item {
  ItemId id = ItemId::kNone;
  std::string kind;
  std::string name;
  /// Absolute paths, by the part that each file plays. One file alone is called "file".
  std::map<std::string, Path> files;
  Values options;
  /// Its tick in the tree.
  bool shown = true;
  /// The run that a route, a plan or a scan was made from, while the project has it.
  RunId made_from;

  /// Named after the file.
  static Item ofFile(std::string kind, const Path& file, Values options = {});

  /// Empty if it has none.
  [[nodiscard]] Path file(const std::string& role = "file") const;
  /// Whether both load as the same data.
  [[nodiscard]] bool hasSameSource(const Item& other) const { return files == other.files && options == other.options; }

  bool operator==(const Item&) const = default;
};

/// One leg of a robot's round: to a mark, by its id, or else along a taught route.
struct RoundStop {
  int mark = 0;
  RouteId route;
  double wait_s = 0;

  bool operator==(const RoundStop&) const = default;
};

/// How a plan was drawn. The rest names runs by their places in `runs`.
struct DrawnPlan {
  std::vector<RunId> runs;
  mapping::Corrections corrections;
  std::vector<mapping::Closure> closures;
  std::vector<mapping::Doubt> doubts;

  bool operator==(const DrawnPlan&) const = default;
};

/// All that a person has done on one plan.
struct PlanWork {
  /// As measured; otherwise the plan's own.
  std::optional<double> m_per_px;
  std::vector<plan::Mark> marks;
  std::map<RunId, plan::Anchors> runs;
  /// Polygons that robots keep out of.
  std::vector<std::vector<plan::Pixel>> zones;
  std::vector<RoundStop> round;
  /// Where x and y are zero; otherwise as the plan has it.
  std::optional<plan::Pixel> origin;
  std::optional<DrawnPlan> drawn;

  [[nodiscard]] const plan::Anchors& anchorsOf(RunId run) const;
  bool operator==(const PlanWork&) const = default;
};

/// A trained range model, which is small enough to live in the project's own file.
struct StoredModel {
  range::ModelPointer model;

  bool operator==(const StoredModel& other) const { return model == other.model || *model == *other.model; }
};

/// Enough of a plan's picture to tell whether its file still shows what was marked.
struct PlanPrint {
  Path file;
  plan::Frame frame;
  bool has_scale = false;
  /// Grey levels, row by row.
  std::vector<double> thumbnail;

  bool operator==(const PlanPrint&) const = default;
};

/// Enough of a pinned record to find it again in a log that has changed.
struct RecordPrint {
  Point odometry;
  double readings = 0;

  bool operator==(const RecordPrint&) const = default;
};

/// Everything that is saved and undone. It is a plain value: an edit makes a new one.
struct Project {
  std::vector<Item> items;
  /// By the name of the method's Tuning.
  std::map<std::string, Values> settings;
  std::map<PlanId, PlanWork> plans;
  std::map<RangeModelId, StoredModel> range_models;
  /// What the work on plans was done with; see carry_over.h.
  std::map<PlanId, PlanPrint> plan_prints;
  std::map<RunId, std::map<size_t, RecordPrint>> record_prints;
  /// The highest id that was ever given.
  int last_id = 0;

  /// Gives the item an id, and a name that no other of its kind has.
  ItemId add(Item item);
  RunId addRun(Item run) { return RunId(add(std::move(run))); }
  PlanId addPlan(Item plan) { return PlanId(add(std::move(plan))); }
  /// With all that hangs on it. The marks that a run led to stay.
  void remove(ItemId id);

  /// Also finds the other missing files that have moved the same way.
  void relink(const Path& old_file, const Path& new_file);

  /// Null if there is none.
  [[nodiscard]] const Item* find(ItemId id) const;
  [[nodiscard]] Item* find(ItemId id);
  [[nodiscard]] std::vector<Item> itemsOf(std::string_view kind) const;

  [[nodiscard]] const PlanWork& workOn(PlanId plan) const;

  /// A value for each parameter.
  [[nodiscard]] Values valuesOf(const Tuning& tuning) const;
  /// Stores all values, so that a later release with other defaults gives the same results.
  void tune(const Tuning& tuning, const Values& changes) {
    settings[tuning.name] = overlaid(valuesOf(tuning), changes);
  }
  template <class Settings>
  [[nodiscard]] Settings settingsOf(const Tuning& tuning) const {
    return orThrow(Settings::schema().changed({}, valuesOf(tuning)));
  }

  bool operator==(const Project&) const = default;
};

}  // namespace cairn
