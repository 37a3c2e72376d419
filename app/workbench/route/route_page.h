#pragma once

#include "app/project/route/route_state.h"
#include "app/workbench/page.h"

class QPushButton;

namespace cairn {
class Banner;
class Plot;
class TableView;
}  // namespace cairn

namespace cairn::route {

class RouteBar;
class RouteMap;

class RoutePage : public Page {
  Q_OBJECT

 public:
  explicit RoutePage(RouteState& state);

  [[nodiscard]] bool isEmpty() const override { return session_.item() == nullptr && workspace_.runs().all().empty(); }
  [[nodiscard]] Cursor* transportCursor() override { return &workspace_.runs().cursor(); }
  [[nodiscard]] QWidget* makeSidePanel() override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* makeTables();
  void askForMark();
  void moveCursorTo(double route_m);
  void showResult();
  void showStatus();
  void showCursor();

  Workspace& workspace_;
  RouteSession& session_;
  RoutePlacing& placing_;
  RouteActions& actions_;
  Banner* banner_;
  RouteBar* bar_;
  RouteMap* map_;
  Plot* belief_;
  Plot* history_;
  Plot* evidence_;
  QWidget* below_ = nullptr;
  QWidget* tables_ = nullptr;
  TableView* marks_;
  TableView* changes_;
  TableView* fixes_;
  TableView* summary_;
  QPushButton* add_mark_;
  QPushButton* remove_mark_;
  QPushButton* take_marks_;
  /// Whose marks are listed.
  AtlasPointer listed_;
};

}  // namespace cairn::route
