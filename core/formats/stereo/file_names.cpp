#include "core/formats/stereo/file_names.h"

#include <algorithm>
#include <cstring>

#include "core/common/text.h"

namespace cairn::stereo {

bool isFolder(const Path& path) {
  std::error_code unknown;
  return std::filesystem::is_directory(path, unknown);
}

std::vector<Path> filesIn(const Path& folder) {
  std::error_code failure;
  std::vector<Path> files;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (!entry->path().filename().string().starts_with('.')) files.push_back(entry->path());
  }
  if (failure) throw Error("{}: {}", folder.string(), failure.message());
  std::ranges::sort(files, [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

std::optional<Path> withWordReplaced(const Path& path, std::string_view word, std::string_view other) {
  std::string name = path.filename().string();
  const size_t at = lowered(name).rfind(word);
  if (at == std::string::npos) return std::nullopt;
  std::string replacement(other);
  for (size_t i = 0; i < replacement.size(); ++i) {
    const char model = name[at + std::min<size_t>(i, 1)];
    if (model >= 'A' && model <= 'Z') replacement[i] = static_cast<char>(replacement[i] - 'a' + 'A');
  }
  return path.parent_path() / name.replace(at, word.size(), replacement);
}

}  // namespace cairn::stereo
