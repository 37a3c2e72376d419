#pragma once

#include "app/project/document.h"
#include "app/project/jobs.h"

namespace cairn {

/// Keeps the data of all items of one kind loaded, off the window's thread, as items come, change and go.
template <class Data>
class ItemLoader final : public Dependent {
 public:
  using Load = Result<Data> (*)(const Item&, const Progress&);

  /// `changed` is called whenever an item of the kind, or its data, has changed; never from this constructor.
  ItemLoader(const Document& document, Jobs& jobs, std::string kind, const QString& title, Load load,
             std::function<void()> changed)
      : Dependent(jobs, title, std::move(changed)), document_(document), kind_(std::move(kind)), load_(load) {
    follow(Pace::kRestart);
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  /// Null while it loads, after a failure, and for no item or one of another kind.
  [[nodiscard]] const Data* find(const Item* item) const {
    const Result<Data>* outcome = outcomeOf(item);
    return outcome != nullptr && *outcome ? &**outcome : nullptr;
  }
  [[nodiscard]] std::string failure(const Item* item) const {
    const Result<Data>* outcome = outcomeOf(item);
    return outcome != nullptr && !*outcome ? outcome->error().what() : "";
  }

  void reload(ItemId id) {
    loaded_.erase(id);
    loadNext();
    publish();
  }

 private:
  struct Loaded {
    Item item;
    Result<Data> data;
  };

  [[nodiscard]] const Result<Data>* outcomeOf(const Item* item) const {
    const auto found = item != nullptr ? loaded_.find(item->id) : loaded_.end();
    return found == loaded_.end() || !found->second.item.hasSameSource(*item) ? nullptr : &found->second.data;
  }

  [[nodiscard]] bool isStale(const Item& item) const {
    const auto now = std::ranges::find(items_, item.id, &Item::id);
    return now == items_.end() || !now->hasSameSource(item);
  }

  [[nodiscard]] bool isCurrent() const override {
    return std::ranges::all_of(document_.project().itemsOf(kind_),
                               [this](const Item& item) { return outcomeOf(&item) != nullptr; });
  }

  void follow(Pace /*pace*/) override {
    if (std::exchange(followed_, document_.snapshot()) == document_.snapshot()) return;
    auto items = followed_->itemsOf(kind_);
    // The files of a project that is opened again may have changed.
    const bool is_reopened = std::exchange(generation_, document_.generation()) != document_.generation();
    if (items == items_ && !is_reopened) return;
    items_ = std::move(items);
    has_changed_ = true;
    std::erase_if(loaded_, [&](const auto& entry) { return is_reopened || isStale(entry.second.item); });
    if (loading_ && (is_reopened || isStale(*loading_))) {
      lane_.cancel();
      loading_.reset();
    }
    loadNext();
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
                publish();
              });
  }

  const Document& document_;
  std::string kind_;
  Load load_;
  std::shared_ptr<const Project> followed_;
  int generation_ = 0;
  std::vector<Item> items_;
  std::map<ItemId, Loaded> loaded_;
  std::optional<Item> loading_;
};

}  // namespace cairn
