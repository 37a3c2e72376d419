#pragma once

#include "app/project/workspace.h"
#include "core/formats/plan/plan_file.h"

namespace cairn {

/// The page that a plan item's options name; 1 if they name none.
int pageOf(const Item& plan);

/// The picture's own frame, with the scale that was measured if one was.
plan::Frame frameOf(const plan::PlanPicture& picture, const PlanWork& work);

/// The plans' pictures, and which plan is being looked at.
class PlanStore : public QObject {
  Q_OBJECT

 public:
  struct Loaded {
    plan::PlanPicture picture;
    /// The picture, then each half the size of the one before, so that any zoom draws few pixels.
    std::vector<QImage> levels;
    PlanPrint print;
  };

  explicit PlanStore(Workspace& workspace);

  /// Null if the project has no plan.
  [[nodiscard]] const Item* item() const { return workspace_.chosen(kPlanKind); }
  [[nodiscard]] PlanId id() const { return item() != nullptr ? PlanId(item()->id) : PlanId(); }
  /// Null unless it has loaded.
  [[nodiscard]] const Loaded* loaded() const { return loader_.find(item()); }
  [[nodiscard]] std::string failure() const { return loader_.failure(item()); }
  void reload() { loader_.reload(item()->id); }

  [[nodiscard]] const PlanWork& work() const { return workspace_.project().workOn(id()); }
  /// Empty unless it has loaded.
  [[nodiscard]] std::optional<plan::Frame> frame() const;
  [[nodiscard]] bool hasScale() const {
    return loaded() != nullptr && (loaded()->picture.has_scale || work().m_per_px);
  }

  /// One undo step on this plan's work.
  void edit(const QString& what, const std::function<void(PlanWork&)>& change);

 Q_SIGNALS:
  /// Any of the above may have.
  void changed();

 private:
  void carryWorkOver();

  Workspace& workspace_;
  ItemLoader<Loaded> loader_;
};

}  // namespace cairn
