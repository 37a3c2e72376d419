#include <QMenu>

#include "app/workbench/route/route_page.h"
#include "core/formats/text/qt_text.h"
#include "core/route/route_file.h"
#include "widgets/dialogs.h"

namespace cairn::route {
namespace {

Claim claimRouteFiles(const std::vector<Path>& paths) {
  return std::ranges::all_of(paths, isRouteFile) ? Claim::kSure : Claim::kNo;
}

void openRouteFiles(PageStates& states, const std::vector<Path>& paths) {
  for (const Path& path : paths) states.workspace().addAndChoose(Item::ofFile(kRouteKind, path));
}

void addRouteActions(PageStates& /*states*/, const Item& item, QMenu& menu) {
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
      .make = [](PageStates& states) { return new RoutePage(states.route()); },
      .claim = claimRouteFiles,
      .open = openRouteFiles,
      .demo = [](PageStates& states) { states.route().actions.addDemo(); },
      .item_menu = addRouteActions};
}

const WindowPart kRoutePage(routePageKind);

}  // namespace
}  // namespace cairn::route
