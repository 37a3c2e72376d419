#include "app/workbench/file_opening.h"

#include "core/common/json.h"
#include "core/formats/bag/bag.h"
#include "core/formats/picture.h"
#include "core/formats/stereo/file_names.h"
#include "core/formats/text/table_reader.h"

namespace cairn {
namespace {

std::pair<Claim, size_t> bestPageFor(const std::vector<Path>& paths, const std::vector<PageKind>& kinds, int current) {
  std::pair best{Claim::kNo, size_t{0}};
  for (size_t index = 0; index < kinds.size(); ++index) {
    const Claim claim = kinds[index].claim ? kinds[index].claim(paths) : Claim::kNo;
    if (claim > best.first || (claim == best.first && static_cast<int>(index) == current)) best = {claim, index};
  }
  return best;
}

/// Whether a recording's images were taken by one camera from several places, unlike pairs or the scan of a head.
bool isTrainingSet(const Path& images) {
  LineReader lines(images);
  TableReader table(lines, [](const Heading& heading) { return heading.stem == "file"; });
  const auto right_file = table.find({"right_file"});
  const auto x = table.find({"x"}, Quantity::kLength);
  const auto y = table.find({"y"}, Quantity::kLength);
  std::optional<Point> first;
  while (x && y && table.next() && (!right_file || table.text(*right_file).empty())) {
    const Point place{table.number(*x), table.number(*y)};
    if (first && length(place - *first) > 0.05) return true;
    if (!first) first = place;
  }
  return false;
}

/// What a camera without a robot has recorded: the folder of its pairs, or else each of its pictures.
std::vector<Path> picturesOfLoneCamera(const Path& recording) {
  if (isPresent(recording / "pictures/right")) return {recording / "pictures"};
  LineReader lines(recording / "frames.csv");
  TableReader table(lines, [](const Heading& heading) { return heading.stem == "file"; });
  std::vector<Path> pictures;
  for (const auto file = table.find({"file"}); file && table.next();) pictures.push_back(recording / table.text(*file));
  return pictures;
}

bool isDataFolder(const Path& folder, const std::vector<PageKind>& kinds) {
  return isPresent(folder / "ranges.csv") || isBag(folder) || bestPageFor({folder}, kinds, 0).first == Claim::kSure;
}

/// For a folder that is nothing in itself: the recordings, bags and image sets in it, or else its pictures.
std::vector<Path> openableIn(const Path& folder, const std::vector<PageKind>& kinds) {
  constexpr size_t kMostFolders = 50;
  std::vector<Path> folders;
  std::vector<Path> pictures;
  for (const Path& inner : stereo::filesIn(folder)) {
    if (isPictureName(inner)) pictures.push_back(inner);
    if (stereo::isFolder(inner) && folders.size() <= kMostFolders && isDataFolder(inner, kinds))
      folders.push_back(inner);
  }
  if (folders.size() > kMostFolders)
    throw Error("{}: it holds more than {} sets of data; open those that you need", folder.string(), kMostFolders);
  if (folders.empty() && pictures.empty())
    throw Error("{}: this folder is no recording, bag or set of pictures; open the files in it", folder.string());
  return folders.empty() ? pictures : folders;
}

}  // namespace

void openDataFiles(std::vector<Path> paths, const std::vector<PageKind>& kinds, PageStates& states, PageStack& pages) {
  if (paths.size() == 1 && isPresent(paths[0] / "recording.json") && !isPresent(paths[0] / "ranges.csv")) {
    paths = picturesOfLoneCamera(paths[0]);
    pages.showPage(paths.size() == 1 && std::filesystem::is_directory(paths[0]) ? "Stereo" : "Panorama");
  }
  // The Stereo page takes a folder of frames whose two halves are the eyes.
  const bool is_for_stereo = kinds.at(static_cast<size_t>(pages.currentIndex())).title == "Stereo";
  if (paths.size() == 1 && stereo::isFolder(paths[0]) && !is_for_stereo && !isDataFolder(paths[0], kinds))
    paths = openableIn(paths[0], kinds);
  std::vector<Path> training_sets;
  for (Path& path : paths) {
    if (!isPresent(path)) orThrow(checkReadable(path));
    if (!isPresent(path / "recording.json") || !isPresent(path / "ranges.csv")) continue;
    if (guarded([&] { return isTrainingSet(path / "images.csv"); }).value_or(false))
      training_sets.push_back(path / "images.csv");
    path /= "ranges.csv";
  }
  std::erase_if(paths, [&](const Path& path) {
    const auto kind = std::ranges::find_if(kinds, [format = formatNameOf(path)](const PageKind& one) {
      return one.tuning != nullptr && format == "cairn-" + one.tuning->name + "-settings";
    });
    if (kind == kinds.end()) return false;
    states.workspace().document().tune(*kind->tuning, orThrow(kind->tuning->load(path)));
    return pages.showPage(kind->title);
  });
  if (paths.empty()) return;

  const auto best_for = [&](const std::vector<Path>& some) { return bestPageFor(some, kinds, pages.currentIndex()); };
  const auto [claim, index] = best_for(paths);
  const bool better_apart =
      std::ranges::any_of(paths, [&, together = claim](const Path& path) { return best_for({path}).first > together; });
  if (paths.size() > 1 && (claim == Claim::kNo || better_apart)) {
    for (const Path& path : paths) openDataFiles({path}, kinds, states, pages);
  } else if (claim == Claim::kNo) {
    throw Error("{}: Cairn does not open this kind of file", paths.front().string());
  } else {
    kinds[index].open(states, paths);
    if (pages.currentPage()->isEmpty() || index > 0) pages.setCurrentIndex(static_cast<int>(index));
  }
  openDataFiles(training_sets, kinds, states, pages);
}

}  // namespace cairn
