#include "app/project/document.h"

#include "core/common/text.h"
#include "core/formats/text/qt_text.h"

namespace cairn {

class Document::Step : public QUndoCommand {
 public:
  Step(Document& document, const QString& what, std::shared_ptr<const Project> after)
      : QUndoCommand(what),
        document_(document),
        gesture_(document.gesture_),
        before_(document.project_),
        after_(std::move(after)) {}

  void undo() override { document_.show(before_); }
  void redo() override { document_.show(after_); }

  [[nodiscard]] int id() const override { return gesture_ == 0 ? -1 : gesture_; }
  bool mergeWith(const QUndoCommand* next) override {
    after_ = static_cast<const Step*>(next)->after_;
    setObsolete(*after_ == *before_);
    return true;
  }

 private:
  Document& document_;
  int gesture_;
  std::shared_ptr<const Project> before_;
  std::shared_ptr<const Project> after_;
};

void Document::edit(const QString& what, const std::function<void(Project&)>& change) {
  auto next = std::make_shared<Project>(*project_);
  // An id that was undone may still be known to a job or a view.
  next->last_id = last_id_;
  change(*next);
  const bool took_ids = std::exchange(last_id_, next->last_id) != next->last_id;
  if (!took_ids) next->last_id = project_->last_id;
  if (*next != *project_) history_.push(new Step(*this, what, std::move(next)));
}

void Document::amend(const std::function<void(Project&)>& change) {
  auto next = std::make_shared<Project>(*project_);
  change(*next);
  if (*next != *project_) show(std::move(next));
}

ItemId Document::add(const Item& item) {
  ItemId id = ItemId::kNone;
  edit("Add " + toQt(item.name), [&](Project& project) { id = project.add(item); });
  return id;
}

void Document::tune(const Tuning& tuning, const Values& changes) {
  const Values before = project_->valuesOf(tuning);
  if (overlaid(before, changes) == before) return;
  const std::string what = changes.size() == 1 ? lowered(tuning.declarations->find(changes.begin()->first)->label)
                                               : tuning.name + " settings";
  edit("Change " + toQt(what), [&](Project& project) { project.tune(tuning, changes); });
}

void Document::beginGesture() { gesture_ = ++gesture_count_; }

void Document::replace(Project project) {
  endGesture();
  history_.clear();
  ++generation_;
  last_id_ = project.last_id;
  project_ = std::make_shared<const Project>(std::move(project));
  Q_EMIT replaced();
  Q_EMIT changed();
}

void Document::show(std::shared_ptr<const Project> project) {
  project_ = std::move(project);
  Q_EMIT changed();
}

}  // namespace cairn
