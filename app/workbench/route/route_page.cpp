#include "app/workbench/route/route_page.h"

#include <QInputDialog>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

#include "app/workbench/route/route_bar.h"
#include "app/workbench/route/route_map.h"
#include "app/workbench/route/route_plots.h"
#include "core/common/text.h"
#include "core/formats/text/qt_text.h"
#include "widgets/banner.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/splitter.h"
#include "widgets/table_view.h"

namespace cairn::route {
namespace {

Table markTable(const Route& route) {
  std::vector<Table::Row> rows;
  rows.reserve(route.marks.size());
  for (const RouteMark& mark : route.marks) rows.push_back({mark.name, rounded(mark.route_m, 2)});
  return Table::of({"name", "route_m"}, std::move(rows));
}

}  // namespace

RoutePage::RoutePage(RouteState& state)
    : workspace_(state.workspace),
      session_(state.session),
      placing_(state.placing),
      actions_(state.actions),
      banner_(new Banner),
      bar_(new RouteBar(state)),
      map_(new RouteMap(state)),
      belief_(new Plot("belief")),
      history_(new Plot("route-history")),
      evidence_(new Plot("evidence")),
      marks_(new TableView("route-marks")),
      changes_(new TableView("route-changes")),
      fixes_(new TableView("route-fixes")),
      summary_(new TableView("route-summary")),
      add_mark_(new QPushButton("Add here…")),
      remove_mark_(new QPushButton("Remove")),
      take_marks_(new QPushButton("From the plan")) {
  banner_->setObjectName("route-banner");
  tables_ = makeTables();
  QWidget* above = splitter("route/above", Qt::Horizontal, {{map_, 62}, {tables_, 38}});
  below_ = splitter("route/below", Qt::Horizontal, {{history_, 50}, {evidence_, 50}});
  stackRows(*this, {banner_, bar_, splitter("route/rows", Qt::Vertical, {{above, 43}, {belief_, 24}, {below_, 33}})});

  for (const Plot* plot : {history_, evidence_}) {
    connect(plot, &Plot::clicked, this, [this](double travel_m) {
      if (session_.journey() != nullptr)
        transportCursor()->moveTo(nearestIndex(session_.journey()->log.travelM(), travel_m));
    });
  }
  connect(history_, &Plot::viewMoved, evidence_, &Plot::setView);
  connect(evidence_, &Plot::viewMoved, history_, &Plot::setView);
  connect(belief_, &Plot::clicked, this, &RoutePage::moveCursorTo);
  connect(changes_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty() && session_.journey() != nullptr)
      moveCursorTo(session_.journey()->changes.at(rows.front()).route_m);
  });
  connect(&session_, &RouteSession::changed, this, &RoutePage::showResult);
  connect(&placing_, &RoutePlacing::changed, this, &RoutePage::showResult);
  connect(&state.workspace.runs().cursor(), &Cursor::moved, this, &RoutePage::showCursor);
  showResult();
}

QWidget* RoutePage::makeTables() {
  add_mark_->setToolTip("Names the place where the robot is at the cursor");
  take_marks_->setToolTip("Adds the plan's named marks that lie beside the route");
  connect(add_mark_, &QPushButton::clicked, this, &RoutePage::askForMark);
  connect(take_marks_, &QPushButton::clicked, &actions_, &RouteActions::takePlanMarks);
  connect(remove_mark_, &QPushButton::clicked, this, [this] {
    const int row = marks_->currentIndex().row();
    if (row >= 0 && listed_) actions_.removeMark(listed_->route().marks.at(static_cast<size_t>(row)).name);
  });
  marks_->setHint("No marks");
  changes_->setHint("No changes seen");

  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {add_mark_, remove_mark_, take_marks_}) buttons->addWidget(button);
  auto* marks = new QWidget;
  auto* column = new QVBoxLayout(marks);
  column->setContentsMargins(0, 0, 0, 2);
  column->setSpacing(2);
  column->addWidget(marks_);
  column->addLayout(buttons);
  auto* tabs = new QTabWidget;
  tabs->setDocumentMode(true);
  tabs->setUsesScrollButtons(false);
  tabs->addTab(marks, "Marks");
  tabs->addTab(changes_, "Changes");
  tabs->addTab(fixes_, "Records");
  tabs->addTab(summary_, "Summary");
  return tabs;
}

QWidget* RoutePage::makeSidePanel() {
  auto* calibration = new QPushButton("Stereo calibration…");
  calibration->setToolTip("Two cameras can only be used with their calibration");
  connect(calibration, &QPushButton::clicked, this, [this] {
    const auto paths = askWhatToOpen(this, "Open the calibration", "Calibrations (*.json *.yaml *.yml *.xml *.txt)");
    if (!paths.empty()) workspace_.addAndChoose(Item::ofFile(kCalibrationKind, paths.front()));
  });
  return calibration;
}

void RoutePage::askForMark() {
  const Fix* fix = session_.fix();
  if (fix == nullptr || !fix->isLocated()) return;
  const double route_m = fix->place.route_m;
  const QString name = QInputDialog::getText(this, "Add a mark", "Name").trimmed();
  if (!name.isEmpty()) actions_.addMark({name.toStdString(), route_m});
}

void RoutePage::moveCursorTo(double route_m) {
  if (session_.journey() == nullptr) return;
  const Column<Fix>& fixes = session_.journey()->fixes;
  const Fix* nearest = std::ranges::min_element(
      fixes, {}, [&](const Fix& fix) { return std::pair(!fix.isLocated(), std::abs(fix.place.route_m - route_m)); });
  transportCursor()->moveTo(static_cast<size_t>(nearest - fixes.begin()));
}

void RoutePage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  showResult();
}

void RoutePage::showResult() {
  // A live run changes many times a second, also behind another page.
  const RunEntry* run = workspace_.runs().current();
  if (!isVisible() && run != nullptr && run->isLive()) return;
  const Journey* journey = session_.journey();
  const PlotContent none{.hint = "No drive is located yet"};
  history_->setContent(journey != nullptr ? historyPlot(*journey) : none);
  evidence_->setContent(journey != nullptr ? evidencePlot(*journey) : none);
  changes_->setTable(changeTable(journey != nullptr ? journey->changes : std::vector<Change>()));
  fixes_->setTable(journey != nullptr ? fixTable(*journey) : Table());
  if (std::exchange(listed_, session_.atlas()) != session_.atlas()) {
    marks_->setTable(listed_ ? markTable(listed_->route()) : Table());
    summary_->setTable(listed_ ? summaryTable(listed_->route()) : Table());
  }
  remove_mark_->setEnabled(listed_ && !listed_->route().marks.empty());
  take_marks_->setEnabled(placing_.layout() != nullptr && placing_.layout()->is_on_plan);
  // Until there is a route, the drive that is to become one gets the whole page.
  for (QWidget* part : std::initializer_list<QWidget*>{tables_, belief_, below_})
    part->setVisible(session_.item() != nullptr);
  map_->follow();
  showStatus();
  showCursor();
}

void RoutePage::showStatus() {
  const Layout* layout = placing_.layout();
  const bool could_be_placed = layout != nullptr && !layout->is_on_plan && workspace_.chosen(kPlanKind) != nullptr;
  if (const std::string failure = session_.failure(); !failure.empty()) {
    banner_->say(toQt(failure), Banner::Tone::kProblem);
  } else if (!session_.notes().empty() || !could_be_placed) {
    banner_->say(toQt(joined(session_.notes(), "; ")));
  } else if (const RunEntry* run = placing_.run()) {
    banner_->say(toQt(fmt::format("To see the route on the plan, pin the run {} on the Floor plan page.", run->name)));
  } else {
    banner_->say("To see the route on the plan, add its path as a run and pin that on the Floor plan page.",
                 Banner::Tone::kNote, {{"Add its path", [this] { actions_.addPathAsRun(); }}});
  }
}

void RoutePage::showCursor() {
  const Journey* journey = session_.journey();
  const AtlasPointer atlas = session_.atlas();
  belief_->setContent(atlas ? beliefPlot(atlas->route(), journey, session_.record())
                            : PlotContent{.hint = "No route yet"});
  for (Plot* plot : {history_, evidence_}) {
    plot->setCursorAt(journey != nullptr ? std::optional(journey->log.travelM()[session_.record()]) : std::nullopt);
  }
  add_mark_->setEnabled(journey != nullptr && session_.fix()->isLocated());
  bar_->refresh();
  map_->update();
}

}  // namespace cairn::route
