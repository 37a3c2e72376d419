#pragma once

#include <QTreeWidget>

#include "app/workbench/page.h"

namespace cairn {

/// The project's items by kind, and the live runs. Choose, tick, rename, relink and remove them here.
class ProjectTree : public QTreeWidget {
 public:
  /// Both must outlive this.
  ProjectTree(PageStates& states, const std::vector<PageKind>& pages);

 protected:
  void contextMenuEvent(QContextMenuEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void refresh();
  void addRow(QTreeWidgetItem& group, const ItemKind& kind, const Item& item);
  void markChosen(ItemId id);
  void takeEdit(const QTreeWidgetItem& row);
  void removeSelected();

  PageStates& states_;
  Workspace& workspace_;
  const std::vector<PageKind>& pages_;
  /// What the rows were made from.
  std::vector<Item> listed_;
  bool updating_ = false;
};

/// Asks where an item's missing files are now, or if none is missing for another in place of its first. Other
/// missing files that have moved the same way are found with it. All that hangs on the items stays.
void askAndRelink(QWidget* parent, Workspace& workspace, ItemId id);

}  // namespace cairn
