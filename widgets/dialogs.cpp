#include "widgets/dialogs.h"

#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QSettings>

#include <QGridLayout>
#include <QRegularExpression>
#include <QScopeGuard>
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

constexpr const char* kFolderKey = "folder";

/// If it has been moved away, the nearest folder above it.
QString lastFolder() {
  Path folder = toPath(QSettings().value(kFolderKey, QDir::currentPath()).toString());
  while (!isPresent(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return toQt(folder);
}

std::vector<Path> chosenIn(QFileDialog& dialog) {
  std::vector<Path> paths;
  if (dialog.exec() != QDialog::Accepted) return paths;
  for (const QString& file : dialog.selectedFiles()) paths.push_back(toPath(file));
  QSettings().setValue(kFolderKey, dialog.directory().absolutePath());
  return paths;
}

std::optional<Path> oneChosenIn(QFileDialog& dialog) {
  const auto paths = chosenIn(dialog);
  return paths.empty() ? std::nullopt : std::optional(paths.front());
}

}  // namespace

std::optional<Path> askWhereToSave(QWidget* parent, const QString& title, const QString& suggested_name,
                                   const QString& filters, QWidget* options) {
  QFileDialog dialog(parent, title, lastFolder(), filters);
  const auto hand_back = qScopeGuard([options] {
    if (options != nullptr) options->setParent(nullptr);
  });
  if (options != nullptr) {
    // The desktop's own dialog takes no widgets.
    dialog.setOption(QFileDialog::DontUseNativeDialog);
    auto* grid = static_cast<QGridLayout*>(dialog.layout());
    grid->addWidget(options, grid->rowCount(), 0, 1, -1);
  }
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  const auto use_ending_of = [&dialog](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).section(')', 0, 0));
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, use_ending_of);
  use_ending_of(filters);
  dialog.selectFile(suggested_name);
  return oneChosenIn(dialog);
}

std::vector<Path> askWhatToOpen(QWidget* parent, const QString& title, const QString& filters) {
  QFileDialog dialog(parent, title, lastFolder(), filters);
  dialog.setFileMode(QFileDialog::ExistingFiles);
  return chosenIn(dialog);
}

std::optional<Path> askForFolder(QWidget* parent, const QString& title) {
  QFileDialog dialog(parent, title, lastFolder());
  dialog.setFileMode(QFileDialog::Directory);
  return oneChosenIn(dialog);
}

QString withoutOptions(QString text) {
  static const QRegularExpression kOption(R"( \(--[a-z][^()]*\))");
  return text.remove(kOption);
}

void showFailure(QWidget* parent, const Error& error) {
  QMessageBox box(QMessageBox::Warning, "Cairn", withoutOptions(QString::fromUtf8(error.what())), QMessageBox::Ok,
                  parent);
  box.setTextFormat(Qt::PlainText);
  box.exec();
}

QLabel* plainLabel(const QString& text, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* headingLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  QFont bold = label->font();
  bold.setBold(true);
  label->setFont(bold);
  label->setContentsMargins(0, 8, 0, 0);
  return label;
}

QString plainTip(const QString& text) { return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>"; }

}  // namespace cairn
