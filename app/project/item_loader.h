#pragma once

#include "app/project/document.h"
#include "app/project/jobs.h"

namespace cairn {

/// Keeps the data of all items of one kind loaded, off the window's thread, as items come, change and go.
template <class Data>
class ItemLoader : public QObject {
 public:
  using Load = std::function<Result<Data>(const Item&, const Progress&)>;

  /// `changed` is called whenever an item of the kind, or its data, has changed; never from this constructor.
  ItemLoader(Document& document, Jobs& jobs, std::string kind, const QString& title, Load load,
             std::function<void()> changed)
      : document_(document),
        kind_(std::move(kind)),
        load_(std::move(load)),
        changed_(std::move(changed)),
        lane_(jobs, title) {
    connect(&document, &Document::changed, this, [this] {
      if (follow()) changed_();
    });
    follow();
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

  /// Null while it loads, and for an item of another kind.
  [[nodiscard]] const Result<Data>* find(ItemId id) const {
    const auto found = loaded_.find(id);
    return found == loaded_.end() ? nullptr : &found->second.data;
  }

  void reload(ItemId id) {
    loaded_.erase(id);
    loadNext();
    changed_();
  }

 private:
  struct Loaded {
    Item item;
    Result<Data> data;
  };

  [[nodiscard]] bool isStale(const Item& item) const {
    const auto now = std::ranges::find(items_, item.id, &Item::id);
    return now == items_.end() || !now->hasSameSource(item);
  }

  bool follow() {
    auto items = document_.project().itemsOf(kind_);
    if (items == items_) return false;
    items_ = std::move(items);
    std::erase_if(loaded_, [this](const auto& entry) { return isStale(entry.second.item); });
    if (loading_ && isStale(*loading_)) {
      lane_.cancel();
      loading_.reset();
    }
    loadNext();
    return true;
  }

  void loadNext() {
    const auto next = std::ranges::find_if(items_, [this](const Item& item) { return !loaded_.contains(item.id); });
    if (loading_ || next == items_.end()) return;
    loading_ = *next;
    lane_.run([load = load_, item = *next](const Progress& progress) { return load(item, progress); },
              [this, item = *next](Result<Data> data) {
                loading_.reset();
                loaded_.emplace(item.id, Loaded{item, std::move(data)});
                loadNext();
                changed_();
              });
  }

  Document& document_;
  std::string kind_;
  Load load_;
  std::function<void()> changed_;
  std::vector<Item> items_;
  std::map<ItemId, Loaded> loaded_;
  std::optional<Item> loading_;
  JobLane lane_;
};

}  // namespace cairn
