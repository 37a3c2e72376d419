#include "app/workbench/plan/plan_page.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QToolBar>
#include <QToolButton>

#include "app/project/plan/placing.h"
#include "app/project/plan/run_fitter.h"
#include "app/workbench/plan/mark_panel.h"
#include "app/workbench/plan/plan_tables.h"
#include "app/workbench/plan/plan_view.h"
#include "app/workbench/project_tree.h"
#include "app/workbench/threshold_slider.h"
#include "core/formats/text/qt_text.h"
#include "widgets/banner.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/splitter.h"

namespace cairn::plan {
namespace {

void fitAskingOfScale(Workspace& workspace, QWidget* page) {
  fitCurrentRun(workspace, [page](const QString& text, std::function<void()> accept) {
    auto* question = new QMessageBox(QMessageBox::Question, "Scale", text, QMessageBox::Yes | QMessageBox::No, page);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question->button(QMessageBox::Yes), &QAbstractButton::clicked, page, std::move(accept));
    question->open();
  });
}

}  // namespace

PlanPage::PlanPage(PlanState& state)
    : state_(state),
      workspace_(state.workspace),
      store_(state.workspace.plans()),
      session_(state.session),
      marks_(state.marks),
      banner_(new Banner),
      tool_bar_(new QToolBar),
      help_(shrinkingLabel()),
      pointer_(plainLabel()),
      view_(new PlanView(state)),
      preview_(new Canvas("plan-so-far", Canvas::Up::kPicture)) {
  auto* tables = new PlanTables(state);
  addTools();
  addPlanMenu();
  addLayerMenu();
  tool_bar_->addSeparator();
  tool_bar_->addWidget(new ThresholdSlider(state.workspace.document()));
  pointer_->setObjectName("pointer");
  auto* hints = new QWidget;
  auto* row = new QHBoxLayout(hints);
  row->setContentsMargins(6, 0, 6, 0);
  row->addWidget(help_, 1);
  row->addWidget(pointer_);
  auto* views = new QWidget;
  stackRows(*views, {view_, preview_});
  preview_->hide();
  stackRows(*this, {banner_, tool_bar_, hints, splitter("plan/rows", Qt::Vertical, {{views, 76}, {tables, 24}})});

  connect(tables, &PlanTables::placeChosen, this, [this](Pixel at) { view_->keepInView(toScene(at)); });
  connect(view_, &Canvas::hovered, this, &PlanPage::showPointer);
  connect(&store_, &PlanStore::changed, pointer_, &QLabel::clear);
  connect(view_, &Canvas::released, this, &PlanPage::showStatus);
  connect(&store_, &PlanStore::changed, this, &PlanPage::showStatus);
  connect(&session_, &PlanSession::runsChanged, this, &PlanPage::showStatus);
  connect(&state.drawer, &PlanDrawer::progressed, this, &PlanPage::showPreview);
  showStatus();
}

void PlanPage::addTools() {
  tool_group_ = new QActionGroup(this);
  after_tools_ = tool_bar_->addSeparator();
  addTool("Select", Qt::Key_V, "Click a landmark or mark; Enter names it. A drag moves a mark, and Shift selects more.",
          selectTool(state_, *view_, false))
      ->trigger();
  addTool("Mark", Qt::Key_M, "Click to add a mark, then type its name and press Enter.",
          selectTool(state_, *view_, true));
  place_tool_ = addTool("Place", Qt::Key_P, "Press where the run starts, and drag the way that it faces.",
                        placeTool(state_, *view_));
  addTool("Pin", Qt::Key_I, "Drag the path to where it belongs. Ctrl+click pins the robot; Shift+click unpins.",
          pinTool(state_, *view_));
  addTool("Ruler", Qt::Key_L, "Drag to measure.", rulerTool(state_, *view_, false));
  scale_tool_ =
      addTool("Scale", Qt::Key_S, "Drag along something whose length you know.", rulerTool(state_, *view_, true));
}

QAction* PlanPage::addTool(const QString& name, const QKeySequence& key, const QString& help,
                           std::unique_ptr<PlanTool> tool) {
  QAction* action = addAction(name, key, this, [this, help, chosen = tool.get()] {
    view_->setTool(chosen);
    view_->setCursor(chosen == tools_.front().get() ? Qt::ArrowCursor : Qt::CrossCursor);
    view_->setFocus();
    help_->setText(help);
  });
  action->setCheckable(true);
  action->setToolTip(QString("%1 (%2)").arg(help, key.toString()));
  tool_group_->addAction(action);
  tool_bar_->insertAction(after_tools_, action);
  tools_.push_back(std::move(tool));
  return action;
}

void PlanPage::addBar(QWidget* bar) {
  auto* rows = static_cast<QBoxLayout*>(layout());
  rows->insertWidget(rows->count() - 1, bar);
}

void PlanPage::addPanel(QWidget* panel) { side_->insertWidget(0, panel); }

void PlanPage::addLayerMenu() {
  using Shown = PlanView::Shown;
  auto* button = new QToolButton;
  button->setText("Show");
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  for (const auto& [name, what] :
       {std::pair("Grid", &Shown::grid), std::pair("Paths", &Shown::paths),
        std::pair("Picked landmarks", &Shown::landmarks), std::pair("Readings at the cursor", &Shown::readings),
        std::pair("Clusters", &Shown::clusters)}) {
    QAction* action =
        button->menu()->addAction(name, this, [this, layer = what](bool shown) { view_->setShown(layer, shown); });
    action->setCheckable(true);
    action->setChecked(view_->shown().*what);
  }
  button->menu()->addSeparator();
  button->menu()->addAction("Whole plan\t0", view_, &Canvas::showAll);
  tool_bar_->addWidget(button);
}

QAction* PlanPage::addCommand(const QString& name, const QKeySequence& key, const QString& help,
                              std::function<bool()> usable, std::function<void()> act) {
  QAction* action = addAction(name, key, this, std::move(act));
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  action->setToolTip(key.isEmpty() ? help : QString("%1 (%2)").arg(help, key.toString()));
  const auto refresh = [action, usable = std::move(usable)] { action->setEnabled(usable()); };
  connect(&marks_, &MarkEditor::selectionChanged, action, refresh);
  connect(&store_, &PlanStore::changed, action, refresh);
  connect(&session_, &PlanSession::runsChanged, action, refresh);
  connect(&workspace_.runs(), &Runs::changed, action, refresh);
  connect(&state_.ranges, &range::RangeSession::selectionChanged, action, refresh);
  refresh();
  return action;
}

QList<QAction*> PlanPage::makeMarkActions() {
  const auto has_landmark = [this] { return marks_.selectedLandmark().has_value(); };
  const auto has_marks = [this] { return !marks_.selection().empty(); };
  const auto has_scale = [this] { return store_.hasScale(); };
  const auto accept = [this] { marks_.judgeSelectedLandmark(Mark::Kind::kAccepted); };
  const auto reject = [this] { marks_.judgeSelectedLandmark(Mark::Kind::kRejected); };
  const auto remove = [this] { marks_.removeSelected(); };
  const auto import_marks = [this] {
    for (const Path& path : askWhatToOpen(this, "Import marks", "Tables (*.csv *.tsv *.txt);;All files (*)"))
      reportFailure(this, marks_.importFrom(path));
  };
  return {addCommand("Accept", Qt::Key_A, "Keep the selected landmark as a mark", has_landmark, accept),
          addCommand("Reject", Qt::Key_R, "Note that the selected landmark is a false one", has_landmark, reject),
          addCommand("Delete", QKeySequence::Delete, "Delete the selected marks", has_marks, remove),
          addCommand("Import marks…", {}, "Add the marks of a table with x_m and y_m", has_scale, import_marks)};
}

QList<QAction*> PlanPage::makeRunActions() {
  const auto can_fit = [this] { return canFitCurrentRun(workspace_); };
  const auto has_run = [this] { return workspace_.runs().current() != nullptr; };
  const auto is_anchored = [this] {
    return session_.current() != nullptr && !store_.work().anchorsOf(session_.current()->id).empty();
  };
  const auto fit = [this] { fitAskingOfScale(workspace_, this); };
  const auto draw = [this] { state_.drawer.draw(); };
  const auto unpin = [this] {
    store_.edit("Unpin a run", [this](PlanWork& work) { work.runs.erase(session_.current()->id); });
  };
  QAction* fitting =
      addCommand("Fit to the walls", Qt::Key_F, "Place the run where its readings match the plan", can_fit, fit);
  // It acts on no selection, so the focus may be anywhere, as it is just after opening a plan.
  fitting->setShortcutContext(Qt::WindowShortcut);
  return {fitting, addCommand("Unpin", {}, "Take away the run's start and pins", is_anchored, unpin),
          addCommand("Draw a plan", {}, "Add a plan that is drawn from the ticked runs, with their poses corrected",
                     has_run, draw)};
}

QWidget* PlanPage::makeSidePanel() {
  auto* panel = new MarkPanel(state_, makeMarkActions(), makeRunActions());
  panel->takeNamesFrom(*view_);
  QAction* rename = addAction("Name the mark", panel, &MarkPanel::editName);
  rename->setShortcuts({Qt::Key_F2, Qt::Key_Return, Qt::Key_Enter});
  rename->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  connect(panel, &MarkPanel::finished, view_, qOverload<>(&QWidget::setFocus));
  auto* side = new QWidget;
  side_ = new QVBoxLayout(side);
  side_->setContentsMargins({});
  side_->addWidget(panel);
  return side;
}

void PlanPage::showPreview() {
  const QImage image = state_.drawer.preview();
  preview_->setExtent(image.rect());
  preview_->setPainting([image](QPainter& painter, const Viewport& viewport) {
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(viewport.scene_to_view.mapRect(QRectF(image.rect())), image);
  });
  view_->setVisible(image.isNull());
  preview_->setVisible(!image.isNull());
  showStatus();
}

void PlanPage::showStatus() {
  using Tone = Banner::Tone;
  // A banner that came or went now would shift the plan under the pointer.
  if (view_->isPressed()) return;
  const RunEntry* run = workspace_.runs().current();
  const bool is_live = run != nullptr && run->isLive();
  place_tool_->setVisible(run == nullptr || !awaitsLocaliser(*run));
  const Banner::Remedy fit{"Fit to the walls", [this] { fitAskingOfScale(workspace_, this); }};
  const std::string trouble = troubleWith(workspace_.project(), store_.id());
  const bool has_converged = session_.current() == nullptr || !session_.current()->outing.path.bending() ||
                             session_.current()->outing.path.bending()->has_converged;
  if (state_.drawer.isBusy()) {
    banner_->say("Drawing the plan…", Tone::kNote, {{"Cancel", [this] { state_.drawer.cancel(); }}});
  } else if (store_.item() == nullptr && !is_live) {
    banner_->say("Open a floor plan, or draw one from the run's own readings.", Tone::kProblem,
                 {{"Open…", [this] { Q_EMIT openRequested(); }}, {"Draw a plan", [this] { state_.drawer.draw(); }}});
  } else if (!store_.failure().empty()) {
    banner_->say(toQt(store_.failure()), Tone::kProblem,
                 {{"Relink…", [this] { askAndRelink(this, workspace_, store_.item()->id); }},
                  {"Try again", [this] { store_.reload(); }}});
  } else if (!trouble.empty() && !store_.work().drawn->doubts.empty()) {
    banner_->say(toQt(trouble), Tone::kProblem,
                 {{"Tie two places", [this] { tie_tool_->trigger(); }},
                  {"Strike out a closure", [this] { strike_tool_->trigger(); }}});
  } else if (!trouble.empty()) {
    banner_->say(toQt(trouble), Tone::kNote, {fit});
  } else if (!has_converged) {
    banner_->say("The path could not be bent smoothly through its pins. Check them for one that is misplaced.",
                 Tone::kNote);
  } else if (store_.loaded() != nullptr && !store_.hasScale()) {
    banner_->say("This plan has no scale yet.", Tone::kNote,
                 {{"Measure a known length", [this] { scale_tool_->trigger(); }}});
  } else if (session_.current() != nullptr && !is_live && store_.work().anchorsOf(run->id).empty() &&
             run->map_poses.empty() && store_.item()->made_from != run->id) {
    banner_->say(toQt(run->name) + " lies at its own coordinates, which may not be the plan's.", Tone::kNote,
                 {fit, {"Place it", [this] { place_tool_->trigger(); }}});
  } else if (session_.current() != nullptr && !run->isLive() && store_.work().anchorsOf(run->id).start &&
             store_.work().anchorsOf(run->id).pins.empty()) {
    banner_->say("From its start, " + toQt(run->name) + " follows its odometry, which drifts.", Tone::kNote, {fit});
  } else {
    banner_->say({});
  }
}

void PlanPage::showPointer(QPointF scene) {
  if (!store_.hasScale()) return pointer_->clear();
  const Frame frame = *store_.frame();
  const Point place = frame.toWorld(toPixel(scene));
  std::string text = fmt::format("x {:.2f} m, y {:.2f} m", place.x_m, place.y_m);
  const auto gap_m = [&](const Cluster& cluster) { return length(cluster.centre.position - place); };
  const auto nearest = std::ranges::min_element(session_.clusters(), {}, gap_m);
  if (nearest != session_.clusters().end() && gap_m(*nearest) / frame.m_per_px * view_->viewport().zoom() < 12) {
    text = fmt::format("{}, spread {:.2f} m · {}", nearest->caption(), nearest->spread_m, text);
  }
  pointer_->setText(toQt(text));
}

}  // namespace cairn::plan
