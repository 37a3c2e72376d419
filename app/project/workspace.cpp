#include "app/project/workspace.h"
#include "app/project/plan_layers.h"
#include "app/project/plan_store.h"
#include "app/project/robots.h"

namespace cairn {

class Workspace::Task final : public Dependent {
 public:
  Task(Jobs& jobs, const QString& title) : Dependent(jobs, title, {}) {}

  JobLane& restart(std::function<bool()> is_wanted) {
    lane_.cancel();
    is_wanted_ = std::move(is_wanted);
    return lane_;
  }

 private:
  void follow(Pace /*pace*/) override {
    if (lane_.isBusy() && is_wanted_ && !is_wanted_()) lane_.cancel();
  }
  [[nodiscard]] bool isCurrent() const override { return true; }

  std::function<bool()> is_wanted_;
};

Workspace::Workspace()
    : storage_(document_, jobs_),
      runs_(document_, jobs_),
      layers_(std::make_unique<PlanLayers>()),
      robots_(std::make_unique<devices::Robots>()) {
  connect(&document_, &Document::replaced, this, [this] {
    chosen_.clear();
    for (const auto& [title, task] : tasks_) task->restart({});
  });
  // Before any view hears of an edit.
  connect(&document_, &Document::changed, this,
          [this] { jobs_.refresh(document_.isInGesture() ? Pace::kKeepUp : Pace::kRestart); });
  plans_ = std::make_unique<PlanStore>(*this);
  connect(&storage_, &Storage::draftFailed, this, [this](const QString& why) {
    Q_EMIT announced("Unsaved work cannot be kept safe, so save it soon. " + why);
  });
}

Workspace::~Workspace() = default;

JobLane& Workspace::laneFor(const QString& title, std::function<bool()> is_wanted) {
  if (!tasks_.contains(title)) tasks_[title] = std::make_unique<Task>(jobs_, title);
  return tasks_[title]->restart(std::move(is_wanted));
}

void Workspace::addAndChoose(const QString& what, const std::function<ItemId(Project&)>& add) {
  ItemId id = ItemId::kNone;
  document_.edit(what, [&](Project& project) { id = add(project); });
  choose(id);
}

void Workspace::choose(ItemId id) {
  if (const Item* item = project().find(id)) chosen_[item->kind] = id;
  runs_.setCurrent(id);
  jobs_.refresh();
  Q_EMIT itemChosen(id);
}

ItemId Workspace::addAndChoose(const Item& item) {
  const auto same = std::ranges::find_if(project().items, [&](const Item& other) {
    return !item.files.empty() && other.kind == item.kind && other.hasSameSource(item);
  });
  const ItemId id = same != project().items.end() ? same->id : document_.add(item);
  choose(id);
  return id;
}

const Item* Workspace::chosen(std::string_view kind) const {
  const auto last = chosen_.find(kind);
  const Item* item = last == chosen_.end() ? nullptr : project().find(last->second);
  if (item != nullptr && item->kind == kind) return item;
  const auto first = std::ranges::find(project().items, kind, &Item::kind);
  return first == project().items.end() ? nullptr : &*first;
}

}  // namespace cairn
