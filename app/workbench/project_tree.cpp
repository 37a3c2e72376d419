#include "app/workbench/project_tree.h"

#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QScopedValueRollback>
#include <QStyle>

#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

ItemId idOf(const QTreeWidgetItem* row) {
  return row == nullptr ? ItemId::kNone : ItemId{row->data(0, Qt::UserRole).toInt()};
}

bool isMissing(const std::pair<const std::string, Path>& file) { return !isPresent(file.second); }

}  // namespace

void askAndRelink(QWidget* parent, Workspace& workspace, ItemId id) {
  const Item* item = workspace.project().find(id);
  if (item == nullptr || item->files.empty()) return;
  const auto missing = std::ranges::find_if(item->files, isMissing);
  const Path old = (missing != item->files.end() ? missing : item->files.begin())->second;
  const QString title = "Where is " + toQt(old.filename()) + "?";
  std::optional<Path> found;
  if (!old.has_extension()) {
    found = askForFolder(parent, title);
  } else if (const auto files = askWhatToOpen(parent, title, "All files (*)"); !files.empty()) {
    found = files.front();
  }
  if (found)
    workspace.document().edit("Relink " + toQt(old.filename()), [&](Project& project) { project.relink(old, *found); });
}

ProjectTree::ProjectTree(PageStates& states, const std::vector<PageKind>& pages)
    : states_(states), workspace_(states.workspace()), pages_(pages) {
  setObjectName("project");
  setHeaderHidden(true);
  setFrameShape(NoFrame);
  setRootIsDecorated(false);
  setItemsExpandable(false);
  setIndentation(8);
  setSelectionMode(ExtendedSelection);
  setTextElideMode(Qt::ElideMiddle);
  connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* row) { takeEdit(*row); });
  connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
    // Qt makes a row current when the tree merely gains the focus.
    if (!updating_ && idOf(row) != ItemId::kNone && QGuiApplication::mouseButtons() == Qt::NoButton && hasFocus())
      workspace_.choose(idOf(row));
  });
  connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
    if (idOf(row) != ItemId::kNone) workspace_.choose(idOf(row));
  });
  // Queued, because a row must outlive the handling of its own edit.
  connect(&workspace_.document(), &Document::changed, this, &ProjectTree::refresh, Qt::QueuedConnection);
  connect(&workspace_.runs(), &Runs::changed, this, &ProjectTree::refresh, Qt::QueuedConnection);
  connect(&workspace_, &Workspace::itemChosen, this, &ProjectTree::markChosen, Qt::QueuedConnection);
  refresh();
}

void ProjectTree::refresh() {
  std::vector<Item> items = workspace_.project().items;
  for (const RunEntry& run : workspace_.runs().all()) {
    if (run.isLive()) items.push_back({run.id, "live", run.name});
  }
  if (items == listed_) return;
  listed_ = items;
  const QScopedValueRollback updating(updating_, true);
  const ItemId current = idOf(currentItem());
  clear();
  std::vector<ItemKind> kinds = {{"live", "Live"}};
  for (const PageKind& page : pages_) kinds.insert(kinds.end(), page.items.begin(), page.items.end());
  for (const ItemKind& kind : kinds) {
    if (std::ranges::count(items, kind.name, &Item::kind) == 0) continue;
    auto* group = new QTreeWidgetItem(this, {kind.title});
    QFont bold = font();
    bold.setBold(true);
    group->setFont(0, bold);
    group->setFlags(Qt::ItemIsEnabled);
    for (const Item& item : items) {
      if (item.kind == kind.name) addRow(*group, kind, item);
    }
  }
  expandAll();
  markChosen(current);
}

void ProjectTree::addRow(QTreeWidgetItem& group, const ItemKind& kind, const Item& item) {
  auto* row = new QTreeWidgetItem(&group, {toQt(item.name)});
  row->setData(0, Qt::UserRole, static_cast<int>(item.id));
  if (item.id > ItemId::kNone) row->setFlags(row->flags() | Qt::ItemIsEditable);
  QStringList tip = {toQt(item.name)};
  for (const auto& file : item.files) tip << toQt(file.second) + (isMissing(file) ? " is missing" : "");
  if (!kind.tick_help.isEmpty()) {
    row->setCheckState(0, item.shown ? Qt::Checked : Qt::Unchecked);
    tip << kind.tick_help;
  }
  row->setToolTip(0, plainTip(tip.join('\n')));
  if (std::ranges::any_of(item.files, isMissing)) row->setIcon(0, style()->standardIcon(QStyle::SP_MessageBoxWarning));
}

void ProjectTree::markChosen(ItemId id) {
  if (id == ItemId::kNone || id == idOf(currentItem())) return;
  const QScopedValueRollback updating(updating_, true);
  for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row) {
    if (idOf(*row) == id) setCurrentItem(*row, 0, QItemSelectionModel::ClearAndSelect);
  }
}

void ProjectTree::takeEdit(const QTreeWidgetItem& row) {
  const Item* before = workspace_.project().find(idOf(&row));
  if (updating_ || before == nullptr) return;
  Item after = *before;
  if (!row.text(0).trimmed().isEmpty()) after.name = row.text(0).trimmed().toStdString();
  if (row.data(0, Qt::CheckStateRole).isValid()) after.shown = row.checkState(0) == Qt::Checked;
  const QString verb = after.name != before->name ? "Rename " : after.shown ? "Tick " : "Untick ";
  workspace_.document().edit(verb + toQt(before->name), [&](Project& project) { *project.find(after.id) = after; });
  // An empty name changes nothing, and the row must show that.
  listed_.clear();
  QMetaObject::invokeMethod(this, &ProjectTree::refresh, Qt::QueuedConnection);
}

void ProjectTree::removeSelected() {
  const auto rows = selectedItems();
  workspace_.document().edit(rows.size() == 1 ? "Remove " + rows[0]->text(0) : "Remove items", [&](Project& project) {
    for (const QTreeWidgetItem* row : rows) {
      if (idOf(row) > ItemId::kNone) project.remove(idOf(row));
    }
  });
}

void ProjectTree::keyPressEvent(QKeyEvent* event) {
  event->matches(QKeySequence::Delete) ? removeSelected() : QTreeWidget::keyPressEvent(event);
}

void ProjectTree::contextMenuEvent(QContextMenuEvent* event) {
  const Item* found = workspace_.project().find(idOf(itemAt(event->pos())));
  if (found == nullptr) return;
  const Item item = *found;
  QMenu menu(this);
  for (const PageKind& page : pages_) {
    if (page.item_menu && std::ranges::count(page.items, item.kind, &ItemKind::name) > 0)
      page.item_menu(states_, item, menu);
  }
  menu.addSeparator();
  menu.addAction("Rename", Qt::Key_F2, this, [this] { editItem(currentItem()); });
  if (!item.files.empty()) menu.addAction("Relink…", this, [&] { askAndRelink(this, workspace_, item.id); });
  menu.addAction("Remove from project", QKeySequence::Delete, this, &ProjectTree::removeSelected);
  menu.exec(event->globalPos());
}

}  // namespace cairn
