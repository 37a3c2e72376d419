#include <QMenu>

#include "app/workbench/main_window.h"
#include "app/workbench/route/route_page.h"
#include "core/common/json.h"
#include "core/formats/text/qt_text.h"
#include "core/route/route_file.h"
#include "widgets/dialogs.h"

namespace cairn::route {
namespace {

bool isRouteSettings(const Path& path) { return formatNameOf(path) == "cairn-route-settings"; }

Claim claimRouteFiles(const std::vector<Path>& paths) {
  const auto is_own = [](const Path& path) { return isRouteFile(path) || isRouteSettings(path); };
  return std::ranges::all_of(paths, is_own) ? Claim::kSure : Claim::kNo;
}

void openRouteFiles(Workspace& workspace, const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    if (isRouteSettings(path)) {
      workspace.document().tune(tuning(), orThrow(tuning().load(path)));
    } else {
      workspace.addAndChoose(Item::ofFile(kRouteKind, path));
    }
  }
}

void addRouteActions(Workspace& /*workspace*/, const Item& item, QMenu& menu) {
  if (item.kind != kRouteKind) return;
  menu.addAction("Save as a route file…", [parent = menu.parentWidget(), item] {
    if (const auto path = askWhereToSave(parent, "Save the route", toQt(item.name), "Route (*.route)")) {
      reportFailure(parent,
                    loadRoute(item.file()).and_then([&](const Route& route) { return saveRoute(route, *path); }));
    }
  });
}

PageKind routePageKind() {
  return {
      .order = 5,
      .title = "Route",
      .invitation =
          "Open a log or a recording, or connect a robot and drive it, then teach that drive as a route. Cairn finds "
          "any later drive on it, and can drive it again.",
      .file_filter = "Routes (*.route)",
      .items = {{kRouteKind, "Routes"}, {kCalibrationKind, "Calibrations for routes"}},
      .tuning = &tuning(),
      .make = [](Workspace& workspace) { return new RoutePage(workspace); },
      .claim = claimRouteFiles,
      .open = openRouteFiles,
      .demo = [](Workspace& workspace) { workspace.session<RouteActions>().addDemo(); },
      .item_menu = addRouteActions};
}

// Once there is a route, the plan shows the located robot and marks are announced, whichever page is in view.
void locateOnEveryPage(MainWindow& window) {
  Workspace& workspace = window.workspace();
  QObject::connect(&workspace.document(), &Document::changed, &window, [&workspace] {
    if (workspace.chosen(kRouteKind) != nullptr) workspace.session<RoutePlacing>();
  });
}

const WindowPart kRoutePage(routePageKind);
const WindowPart kLocatingEverywhere(locateOnEveryPage);

}  // namespace
}  // namespace cairn::route
