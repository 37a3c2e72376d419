#include "app/workbench/omni/panorama_page.h"
#include "core/common/json.h"
#include "core/formats/bag/bag.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/picture.h"
#include "core/formats/video/video_file.h"

namespace cairn::omni {
namespace {

bool isMirrorFile(const Path& path) {
  return formatNameOf(path) == "cairn-omni-mirror" || (endingOf(path) == "txt" && loadMirror(path));
}

bool isLoosePicture(const Path& path) { return isPictureName(path) || isVideoFile(path); }

Claim claimOmniFile(const Path& path) {
  if (isLoosePicture(path) || isBag(path)) return Claim::kPossible;
  const bool is_ours = Model::isModelFile(path) || isMirrorFile(path) || isImageSet(path);
  return is_ours ? Claim::kSure : Claim::kNo;
}

Claim claimOmniFiles(const std::vector<Path>& paths) {
  std::vector<Claim> claims(paths.size());
  std::ranges::transform(paths, claims.begin(), claimOmniFile);
  return std::ranges::min(claims) == Claim::kNo ? Claim::kNo : std::ranges::max(claims);
}

void openOmniFiles(PageStates& states, const std::vector<Path>& paths) {
  Workspace& workspace = states.workspace();
  std::vector<Path> pictures;
  std::vector<Path> mirrors;
  for (const Path& path : paths) {
    if (isLoosePicture(path)) {
      pictures.push_back(path);
    } else if (Model::isModelFile(path)) {
      workspace.addAndChoose(Item::ofFile(kPlaceModelKind, path));
    } else if (isMirrorFile(path)) {
      mirrors.push_back(path);
    } else {
      Item item = Item::ofFile(kImageSetKind, isBag(path) ? path : tableOfSet(path));
      if (tableOfSet(item.file().parent_path()) == item.file())
        item.name = item.file().parent_path().filename().string();
      workspace.addAndChoose(item);
    }
  }
  if (!pictures.empty()) workspace.addAndChoose(itemOfPictures(pictures));
  for (const Path& path : mirrors) orThrow(states.panorama().session.useMirrorFile(path));
}

PageKind panoramaPageKind() {
  return {.order = 3,
          .title = "Panorama",
          .invitation =
              "Open or drop a set of mirror images or panoramas: a table with the columns file, x_m and y_m, a BoB "
              "robotics database or a ROS bag. Loose pictures or a video that you open after it are located.",
          .file_filter =
              "Image sets, pictures and panorama models (*.csv *.tsv *.model *.json *.txt *.png *.jpg *.jpeg *.mp4 "
              "*.avi *.mkv *.bag *.db3 *.mcap)",
          .items = {{kImageSetKind, "Image sets"},
                    {kPlaceModelKind, "Panorama models",
                     "The last ticked model does the locating. With none, one is taught from the image set."}},
          .tuning = &tuning(),
          .make = [](PageStates& states) { return new PanoramaPage(states.panorama()); },
          .claim = claimOmniFiles,
          .open = openOmniFiles,
          .demo = [](PageStates& states) { states.panorama().session.startDemo(); }};
}

const WindowPart kPanoramaPage(panoramaPageKind);

}  // namespace
}  // namespace cairn::omni
