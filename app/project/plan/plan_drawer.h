#pragma once

#include <QImage>

#include "app/project/plan_store.h"

namespace cairn::plan {

/// Draws plans from the runs in use, and draws them again when there are more runs or corrections. Each is one undo
/// step, after which the runs lie on the plan.
class PlanDrawer : public QObject {
  Q_OBJECT

 public:
  explicit PlanDrawer(Workspace& workspace);

  [[nodiscard]] bool canDraw() const { return !workspace_.runs().inUse().empty(); }
  /// Whether the current plan was drawn here.
  [[nodiscard]] bool canRedraw() const { return workspace_.plans().frame() && workspace_.plans().work().drawn; }

  /// Adds a plan.
  void draw();
  /// These replace the current plan's picture. Its marks stay with the walls that they are on.
  void redraw();
  void tie(Pixel a, Pixel b);
  void strikeOut(const mapping::Closure& closure);
  void cancel();

  [[nodiscard]] bool isBusy() const { return !job_.expired(); }
  /// The plan so far, while it is busy; perhaps null.
  [[nodiscard]] QImage preview() const { return isBusy() ? preview_ : QImage(); }

 Q_SIGNALS:
  void progressed();

 private:
  struct Request;
  struct Mapped;
  struct Outcome;

  [[nodiscard]] Request requestToRedraw() const;
  void start(const QString& what, Request request);
  static Outcome work(const Request& request, const std::function<void(const QImage&)>& show, const Progress& progress);

  Workspace& workspace_;
  /// The last runs that were mapped, so that a correction need not track them again.
  std::shared_ptr<const Mapped> mapped_;
  /// Lives as long as the job. False once it is cancelled.
  std::weak_ptr<bool> job_;
  QImage preview_;
};

/// The current plan's doubts and the runs left out of it, for the user. Empty if there are none.
std::string troubleWith(const Project& project, PlanId plan);

}  // namespace cairn::plan
