#pragma once

#include "app/workbench/page_stack.h"

namespace cairn {

/// Hands each file to the page that suits it best, and shows that page. Throws Error.
void openDataFiles(std::vector<Path> paths, const std::vector<PageKind>& kinds, PageStates& states, PageStack& pages);

}  // namespace cairn
