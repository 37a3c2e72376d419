#include "core/common/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>

namespace cairn {

void parallelFor(size_t count, const Progress& progress, const Task& task) {
  if (count == 1) return task(0, progress);
  std::atomic<size_t> done = 0;
  const Progress shared([&](double) {
    progress.report(static_cast<double>(done) / static_cast<double>(count));
    return true;
  });
  std::vector<std::exception_ptr> failures(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t index) {
    shared.report(0);
    try {
      task(index, shared);
    } catch (...) {
      failures[index] = std::current_exception();
    }
    ++done;
  });
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace cairn
