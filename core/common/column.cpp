#include "core/common/column.h"

#include <sys/mman.h>

namespace cairn {

void preferLargePages(void* memory, size_t bytes) {
  constexpr size_t kLargePage = size_t{2} << 20;
  if (bytes < 2 * kLargePage || std::align(kLargePage, kLargePage, memory, bytes) == nullptr) return;
  madvise(memory, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
}

}  // namespace cairn
