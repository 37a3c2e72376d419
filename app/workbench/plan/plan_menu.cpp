#include <QInputDialog>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

#include "app/project/plan/plan_edits.h"
#include "app/workbench/plan/drawing_tools.h"
#include "app/workbench/plan/plan_page.h"
#include "app/workbench/plan/plan_view.h"
#include "core/common/text.h"
#include "widgets/dialogs.h"

namespace cairn::plan {
namespace {

void askForScale(QWidget* parent, PlanStore& store) {
  bool accepted = false;
  QString text =
      QInputDialog::getText(parent, "Type the scale", "How many metres is one pixel of the plan?", QLineEdit::Normal,
                            store.hasScale() ? QString::number(store.frame()->m_per_px) : QString(), &accepted);
  if (!accepted) return;
  const auto m_per_px = toNumber(text.replace(',', '.').trimmed().toStdString());
  if (!m_per_px || !(*m_per_px >= 1e-6 && *m_per_px <= 1000))
    return showFailure(parent, Error("The scale must be a number of metres, from 0.000001 to 1000."));
  store.edit("Set the scale", [&](PlanWork& work) { work.m_per_px = *m_per_px; });
}

}  // namespace

void PlanPage::addPlanMenu() {
  auto* button = new QToolButton;
  auto* menu = new QMenu(button);
  button->setText("Plan");
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(menu);
  menu->setToolTipsVisible(true);
  tool_bar_->addWidget(button);
  const auto is_loaded = [this] { return store_.frame().has_value(); };
  const auto has_scale = [this] { return store_.hasScale(); };
  const auto is_drawn = [this] { return state_.drawer.canRedraw(); };
  const auto command = [&](const QString& name, const QString& help, std::function<bool()> usable,
                           std::function<void()> act) {
    menu->addAction(addCommand(name, {}, help, std::move(usable), std::move(act)));
  };
  const auto tool = [&](const QString& name, const QString& help, std::unique_ptr<PlanTool> made) {
    QAction* action = addTool(name, {}, help, std::move(made));
    action->setToolTip(help);
    tool_bar_->removeAction(action);
    menu->addAction(action);
    return action;
  };

  command("Draw again", "Draw this plan anew, with the ticked runs added. Marks stay on their doors", is_drawn,
          [this] { state_.drawer.redraw(); });
  tie_tool_ =
      tool("Tie two places", "Drag from a corner to where another pass drew the same corner.", tieTool(state_, *view_));
  strike_tool_ = tool("Strike out a closure", "Click the loop closure that joins two different places.",
                      strikeTool(state_, *view_));
  connect(menu, &QMenu::aboutToShow, this, [this, is_drawn] {
    for (QAction* action : {tie_tool_, strike_tool_}) action->setVisible(is_drawn());
  });
  menu->addSeparator();
  command("Turn left", "By a right angle", is_loaded, [this] { rotatePlan(workspace_, kPi / 2); });
  command("Turn right", "By a right angle", is_loaded, [this] { rotatePlan(workspace_, -kPi / 2); });
  tool("Straighten", "Drag along a wall that should be level or upright.", straightenTool(state_, *view_));
  tool("Crop", "Drag around the part to keep.", cropTool(state_, *view_));
  tool("Erase", "Drag over walls to make them floor. With Shift, the whole area becomes unknown.",
       eraseTool(state_, *view_));
  tool("Set the origin", "Click where x and y should be zero.", originTool(state_, *view_));
  command("Type the scale…", "In metres for one pixel", is_loaded, [this] { askForScale(this, store_); });
  menu->addSeparator();
  command("Merge landmarks", "Keep each cluster of landmarks as one mark", has_scale, [this] {
    Q_EMIT workspace_.announced(QString("Added %1 marks.").arg(mergeLandmarks(workspace_, session_)));
  });
  command("Export for Nav2…", "Write the map, the named marks as waypoints, and the runs' ways as a graph", has_scale,
          [this] {
            if (const auto file = askWhereToSave(this, "Export for Nav2", "map.yaml", "ROS maps (*.yaml)"))
              exportPlanForNav2(workspace_, session_, *file);
          });
}

}  // namespace cairn::plan
