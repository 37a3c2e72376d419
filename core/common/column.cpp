#include "core/common/column.h"

#include <sys/mman.h>

namespace cairn {

// Filling fresh memory a small page at a time can take longer than working out what goes into it.
void* allocateColumn(size_t bytes) {
  constexpr size_t kLargePage = size_t{2} << 20;
  const bool large = bytes >= kLargePage;
  if (large) bytes = (bytes + kLargePage - 1) / kLargePage * kLargePage;
  void* memory = large ? std::aligned_alloc(kLargePage, bytes) : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace cairn
