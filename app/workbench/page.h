#pragma once

#include <QWidget>

#include "app/workbench/page_states.h"

class QMenu;

namespace cairn {

class MainWindow;

/// What the middle of the window shows. Its views are found, for export, among its children.
class Page : public QWidget {
  Q_OBJECT

 public:
  /// While it is, the window says what to open instead, and offers the demo.
  [[nodiscard]] virtual bool isEmpty() const = 0;
  /// For the transport bar; may be null.
  [[nodiscard]] virtual Cursor* transportCursor() { return nullptr; }
  /// Called once, for what goes above the parameters; the window owns it. May be null.
  [[nodiscard]] virtual QWidget* makeSidePanel() { return nullptr; }

 Q_SIGNALS:
  /// isEmpty() or transportCursor() may have changed. Edits of the project and changes of the runs need no signal.
  void contentChanged();
  /// The user wants to choose files to open.
  void openRequested();
};

struct ItemKind {
  std::string name;
  /// Its group in the project tree.
  QString title;
  /// If given, its items have a tick, which means this.
  QString tick_help;
};

/// How well files suit a page. The surest page opens them; of equals the one in view, or else the first.
enum class Claim { kNo, kPossible, kSure };

/// What the window knows of a page before it is first shown.
struct PageKind {
  /// Its place among the tabs.
  int order = 0;
  QString title;
  /// What to open, for when the page is empty.
  QString invitation;
  /// As for QFileDialog.
  QString file_filter;
  std::vector<ItemKind> items;
  /// Gives it the preset and parameter panel; may be null.
  const Tuning* tuning = nullptr;
  std::function<Page*(PageStates&)> make;
  /// Judges by names and first bytes only. It is asked about all files that are opened together, and then about each.
  std::function<Claim(const std::vector<Path>&)> claim;
  /// Adds items to the project. The window itself opens the settings files of `tuning`. Throws Error.
  std::function<void(PageStates&, const std::vector<Path>&)> open;
  std::function<void(PageStates&)> demo;
  /// Adds to the context menu of one of its items; may be empty.
  std::function<void(PageStates&, const Item&, QMenu&)> item_menu;
};

/// A constant of this type adds a page, or anything else such as docks and menus, to each window of the program.
struct WindowPart {
  explicit WindowPart(PageKind (*page)());
  explicit WindowPart(void (*extend)(MainWindow&));
};

/// In the order of their tabs.
std::vector<PageKind> registeredPages();
void applyExtensions(MainWindow& window);

}  // namespace cairn
