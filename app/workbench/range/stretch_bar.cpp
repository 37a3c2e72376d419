#include <QLabel>
#include <QMenu>
#include <QToolBar>

#include "app/project/plan/plan_state.h"
#include "app/project/plan_layers.h"
#include "app/project/range/range_state.h"
#include "app/project/route/route_state.h"
#include "app/workbench/main_window.h"
#include "widgets/dialogs.h"

namespace cairn::range {
namespace {

/// What can be done with the selected stretch. It belongs to the window, so that it serves the plan as well.
class StretchBar : public QToolBar {
 public:
  explicit StretchBar(MainWindow& window)
      : QToolBar("Stretch"),
        states_(window.states()),
        runs_(window.workspace().runs()),
        cutter_(states_.range().cutter),
        label_(plainLabel()) {
    setObjectName("stretch-bar");
    setMovable(false);
    toggleViewAction()->setVisible(false);
    label_->setContentsMargins(8, 0, 12, 0);
    addWidget(label_);
    QMenu& menu = window.menu("&Edit");
    menu.addSeparator();
    menu.addAction("Start a stretch at the cursor", Qt::Key_BracketLeft, &cutter_, &RunCutter::startAtCursor);
    menu.addAction("End the stretch at the cursor", Qt::Key_BracketRight, &cutter_, &RunCutter::endAtCursor);
    uses_ = {addAction("Make it a run", &cutter_, &RunCutter::cut),
             addAction("Teach it as a route", this, [this] { to_teach_ = cutter_.cut(); }),
             addAction("Deselect", &cutter_, &RunCutter::clear)};
    menu.addActions(uses_);
    window.addToolBarBreak(Qt::BottomToolBarArea);
    window.addToolBar(Qt::BottomToolBarArea, this);
    connect(&cutter_, &RunCutter::changed, this, &StretchBar::showStretch);
    connect(&states_.plan().session, &plan::PlanSession::runsChanged, this, &StretchBar::showStretch);
    connect(&runs_, &Runs::changed, this, &StretchBar::teachOnceLoaded);
    showStretch();
  }

 private:
  void showStretch() {
    const auto stretch = cutter_.stretch();
    setVisible(stretch.has_value());
    for (QAction* action : uses_) action->setEnabled(stretch.has_value());
    PlanLayer layer;
    if (const RunEntry* run = runs_.current(); stretch && run != nullptr && stretch->end <= run->log.size()) {
      const RangeLog& log = run->log;
      label_->setText(QString("Selected: records %1:%2, %3 m")
                          .arg(log.firstRecord() + stretch->first)
                          .arg(log.firstRecord() + stretch->end)
                          .arg(log.travelM()[stretch->end - 1] - log.travelM()[stretch->first], 0, 'f', 1));
      const plan::PlacedRun* placed = states_.plan().session.current();
      if (placed != nullptr && stretch->end <= placed->outing.path.log().size())
        layer.lines = {lineOf(placed->outing.path, *stretch)};
    }
    states_.workspace().layers().set("Selected stretch", std::move(layer));
  }

  static std::vector<Point> lineOf(const plan::PlacedPath& path, Stretch stretch) {
    constexpr size_t kMostPoints = 2000;
    std::vector<Point> line;
    for (size_t record = stretch.first; record < stretch.end; record += (stretch.end - stretch.first) / kMostPoints + 1)
      line.push_back(path.pose(record).position);
    return line;
  }

  void teachOnceLoaded() {
    const RunEntry* run = runs_.currentWithRecords();
    if (run != nullptr && std::exchange(to_teach_, ItemId::kNone) == run->id) states_.route().actions.teachCurrentRun();
  }

  PageStates& states_;
  Runs& runs_;
  RunCutter& cutter_;
  QLabel* label_;
  QList<QAction*> uses_;
  ItemId to_teach_ = ItemId::kNone;
};

const WindowPart kStretchBar(+[](MainWindow& window) { new StretchBar(window); });

}  // namespace
}  // namespace cairn::range
