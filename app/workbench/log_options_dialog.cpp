#include "app/workbench/log_options_dialog.h"

#include "app/workbench/import/import_dialog.h"
#include "core/formats/text/qt_text.h"

namespace cairn {

void askForLogOptions(QWidget* parent, Workspace& workspace, ItemId run) {
  const Item* found = workspace.project().find(run);
  if (found == nullptr) return;
  const Item item = *found;
  const auto values = ImportDialog::ask(parent, item.file(), logValuesOf(item));
  if (!values || workspace.project().find(run) == nullptr) return;
  const Item wanted = runItem(item.file(), *values);
  workspace.document().edit("Change how " + toQt(item.name) + " is read", [&](Project& project) {
    project.find(run)->files = wanted.files;
    project.find(run)->options = wanted.options;
  });
}

}  // namespace cairn
