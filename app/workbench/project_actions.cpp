#include "app/workbench/project_actions.h"

#include <QApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

#include "app/project/project_file.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

constexpr const char* kRecentKey = "recent";
constexpr qsizetype kMostRecent = 10;

/// Text that is being typed reaches the project when its field loses the focus.
void finishTyping() {
  if (QWidget* field = QApplication::focusWidget()) {
    field->clearFocus();
    field->setFocus();
  }
}

/// What would stay behind if the project's folder went to another computer.
QString noteOnFilesOutside(const Path& project_file) {
  // As saved, since the files that Cairn made have only now been copied beside it.
  const Project saved = loadProject(project_file, {}).value_or(Project());
  QStringList outside;
  for (const Item& item : saved.items) {
    for (const auto& [role, file] : item.files) {
      if (!liesWithin(file, absolutePath(project_file).parent_path())) outside << toQt(file.filename());
    }
  }
  if (outside.empty()) return {};
  return ". Outside its folder: " + outside.first() +
         (outside.size() > 1 ? QString(" and %1 more").arg(outside.size() - 1) : "");
}

}  // namespace

ProjectActions::ProjectActions(Workspace& workspace, QWidget& window) : workspace_(workspace), window_(window) {}

void ProjectActions::startAnew() {
  if (askToSave()) workspace_.storage().startAnew();
}

Result<void> ProjectActions::open(const Path& file) {
  if (!askToSave()) return {};
  return workspace_.storage().open(file).map([&] { remember(file); });
}

bool ProjectActions::save() {
  return workspace_.storage().file().empty() ? saveAs() : saveTo(workspace_.storage().file());
}

bool ProjectActions::saveAs() {
  const Path& present = workspace_.storage().file();
  auto file = askWhereToSave(&window_, "Save the project", present.empty() ? "project" : toQt(present),
                             "Cairn project (*.cairn)");
  if (file && !isProjectName(*file)) {
    showFailure(&window_, Error("{}: a project's name must end in .cairn", file->string()));
    return false;
  }
  return file && saveTo(*file);
}

bool ProjectActions::saveTo(const Path& file) {
  finishTyping();
  const auto saved = workspace_.storage().saveAs(file);
  if (!saved) {
    showFailure(
        &window_,
        Error("{}\n\nNothing is lost: your work is still open, and any earlier file is as it was. Use Save As to "
              "put it elsewhere.",
              saved.error().what()));
    return false;
  }
  remember(file);
  Q_EMIT workspace_.announced("Saved " + toQt(file) + noteOnFilesOutside(file));
  return true;
}

bool ProjectActions::askToSave() {
  finishTyping();
  if (!workspace_.document().isModified()) return true;
  const auto answer =
      QMessageBox::question(&window_, "Cairn", "The project has changes that are not saved.",
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool ProjectActions::offerRecovery() {
  auto abandoned = DraftFolder::findAbandoned();
  if (!abandoned) return false;
  const Path file = abandoned->projectFile();
  const QString text =
      QString("Cairn ended without saving %1. Its last changes are from %2.")
          .arg(file.empty() ? "a new project" : toQt(file), abandoned->draftTime().toString("yyyy-MM-dd hh:mm:ss"));
  QMessageBox box(QMessageBox::Question, "Cairn", text, QMessageBox::Discard, &window_);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(box.addButton("Recover", QMessageBox::AcceptRole));
  box.setEscapeButton(box.addButton("Later", QMessageBox::RejectRole));
  box.exec();
  const auto role = box.buttonRole(box.clickedButton());
  if (role == QMessageBox::AcceptRole)
    return reportFailure(&window_, workspace_.storage().recover(std::move(abandoned)));
  if (role != QMessageBox::DestructiveRole) abandoned->keep();
  return false;
}

void ProjectActions::remember(const Path& file) {
  QSettings settings;
  QStringList recent = settings.value(kRecentKey).toStringList();
  recent.prepend(toQt(absolutePath(file)));
  recent.removeDuplicates();
  settings.setValue(kRecentKey, recent.mid(0, kMostRecent));
}

void ProjectActions::listRecentFiles(QMenu& menu, const std::function<void(const Path&)>& open) const {
  menu.clear();
  for (const QString& file : QSettings().value(kRecentKey).toStringList()) {
    if (!isPresent(toPath(file))) continue;
    menu.addAction(QString(file).replace('&', "&&"), this, [open, file] { open(toPath(file)); });
  }
  if (menu.isEmpty()) menu.addAction("None")->setEnabled(false);
}

}  // namespace cairn
