#include <QInputDialog>
#include <QPainter>
#include <QRegularExpression>

#include "app/workbench/plan/plan_tool.h"
#include "core/common/text.h"
#include "widgets/dialogs.h"

namespace cairn::plan {
namespace {

class RulerTool : public PlanTool {
 public:
  RulerTool(PlanState& state, Canvas& canvas, bool sets_scale) : PlanTool(state, canvas), sets_scale_(sets_scale) {}

  bool press(const Pointer& pointer) override {
    line_ = {pointer.scene, pointer.scene};
    return true;
  }
  void drag(const Pointer& pointer) override { line_.setP2(pointer.scene); }

  void release(const Pointer& /*pointer*/) override {
    if (sets_scale_ && store_.frame() && line_.length() * canvas_.viewport().zoom() > kGrabPx) askForLength();
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (line_.isNull()) return;
    const QLineF shown = viewport.scene_to_view.map(line_);
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kPurple), 2));
    painter.drawLine(shown);
    for (const QPointF& end : {shown.p1(), shown.p2()})
      drawSymbol(painter, Symbol::kDot, end, PlanBackdrop::colour(Hue::kPurple));
    drawLabel(painter, shown.center(),
              store_.hasScale() ? lengthText() + " m" : QString("%1 px").arg(line_.length(), 0, 'f', 0), Theme());
  }

 private:
  [[nodiscard]] QString lengthText() const {
    return QString::number(line_.length() * store_.frame()->m_per_px, 'g', 4);
  }

  void askForLength() {
    bool accepted = false;
    QString text = QInputDialog::getText(&canvas_, "Set the scale", "How long is this line, in metres?",
                                         QLineEdit::Normal, store_.hasScale() ? lengthText() : QString(), &accepted);
    if (!accepted) return;
    const auto length_m = toNumber(text.replace(',', '.').trimmed().remove(QRegularExpression(" *m$")).toStdString());
    if (!length_m || *length_m < 1e-3 || *length_m > 1e5)
      return showFailure(&canvas_, Error("The length must be a number of metres, from 0.001 to 100000."));
    store_.edit("Set the scale", [&](PlanWork& work) { work.m_per_px = *length_m / line_.length(); });
  }

  bool sets_scale_;
  QLineF line_;
};

}  // namespace

std::unique_ptr<PlanTool> rulerTool(PlanState& state, Canvas& canvas, bool sets_scale) {
  return std::make_unique<RulerTool>(state, canvas, sets_scale);
}

}  // namespace cairn::plan
