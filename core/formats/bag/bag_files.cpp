#include "core/formats/bag/bag_files.h"

#include <algorithm>

#include "core/common/text.h"
#include "core/formats/text/unpacking_file.h"

namespace cairn::bag {
namespace {

constexpr std::string_view kMetadataName = "metadata.yaml";

/// The recorder names its files run_0.db3, run_1.db3 and so on.
struct Part {
  std::string recording;
  double number = 0;

  static Part of(const Path& file) {
    const std::string stem = withoutPackedEnding(file).stem().string();
    const size_t mark = stem.rfind('_');
    const auto number = mark == std::string::npos ? std::nullopt : toNumber(stem.substr(mark + 1));
    return number ? Part{stem.substr(0, mark), *number} : Part{stem};
  }
  auto operator<=>(const Part&) const = default;
};

}  // namespace

Path bagMeantBy(const Path& path) {
  if (path.filename() != kMetadataName) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::vector<Path> dataFilesIn(const Path& folder) {
  std::vector<Path> files;
  std::error_code unreadable;
  for (const Path& file : std::filesystem::directory_iterator(folder, unreadable)) {
    const Path plain = withoutPackedEnding(file);
    const bool is_data = endingOf(plain) == "db3" || endingOf(plain) == "mcap";
    // Playing a packed bag leaves its files unpacked beside it, and a Mac leaves hidden ones.
    const bool is_copy = (plain != file && isPresent(plain)) || file.filename().string().starts_with('.');
    if (is_data && !is_copy) files.push_back(file);
  }
  std::ranges::sort(files, [](const Path& a, const Path& b) { return Part::of(a) < Part::of(b); });
  return files;
}

std::vector<Path> filesOfBag(const Path& path, std::vector<std::string>& notes) {
  const Path meant = bagMeantBy(path);
  std::error_code missing;
  if (!std::filesystem::is_directory(meant, missing)) return {meant};
  std::vector<Path> files = dataFilesIn(meant);
  if (files.empty()) throw Error("the folder holds no .db3 or .mcap file");
  if (files.size() == 1) return files;
  std::vector<std::string> names;
  bool one_recording = isPresent(meant / kMetadataName) || Part::of(files.front()).number == 0;
  for (size_t i = 0; i < files.size(); ++i) {
    names.push_back(files[i].filename().string());
    if (i == 0) continue;
    const Part before = Part::of(files[i - 1]);
    const Part part = Part::of(files[i]);
    one_recording = one_recording && part.recording == before.recording && part.number != before.number;
    if (part.number > before.number + 1) notes.push_back(fmt::format("a file before {} is missing", names.back()));
  }
  if (!one_recording) throw Error("the folder holds several bags; open one of {}", joined(names));
  return files;
}

}  // namespace cairn::bag
