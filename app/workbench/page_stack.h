#pragma once

#include "app/workbench/page.h"

class QComboBox;
class QStackedWidget;
class QTabBar;

namespace cairn {

/// The pages under their tabs, alone or two side by side. Each is made when it is first shown, which keeps the start
/// quick. Of two, the current one has the parameters and the transport bar.
class PageStack : public QWidget {
  Q_OBJECT

 public:
  /// `side_panels` gets each page's parameters. The states and the kinds must outlive this.
  PageStack(PageStates& states, const std::vector<PageKind>& kinds, QStackedWidget& side_panels);

  [[nodiscard]] int count() const { return static_cast<int>(slots_.size()); }
  [[nodiscard]] int currentIndex() const { return current_; }
  void setCurrentIndex(int index);
  /// Null if there are no pages.
  [[nodiscard]] Page* currentPage() const {
    return slots_.empty() ? nullptr : slots_[static_cast<size_t>(current_)].page;
  }
  /// The current one first.
  [[nodiscard]] std::vector<Page*> pagesInView() const;
  /// Both return false if there is no page of this title, in any letter case. An empty one leaves a page alone.
  bool showPage(const QString& title);
  bool showBeside(const QString& title);

 Q_SIGNALS:
  void openRequested();
  /// Another page is in view, or its content has changed.
  void pageChanged();
  void splitChanged(bool is_split);

 private:
  struct Slot {
    QWidget* pane = nullptr;
    /// The invitation, and the page.
    QStackedWidget* faces = nullptr;
    Page* page = nullptr;
    QWidget* side_panel = nullptr;
  };

  [[nodiscard]] int indexOf(const QString& title) const;
  void makePage(size_t index);
  QWidget* makeInvitation(const PageKind& kind);
  void refresh();
  void showPageOf(ItemId id);

  PageStates& states_;
  Workspace& workspace_;
  const std::vector<PageKind>& kinds_;
  QStackedWidget& side_panels_;
  std::vector<Slot> slots_;
  QTabBar* tabs_;
  QComboBox* beside_choice_;
  int current_ = 0;
  /// -1 while the current page is alone.
  int beside_ = -1;
};

}  // namespace cairn
