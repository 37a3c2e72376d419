#pragma once

#include <QDateTime>
#include <QLockFile>

#include "app/project/project.h"

namespace cairn {

/// A window's own folder, for work that is not saved yet: a copy of the project, and the files that Cairn made for
/// it. It is locked while its program lives and removed when that ends well, so one that is found unlocked is
/// what a killed program left.
class DraftFolder {
 public:
  DraftFolder();
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;
  ~DraftFolder();

  /// The newest folder with unsaved work whose program is gone; null if there is none.
  static std::unique_ptr<DraftFolder> findAbandoned();
  /// Makes the destructor leave it for a later start.
  void keep() { kept_ = true; }

  [[nodiscard]] Path draftFile() const { return folder_ / "draft.cairn"; }
  [[nodiscard]] QDateTime draftTime() const;
  /// Where the project is saved; empty if it never was.
  [[nodiscard]] Path projectFile() const;
  /// What that file held when the work began.
  [[nodiscard]] std::string savedText() const { return readFile(folder_ / "saved", size_t{1} << 30).value_or(""); }
  [[nodiscard]] Result<void> write(const Project& project, const Path& project_file,
                                   const std::string& saved_text) const;
  void dropDraft() const;

  /// An empty folder for files that Cairn makes.
  [[nodiscard]] Result<Path> newDataFolder(const std::string& name) const;
  /// Copies the made files that the project uses to a folder beside its file, and returns it naming those.
  [[nodiscard]] Result<Project> withDataBeside(Project project, const Path& project_file) const;

 private:
  explicit DraftFolder(Path folder);

  Path folder_;
  QLockFile lock_;
  bool kept_ = false;
};

}  // namespace cairn
