#include "app/project/stereo/items.h"

#include "app/project/stereo/stereo_session.h"
#include "core/common/json.h"
#include "core/formats/bag/bag.h"
#include "core/formats/picture.h"
#include "core/formats/stereo/file_names.h"
#include "core/formats/video/video_file.h"
#include "core/stereo/tuning.h"

namespace cairn::stereo {
namespace {

using PathPair = std::pair<Path, Path>;

bool holdsFrames(const Path& path) {
  if (!isFolder(path)) return isPictureName(path) || isVideoFile(path);
  return guarded([&] { return std::ranges::any_of(filesIn(path), isPictureName); }).value_or(false);
}

/// Nothing unless the names say that these are two eyes.
std::optional<PathPair> namedEyes(const Path& a, const Path& b) {
  for (const auto& [left, right] : {PathPair{a, b}, PathPair{b, a}}) {
    if (withWordReplaced(left, "left", "right") == right || withWordReplaced(left, "im0", "im1") == right)
      return PathPair{left, right};
  }
  return std::nullopt;
}

/// The pictures or subfolders of a folder that are named as two eyes.
std::vector<PathPair> eyesWithin(const Path& folder) {
  std::vector<PathPair> pairs;
  for (const Path& file : isFolder(folder) ? guarded([&] { return filesIn(folder); }).value_or(std::vector<Path>())
                                           : std::vector<Path>()) {
    for (const auto& other : {withWordReplaced(file, "left", "right"), withWordReplaced(file, "im0", "im1")}) {
      if (other && isPresent(*other) && holdsFrames(file)) pairs.emplace_back(file, *other);
    }
    if (pairs.size() > 1) break;
  }
  return pairs;
}

bool isStereoJson(const Path& path) { return formatNameOf(path).starts_with("cairn-stereo-"); }
bool isSource(const Path& path) { return holdsFrames(path) || !eyesWithin(path).empty() || isBag(path); }

Item pairsItemOf(const std::vector<Path>& sources) {
  if (sources.size() > 2)
    throw Error("a stereo pair is two pictures, two folders or two videos; for more, open their folder");
  if (sources.size() == 2) {
    const auto [left, right] = namedEyes(sources[0], sources[1]).value_or(std::minmax(sources[0], sources[1]));
    return pairsItem(left, right);
  }
  const std::vector<PathPair> within = eyesWithin(sources[0]);
  return within.size() == 1 ? pairsItem(within[0].first, within[0].second) : pairsItem(sources[0], {});
}

void openJson(Workspace& workspace, const Path& path) {
  const std::string format = formatNameOf(path);
  if (format == "cairn-stereo-head") {
    workspace.addAndChoose(headItem(path));
    return;
  }
  const Item* head = workspace.chosen(kHeadKind);
  if (head == nullptr) throw Error("{}: a net belongs to a head; open the head's calibration first", path.string());
  workspace.document().edit("Use the net", [&, id = head->id](Project& project) {
    project.find(id)->files["net"] = Item::ofFile({}, path).file();
  });
}

}  // namespace

Stand Stand::of(const Item& item) {
  return guarded([&] { return optionsOf<Stand>(item); }).value_or(Stand());
}

std::optional<Pose> Stand::pose() const {
  return placed ? std::optional(Pose{{x_m, y_m}, radians(heading_deg)}) : std::nullopt;
}

const Schema<Stand>& Stand::schema() {
  static const auto kSchema = [] {
    Schema<Stand> schema;
    schema.stages = {"On the floor plan"};
    const Parameter::Condition when_placed{"placed", {"true"}};
    schema.declare(&Stand::placed, {.name = "placed",
                                    .label = "Show on the plan",
                                    .help = "Draws the landmarks on the floor plan, seen from this place."});
    schema.declare(&Stand::x_m, {.name = "stand-x",
                                 .label = "x",
                                 .unit = "m",
                                 .min = -500,
                                 .max = 500,
                                 .used_when = when_placed,
                                 .help = "Where the left camera stood."});
    schema.declare(&Stand::y_m, {.name = "stand-y",
                                 .label = "y",
                                 .unit = "m",
                                 .min = -500,
                                 .max = 500,
                                 .used_when = when_placed,
                                 .help = "Where the left camera stood."});
    schema.declare(&Stand::heading_deg, {.name = "stand-heading",
                                         .label = "Heading",
                                         .unit = "deg",
                                         .min = -180,
                                         .max = 180,
                                         .used_when = when_placed,
                                         .help = "Where it looked, counter-clockwise from x."});
    return schema;
  }();
  return kSchema;
}

Path folderOfPairs(const Item& pairs) {
  const Path left = pairs.file("left");
  return pairs.file("right").empty() && isFolder(left) ? left : left.parent_path();
}

Item pairsItem(const Path& left, const Path& right) {
  Item item = Item::ofFile(kPairsKind, left);
  item.files = {{"left", item.file()}};
  if (!right.empty()) item.files["right"] = Item::ofFile({}, right).file();
  const Path folder = folderOfPairs(item);
  if (!right.empty()) item.name = folder.filename().string() + "/" + item.name;
  for (const char* name : {"calib.txt", "rig.json"}) {
    if (isPresent(folder / name) && isCalibration(folder / name)) item.files["calibration"] = folder / name;
  }
  return item;
}

Item headItem(const Path& head_file) {
  Item item = Item::ofFile(kHeadKind, head_file);
  const Path folder = item.file().parent_path();
  item.files = {{"head", item.file()}};
  if (head_file.filename() != "head.json") return item;
  item.name = folder.filename().string();
  if (isPresent(folder / "net.json")) item.files["net"] = folder / "net.json";
  if (isPresent(folder / "samples.csv")) item.files["samples"] = folder / "samples.csv";
  return item;
}

Suitability suitabilityOf(const std::vector<Path>& paths) {
  std::vector<Path> sources;
  bool plain = false;
  for (const Path& path : paths) {
    if (isSource(path)) {
      sources.push_back(path);
    } else if (isStereoJson(path) || isCalibration(path)) {
      plain = true;
    } else {
      return Suitability::kUnsuitable;
    }
  }
  if (sources.size() > 2) return Suitability::kUnsuitable;
  if (sources.size() == 1) plain = plain || !eyesWithin(sources[0]).empty();
  if (sources.size() == 2) plain = plain || namedEyes(sources[0], sources[1]);
  return plain ? Suitability::kPlainly : Suitability::kPossibly;
}

void openFiles(Workspace& workspace, StereoSession& session, const std::vector<Path>& paths) {
  std::vector<Path> sources;
  Path calibration;
  for (const Path& path : paths) {
    if (isSource(path)) {
      sources.push_back(path);
      if (isPresent(path / "head.json")) openJson(workspace, path / "head.json");
    } else if (isCalibration(path)) {
      calibration = Item::ofFile({}, path).file();
    } else {
      openJson(workspace, path);
    }
  }
  if (sources.empty()) {
    if (!calibration.empty()) session.useCalibration(calibration);
    return;
  }
  Item item = pairsItemOf(sources);
  if (calibration.empty()) calibration = session.takeWaitingCalibration();
  if (!calibration.empty()) item.files["calibration"] = calibration;
  workspace.addAndChoose(item);
}

}  // namespace cairn::stereo
