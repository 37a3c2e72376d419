#pragma once

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>

namespace cairn {

/// Memory for a column's values, to be given to std::free.
void* allocateColumn(size_t bytes);

/// A sequence that only grows, and so can be copied in constant time: copies share what they have in common.
/// A copy is a snapshot. One thread may read it while another appends to the original.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  Column() = default;
  Column(std::initializer_list<T> values) { append(values); }
  explicit Column(std::span<const T> values) { append(values); }
  // No moves: a moved-from column would keep its size without its store.
  Column(const Column&) = default;
  Column& operator=(const Column&) = default;
  ~Column() = default;

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const T* data() const { return values_; }
  [[nodiscard]] const T* begin() const { return values_; }
  [[nodiscard]] const T* end() const { return values_ + size_; }
  [[nodiscard]] const T& front() const { return values_[0]; }
  [[nodiscard]] const T& back() const { return values_[size_ - 1]; }
  const T& operator[](size_t index) const { return values_[index]; }

  /// Grows by `count` values, which the caller must fill in before it copies the column.
  std::span<T> extend(size_t count) {
    if (count == 0) return {};
    if (!claim(count)) {
      relocate(std::max({size_ + count, 2 * size_, size_t{16}}));
      store_->claimed = size_ + count;
    }
    size_ += count;
    return {values_ + size_ - count, count};
  }
  void append(const T& value) { extend(1)[0] = value; }
  void append(std::span<const T> values) { std::ranges::copy(values, extend(values.size()).begin()); }

  /// Room that is never filled costs no physical memory, so a generous guess is fine.
  void reserve(size_t capacity) {
    if (capacity > (store_ ? store_->capacity : 0)) relocate(std::max(capacity, 2 * size_));
  }

  [[nodiscard]] Column first(size_t count) const {
    Column start = *this;
    start.size_ = std::min(count, size_);
    return start;
  }

  /// Whether this is `other` with nothing or more appended, judged without reading the values.
  [[nodiscard]] bool continues(const Column& other) const { return values_ == other.values_ && size_ >= other.size_; }

 private:
  struct Store {
    explicit Store(size_t room) : values(static_cast<T*>(allocateColumn(room * sizeof(T)))), capacity(room) {}
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() { std::free(values); }

    T* values;
    size_t capacity;
    std::atomic<size_t> claimed = 0;
  };

  // Of all copies that end at the same place, only the first to append may do so in place.
  bool claim(size_t count) {
    size_t expected = size_;
    if (!store_ || size_ + count > store_->capacity || store_->claimed.load(std::memory_order_relaxed) != size_)
      return false;
    if (store_.use_count() > 1) return store_->claimed.compare_exchange_strong(expected, size_ + count);
    // Without copies there is no race, and a locked instruction would be most of the cost of appending.
    store_->claimed.store(size_ + count, std::memory_order_relaxed);
    return true;
  }

  void relocate(size_t capacity) {
    auto larger = std::make_shared<Store>(capacity);
    std::uninitialized_copy_n(values_, size_, larger->values);
    larger->claimed = size_;
    values_ = larger->values;
    store_ = std::move(larger);
  }

  std::shared_ptr<Store> store_;
  T* values_ = nullptr;
  size_t size_ = 0;
};

/// The index of the value nearest to `wanted` in an ascending column that is not empty.
template <class T>
size_t nearestIndex(const Column<T>& ascending, T wanted) {
  const auto above =
      static_cast<size_t>(std::lower_bound(ascending.begin(), ascending.end(), wanted) - ascending.begin());
  if (above == ascending.size()) return above - 1;
  return above > 0 && wanted - ascending[above - 1] < ascending[above] - wanted ? above - 1 : above;
}

}  // namespace cairn
