#include "app/project/workspace.h"

namespace cairn {

Workspace::Workspace() : storage_(document_, jobs_), runs_(document_, jobs_) {
  connect(&document_, &Document::replaced, this, [this] { chosen_.clear(); });
  connect(&storage_, &Storage::draftFailed, this, [this](const QString& why) {
    Q_EMIT announced("Unsaved work cannot be kept safe, so save it soon. " + why);
  });
}

Workspace::~Workspace() {
  // A session may use those that were made before it.
  while (!sessions_.empty()) {
    const auto last = std::move(sessions_.back());
    sessions_.pop_back();
  }
}

void Workspace::choose(ItemId id) {
  if (const Item* item = project().find(id)) chosen_[item->kind] = id;
  runs_.setCurrent(id);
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
