#include "core/common/write_guard.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <optional>
#include <set>

namespace cairn {
namespace {

/// In a folder that was named for output: the files that Cairn has written there, one to a line.
constexpr const char* kWrittenListName = ".cairn-written";

/// The same for every path and link to one file.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identityOf(const Path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

bool isPartOf(const Path& part, const Path& whole) {
  if (part.parent_path() != whole.parent_path()) return false;
  if (part.stem().has_extension() && part.stem().stem() == whole.stem()) return true;
  constexpr size_t kSearchedBytes = 1 << 16;
  std::string start(kSearchedBytes, '\0');
  std::ifstream(whole, std::ios::binary).read(start.data(), std::ssize(start));
  const std::string name = part.filename().string();
  return std::ranges::any_of(std::string_view(" \"'"),
                             [&](char before) { return start.find(before + name) != std::string::npos; });
}

bool isListedIn(const Path& folder, const Path& file) {
  std::ifstream list(folder / kWrittenListName);
  for (std::string line; std::getline(list, line);) {
    if (folder / line == file) return true;
  }
  return false;
}

}  // namespace

struct WriteGuard::Ledger {
  std::mutex mutex;
  std::vector<Path> named;
  /// A file that is new has no parts yet.
  std::vector<Path> named_and_present;
  std::set<FileIdentity> read;
  std::set<Path> written;

  /// The innermost; empty if there is none.
  [[nodiscard]] Path namedFolderOf(const Path& file) const {
    for (Path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      if (std::ranges::count(named, folder) > 0) return folder;
    }
    return {};
  }

  [[nodiscard]] bool isNamed(const Path& file) const {
    return std::ranges::any_of(named_and_present, [&](const Path& one) { return one == file || isPartOf(file, one); });
  }
};

WriteGuard::WriteGuard(const std::vector<Path>& named, Scope scope)
    : scope_(scope), ledger_(std::make_unique<Ledger>()) {
  for (const Path& path : named) {
    if (path.empty()) continue;
    ledger_->named.push_back(absolutePath(path));
    if (identityOf(path)) ledger_->named_and_present.push_back(absolutePath(path));
  }
  active(scope) = ledger_.get();
}

WriteGuard::~WriteGuard() { active(scope_) = nullptr; }

WriteGuard::Ledger*& WriteGuard::active(Scope scope) {
  static Ledger* of_program = nullptr;
  thread_local Ledger* of_thread = nullptr;
  return scope == Scope::kProgram ? of_program : of_thread;
}

WriteGuard::Ledger* WriteGuard::active() {
  return active(active(Scope::kThread) != nullptr ? Scope::kThread : Scope::kProgram);
}

void WriteGuard::noteInput(const Path& path) {
  Ledger* ledger = active();
  const auto identity = ledger != nullptr ? identityOf(path) : std::nullopt;
  if (!identity) return;
  const std::scoped_lock lock(ledger->mutex);
  ledger->read.insert(*identity);
}

void WriteGuard::admit(const Path& path) {
  Ledger* ledger = active();
  if (ledger == nullptr) return;
  const Path file = absolutePath(path);
  const std::scoped_lock lock(ledger->mutex);
  if (ledger->written.contains(file)) return;
  const Path folder = ledger->namedFolderOf(file);
  if (const auto identity = identityOf(file)) {
    if (ledger->read.contains(*identity))
      throw Error("{}: this is an input, which the result would replace; choose another name", path.string());
    if (!ledger->isNamed(file) && (folder.empty() || !isListedIn(folder, file)))
      throw Error("{}: the result would also replace this file; move it, or choose another name", path.string());
  } else if (!folder.empty()) {
    std::ofstream(folder / kWrittenListName, std::ios::app) << file.lexically_relative(folder).string() << '\n';
  }
  ledger->written.insert(file);
}

}  // namespace cairn
