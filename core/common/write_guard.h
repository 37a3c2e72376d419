#pragma once

#include <memory>
#include <vector>

#include "core/common/files.h"

namespace cairn {

/// While one lives, writeFile() replaces no file that was read, by whatever path, and none that the user did not name.
/// Naming a file also names its parts: the files beside it that it mentions, such as a map's picture, and those that
/// extend its name, such as log.rig.json for log.csv. Naming a folder names the files that Cairn wrote into it before.
class WriteGuard {
 public:
  /// A command guards all of its threads. The window, which does many things at once, guards one job.
  enum class Scope { kProgram, kThread };

  explicit WriteGuard(const std::vector<Path>& named, Scope scope = Scope::kProgram);
  WriteGuard(const WriteGuard&) = delete;
  WriteGuard& operator=(const WriteGuard&) = delete;
  ~WriteGuard();

  /// checkReadable() calls this, so only a file that is relied on without being opened needs it.
  static void noteInput(const Path& path);
  /// writeFile() calls this, so only a file that is written bit by bit needs it. Throws Error.
  static void admit(const Path& path);

 private:
  struct Ledger;

  static Ledger*& active(Scope scope);
  static Ledger* active();

  Scope scope_;
  std::unique_ptr<Ledger> ledger_;
};

}  // namespace cairn
