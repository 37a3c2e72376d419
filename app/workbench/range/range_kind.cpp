#include <QMenu>

#include "app/project/plan/plan_state.h"
#include "app/project/range/demo_drive.h"
#include "app/project/range/project_method.h"
#include "app/workbench/log_options_dialog.h"
#include "app/workbench/range/range_page.h"
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"
#include "core/range/tuning.h"
#include "widgets/dialogs.h"

namespace cairn::range {
namespace {

bool isRangeJson(const Path& path) { return formatNameOf(path).starts_with("cairn-range-"); }

Claim claimRangeFiles(const std::vector<Path>& paths) {
  if (std::ranges::all_of(paths, isRangeJson)) return Claim::kSure;
  return std::ranges::any_of(paths, isPictureName) ? Claim::kNo : Claim::kPossible;
}

void openRangeFiles(PageStates& states, const std::vector<Path>& paths) {
  Workspace& workspace = states.workspace();
  ItemId first = ItemId::kNone;
  for (const Path& path : paths) {
    const std::string format = formatNameOf(path);
    if (format == "cairn-range-model") {
      const Model model = orThrow(loadModel(path));
      workspace.document().edit("Add " + toQt(path.filename()),
                                [&](Project& project) { adoptModel(project, model, path.stem().string()); });
    } else if (format != "cairn-rig" || paths.size() == 1) {
      const ItemId id = workspace.addAndChoose(runItem(path));
      if (first == ItemId::kNone) first = id;
    }
  }
  if (first != ItemId::kNone) workspace.choose(first);
}

void addRangeActions(PageStates& states, const Item& item, QMenu& menu) {
  Workspace& workspace = states.workspace();
  QWidget* parent = menu.parentWidget();
  if (item.kind == kRunKind) {
    menu.addAction("How to read it…", [&workspace, parent, id = item.id] { askForLogOptions(parent, workspace, id); });
    menu.addAction("Read again", [&workspace, id = item.id] { workspace.runs().reload(id); });
    return;
  }
  const auto stored = workspace.project().range_models.find(RangeModelId(item.id));
  if (stored == workspace.project().range_models.end()) return;
  const ModelPointer model = stored->second.model;
  menu.addAction("Use its settings", [&workspace, model] {
    workspace.document().tune(tuning(), Settings::schema().valuesOf(model->settings));
  });
  menu.addAction("Save as a model file…", [parent, model, name = toQt(item.name)] {
    if (const auto path = askWhereToSave(parent, "Save the model", name, "Range model (*.json)"))
      reportFailure(parent, saveModel(*model, *path));
  });
}

PageKind rangePageKind() {
  return {.order = 1,
          .title = "Range",
          .invitation =
              "Open or drop a sonar or laser log: a CARMEN log, a ROS bag, a recording, or a table with a column for "
              "each sensor. Cairn finds where it passes a stretch twice, and can tune itself on that.",
          .file_filter =
              "Range logs and models (*.csv *.tsv *.txt *.log *.clf *.gz *.bz2 *.bag *.db3 "
              "*.mcap *.zstd *.data *.active metadata.yaml *.json)",
          .items = {{kRunKind, "Runs", "Ticked runs are compared, trained on and drawn on the plan."},
                    {kModelKind, "Range models", "Of the ticked models that suit the settings, the last is used."}},
          .tuning = &tuning(),
          .make = [](PageStates& states) { return new RangePage(states.range(), states.plan().session); },
          .claim = claimRangeFiles,
          .open = openRangeFiles,
          .demo = [](PageStates& states) { states.range().demo.start(); },
          .item_menu = addRangeActions};
}

const WindowPart kRangePage(rangePageKind);

}  // namespace
}  // namespace cairn::range
