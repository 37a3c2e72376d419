#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/common/progress.h"

namespace cairn {

/// One task of a batch. Its Progress cancels with the batch.
using Task = std::function<void(size_t index, const Progress&)>;

/// Runs the tasks on every core. If some fail, the failure of the lowest index is thrown, whatever the timing.
void parallelFor(size_t count, const Progress& progress, const Task& task);

template <class Make>
auto parallelMap(size_t count, const Progress& progress, const Make& make) {
  using Made = decltype(make(size_t{}, progress));
  std::vector<std::optional<Made>> made(count);
  parallelFor(count, progress, [&](size_t index, const Progress& own) { made[index] = make(index, own); });
  std::vector<Made> items;
  items.reserve(count);
  for (auto& item : made) items.push_back(std::move(item).value());
  return items;
}

}  // namespace cairn
