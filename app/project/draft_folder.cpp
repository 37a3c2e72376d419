#include "app/project/draft_folder.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "app/project/project_file.h"
#include "core/common/text.h"
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

Path draftsRoot() {
  return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "cairn" / "drafts";
}

std::string uniqueName() { return QUuid::createUuid().toString(QUuid::Id128).left(8).toStdString(); }

Path madeRoot() {
  // If this fails, so does the first draft, and that is reported.
  static_cast<void>(makeFolder(draftsRoot()).has_value());
  return draftsRoot();
}

void copyNewer(const Path& from, const Path& to) {
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    const Path target = to / entry.path().lexically_relative(from);
    if (entry.is_directory() || (isPresent(target) && fs::last_write_time(target) >= entry.last_write_time())) continue;
    orThrow(makeFolder(target.parent_path()));
    orThrow(writeFile(target, orThrow(readFile(entry.path(), entry.file_size()))));
  }
}

}  // namespace

DraftFolder::DraftFolder() : DraftFolder(madeRoot() / uniqueName()) {}

DraftFolder::DraftFolder(Path folder) : folder_(std::move(folder)), lock_(toQt(folder_) + ".lock") {
  // A lock is stale only when its program is gone, however old it is.
  lock_.setStaleLockTime(0);
  lock_.tryLock();
}

DraftFolder::~DraftFolder() {
  if (lock_.isLocked() && !kept_) QDir(toQt(folder_)).removeRecursively();
}

std::unique_ptr<DraftFolder> DraftFolder::findAbandoned() {
  for (const QFileInfo& entry : QDir(toQt(draftsRoot())).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    std::unique_ptr<DraftFolder> found(new DraftFolder(toPath(entry.filePath())));
    if (found->lock_.isLocked() && isPresent(found->draftFile())) return found;
  }
  return nullptr;
}

QDateTime DraftFolder::draftTime() const { return QFileInfo(toQt(draftFile())).lastModified(); }

Path DraftFolder::projectFile() const { return readFile(folder_ / "origin", 1 << 16).value_or(""); }

Result<void> DraftFolder::write(const Project& project, const Path& project_file, const std::string& saved_text) const {
  return guarded([&] {
    orThrow(makeFolder(folder_));
    if (projectFile() != project_file) orThrow(writeFile(folder_ / "origin", project_file.string()));
    if (savedText() != saved_text) orThrow(writeFile(folder_ / "saved", saved_text));
    orThrow(saveProject(project, draftFile()));
  });
}

void DraftFolder::dropDraft() const { QFile::remove(toQt(draftFile())); }

Result<Path> DraftFolder::newDataFolder(const std::string& name) const {
  const Path folder = folder_ / "data" / (name + '-' + uniqueName());
  return makeFolder(folder).map([&] { return folder; });
}

Result<Project> DraftFolder::withDataBeside(Project project, const Path& project_file) const {
  const Path data = folder_ / "data";
  const Path beside = absolutePath(project_file).replace_extension("files");
  try {
    return guarded([&] {
      for (Item& item : project.items) {
        for (auto& [role, file] : item.files) {
          if (!liesWithin(file, data)) continue;
          const Path inner = file.lexically_relative(data);
          copyNewer(data / *inner.begin(), beside / *inner.begin());
          file = beside / inner;
        }
      }
      return project;
    });
  } catch (const fs::filesystem_error& error) {
    return tl::unexpected(Error("{}: {}", error.path1().string(), lowered(error.code().message())));
  }
}

}  // namespace cairn
