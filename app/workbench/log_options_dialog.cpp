#include "app/workbench/log_options_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QVBoxLayout>

#include "core/formats/qt_text.h"
#include "widgets/parameter_panel.h"

namespace cairn {

void askForLogOptions(QWidget* parent, Workspace& workspace, ItemId run) {
  const Item* found = workspace.project().find(run);
  if (found == nullptr) return;
  const Item item = *found;
  Values values = logValuesOf(item);
  QDialog dialog(parent);
  auto* panel = new ParameterPanel(LogOptions::schema());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* column = new QVBoxLayout(&dialog);
  column->addWidget(panel);
  column->addWidget(buttons);
  panel->setValues(values);
  QObject::connect(panel, &ParameterPanel::edited,
                   [&](const std::string& name, const Value& value) { values[name] = value; });
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  if (dialog.exec() != QDialog::Accepted) return;
  const Item wanted = runItem(item.file(), values);
  workspace.document().edit("Change how " + toQt(item.name) + " is read", [&](Project& project) {
    project.find(run)->files = wanted.files;
    project.find(run)->options = wanted.options;
  });
}

}  // namespace cairn
