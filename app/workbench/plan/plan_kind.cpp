#include <QInputDialog>
#include <QMenu>

#include "app/project/plan/placing.h"
#include "app/project/plan/plan_maker.h"
#include "app/project/robots.h"
#include "app/workbench/main_window.h"
#include "app/workbench/plan/plan_page.h"
#include "core/formats/picture.h"
#include "core/formats/plan/mark_file.h"

namespace cairn::plan {
namespace {

Claim claimPlanFiles(const std::vector<Path>& paths) {
  if (std::ranges::all_of(paths,
                          [](const Path& path) { return isRosMap(path) || isDrawingName(path) || holdsMarks(path); }))
    return Claim::kSure;
  return paths.size() == 1 && isPictureName(paths[0]) ? Claim::kPossible : Claim::kNo;
}

void openPlanFiles(PageStates& states, const std::vector<Path>& paths) {
  Workspace& workspace = states.workspace();
  for (const Path& path : paths) {
    if (holdsMarks(path)) {
      orThrow(states.plan().marks.importFrom(path));
    } else {
      workspace.addAndChoose(Item::ofFile(kPlanKind, path));
    }
  }
}

// Each page is a plan of its own, as each is another floor with its own marks.
void addPlanActions(PageStates& states, const Item& item, QMenu& menu) {
  Workspace& workspace = states.workspace();
  const PlanStore::Loaded* loaded = workspace.plans().loaded();
  if (loaded == nullptr || loaded->picture.page_count < 2 || workspace.chosen(kPlanKind)->id != item.id) return;
  menu.addAction("Open another page…", [&workspace, item, parent = menu.parentWidget(),
                                        count = loaded->picture.page_count] {
    bool accepted = false;
    const int page = QInputDialog::getInt(parent, "Open another page", "Page", pageOf(item), 1, count, 1, &accepted);
    Item other = Item::ofFile(kPlanKind, item.file(), {{"page", page}});
    other.name += fmt::format(", page {}", page);
    if (accepted) workspace.addAndChoose(other);
  });
}

PageKind planPageKind() {
  return {.order = 2,
          .title = "Floor plan",
          .invitation =
              "Open or drop a floor plan: a picture, an SVG or PDF drawing, or a ROS map. With no plan at hand, open a "
              "range log, and Cairn draws one from it.",
          .file_filter = "Floor plans (*.yaml *.yml *.png *.jpg *.jpeg *.pgm *.tif *.tiff *.svg *.pdf)",
          .items = {{kPlanKind, "Plans"}},
          .tuning = &tuning(),
          .make = [](PageStates& states) { return new PlanPage(states.plan()); },
          .claim = claimPlanFiles,
          .open = openPlanFiles,
          .demo = [](PageStates& states) { addDemo(states.workspace()); },
          .item_menu = addPlanActions};
}

// For the whole window, since whoever drives is seldom looking at the plan.
void addMarkKey(MainWindow& window) {
  Workspace& workspace = window.workspace();
  MarkEditor& marks = window.states().plan().marks;
  Runs& runs = workspace.runs();
  window.menu("&Edit").addAction("&Mark the robot's place", Qt::Key_X, &runs, &Runs::markRequested);
  QObject::connect(&runs, &Runs::markRequested, &window, [&] {
    // A connected robot keeps its own marks, which reach the plan once it knows where it made them.
    if (runs.current() != nullptr && awaitsLocaliser(*runs.current()) &&
        workspace.robots().find(runs.current()->id) != nullptr)
      return;
    Q_EMIT workspace.announced(marks.markRobot() ? "Marked the robot's place on the plan."
                                                 : "No mark was put on a plan: that needs a run and a plan.");
  });
}

const WindowPart kPlanPage(planPageKind);
const WindowPart kMarkKey(addMarkKey);

}  // namespace
}  // namespace cairn::plan
