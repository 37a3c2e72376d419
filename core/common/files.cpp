#include "core/common/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <fstream>

#include "core/common/text.h"
#include "core/common/write_guard.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded, const Path& path, std::string_view action) {
  if (!succeeded) throw Error("{}: cannot {}: {}", path.string(), action, std::generic_category().message(errno));
}

class Descriptor {
 public:
  Descriptor(const Path& path, int flags) : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (isOpen()) ::close(number_);
  }

  [[nodiscard]] bool isOpen() const { return number_ >= 0; }
  [[nodiscard]] bool sync() const { return ::fsync(number_) == 0; }
  [[nodiscard]] bool setMode(mode_t mode) const { return ::fchmod(number_, mode) == 0; }
  [[nodiscard]] bool write(std::string_view content) const {
    while (!content.empty()) {
      const ssize_t written = ::write(number_, content.data(), content.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) content.remove_prefix(static_cast<size_t>(written));
    }
    return true;
  }

 private:
  int number_;
};

void replace(const Path& path, std::string_view content, const struct stat* old) {
  static std::atomic<int> serial = 0;
  std::error_code ignored;
  const Path target = old != nullptr ? fs::canonical(path, ignored) : fs::absolute(path, ignored);
  const Path draft = target.parent_path() / fmt::format(".cairn-{}-{}.part", ::getpid(), serial++);
  const Descriptor file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  const bool saved = file.isOpen() && (old == nullptr || file.setMode(old->st_mode & 0777)) && file.write(content) &&
                     file.sync() && ::rename(draft.c_str(), target.c_str()) == 0;
  const int cause = errno;
  if (!saved) fs::remove(draft, ignored);
  errno = cause;
  require(saved, path, "write");
  // Some file systems cannot sync a folder; the file is whole either way.
  std::ignore = Descriptor(target.parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace

Result<void> checkReadable(const Path& path) {
  return guarded([&] {
    require(::access(path.c_str(), R_OK) == 0, path, "open");
    WriteGuard::noteInput(path);
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) throw Error("{}: this is a folder, and a file is needed", path.string());
  });
}

Result<std::string> readFile(const Path& path, size_t limit_bytes) {
  return guarded([&] {
    orThrow(checkReadable(path));
    std::error_code error;
    const size_t size = fs::file_size(path, error);
    if (error) throw Error("{}: cannot read: {}", path.string(), error.message());
    if (size > limit_bytes) {
      throw Error("{}: larger than the limit of {} MB for this kind of file", path.string(), limit_bytes >> 20);
    }
    std::string content(size, '\0');
    require(std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content)).good(), path, "read");
    return content;
  });
}

Result<void> writeFile(const Path& path, std::string_view content) {
  return guarded([&] {
    WriteGuard::admit(path);
    struct stat old {};
    if (::stat(path.c_str(), &old) != 0) return replace(path, content, nullptr);
    require(::access(path.c_str(), W_OK) == 0, path, "write");
    if (S_ISREG(old.st_mode)) return replace(path, content, &old);
    const Descriptor pipe_or_device(path, O_WRONLY);
    require(pipe_or_device.isOpen() && pipe_or_device.write(content), path, "write");
  });
}

Result<void> makeFolder(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return tl::unexpected(Error("{}: cannot make this folder: {}", path.string(), error.message()));
  return {};
}

bool isPresent(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Path absolutePath(const Path& path) {
  const Path whole = (std::filesystem::current_path() / path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

bool liesWithin(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string endingOf(const Path& path) {
  const std::string ending = path.extension().string();
  return ending.empty() ? ending : lowered(ending.substr(1));
}

}  // namespace cairn
