#pragma once

#include <QTabWidget>

#include "app/workbench/page.h"

class QStackedWidget;

namespace cairn {

/// The pages in their tabs. Each is made when it is first shown, which keeps the start quick.
class PageStack : public QTabWidget {
  Q_OBJECT

 public:
  /// `side_panels` gets each page's parameters. The states and the kinds must outlive this.
  PageStack(PageStates& states, const std::vector<PageKind>& kinds, QStackedWidget& side_panels);

  /// Null if there are no pages.
  [[nodiscard]] Page* currentPage() const;
  /// Returns false if there is no page of this title, in any letter case.
  bool showPage(const QString& title);
  /// Hands each file to the page that suits it best. Throws Error.
  void open(std::vector<Path> paths);

 Q_SIGNALS:
  void openRequested();
  /// Another page is in view, or its content has changed.
  void pageChanged();

 private:
  struct Slot {
    QStackedWidget* tab = nullptr;
    Page* page = nullptr;
    QWidget* side_panel = nullptr;
  };

  void makePage(size_t index);
  QWidget* makeInvitation(const PageKind& kind);
  bool openSettings(const Path& path);
  void refresh();
  void showPageOf(ItemId id);
  [[nodiscard]] std::pair<Claim, size_t> bestPageFor(const std::vector<Path>& paths) const;

  PageStates& states_;
  Workspace& workspace_;
  const std::vector<PageKind>& kinds_;
  QStackedWidget& side_panels_;
  std::vector<Slot> slots_;
};

}  // namespace cairn
