#include "app/workbench/page.h"

namespace cairn {
namespace {

struct Parts {
  std::vector<PageKind (*)()> pages;
  std::vector<void (*)(MainWindow&)> extensions;
};

Parts& parts() {
  static Parts instance;
  return instance;
}

}  // namespace

WindowPart::WindowPart(PageKind (*page)()) { parts().pages.push_back(page); }

WindowPart::WindowPart(void (*extend)(MainWindow&)) { parts().extensions.push_back(extend); }

std::vector<PageKind> registeredPages() {
  std::vector<PageKind> kinds;
  for (const auto describe : parts().pages) kinds.push_back(describe());
  std::ranges::sort(kinds, {}, &PageKind::order);
  return kinds;
}

void applyExtensions(MainWindow& window) {
  for (const auto extend : parts().extensions) extend(window);
}

}  // namespace cairn
