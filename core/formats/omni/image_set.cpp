#include "core/formats/omni/image_set.h"

#include "core/common/table.h"
#include "core/common/text.h"
#include "core/formats/bag/bag.h"
#include "core/formats/bag/bag_images.h"
#include "core/formats/log/pose_columns.h"
#include "core/formats/video/video_file.h"

namespace cairn::omni {
namespace {

constexpr size_t kMostSetRows = 1'000'000;
constexpr double kFarthestPlaceM = 1e7;
const TableReader::Stems kFileStems = {"file", "filename", "file_name", "image", "path"};

bool isSetHeading(const Heading& heading) {
  return PoseColumns::knows(heading) || std::ranges::count(kFileStems, heading.stem) > 0;
}

/// A row needs its position, but may lack its heading.
std::optional<NumberColumn> coordinateColumn(const TableReader& table, PoseColumns::Part part) {
  const auto found = std::ranges::find(table.headings(), std::optional(part), PoseColumns::partIn);
  return found == table.headings().end() ? std::nullopt : table.find({found->stem}, Quantity::kLength);
}

class SetColumns {
 public:
  explicit SetColumns(TableReader& table)
      : table_(table),
        file_(table.find(kFileStems)),
        x_(coordinateColumn(table, PoseColumns::Part::kX)),
        y_(coordinateColumn(table, PoseColumns::Part::kY)),
        poses_(table),
        frame_(table.find({"frame"})),
        situation_(table.find({"situation"})),
        taught_(table.find({"taught"})),
        source_(table.find({"source"})),
        is_recording_(table.find({"skew"}).has_value()) {
    if (!file_ || !x_ || !y_) {
      table.failInHeader(
          fmt::format("a set of images needs the columns file, x_m and y_m, and {} is missing", !file_ ? "file"
                                                                                                : !x_  ? "x_m"
                                                                                                       : "y_m"));
    }
  }

  void readRow(ImageSet& set) {
    // A robot's camera goes on while its link is lost.
    if (is_recording_ && table_.cell(x_->index).empty() && table_.cell(y_->index).empty()) {
      ++frames_without_pose_;
      return;
    }
    set.files.push_back(readFile(set));
    Viewpoint place{{coordinate(*x_), coordinate(*y_)}};
    if (const auto pose = poses_.read(table_); pose && poses_.hasHeading()) place.heading_rad = pose->heading_rad;
    if (situation_) place.situation = wholeNumber(*situation_);
    set.places.push_back(place);
    set.taught.push_back(!taught_ || isYes(*taught_));
    set.is_simulated = set.is_simulated || (source_ && table_.text(*source_) == "simulated");
  }

  [[nodiscard]] size_t framesWithoutPose() const { return frames_without_pose_; }

 private:
  ImageFile readFile(const ImageSet& set) {
    std::string name = table_.text(*file_);
    if (name.empty()) table_.fail(*file_, "the image's name is missing");
    std::ranges::replace(name, '\\', '/');
    ImageFile file{(set.path.parent_path() / name).lexically_normal()};
    if (!isVideoFile(file.path)) return file;
    const bool continues = !set.files.empty() && set.files.back().path == file.path;
    file.frame = frame_ ? static_cast<size_t>(wholeNumber(*frame_)) : continues ? *set.files.back().frame + 1 : 0;
    return file;
  }

  double coordinate(const NumberColumn& column) {
    const double value_m = table_.required(column);
    if (std::abs(value_m) > kFarthestPlaceM) table_.fail(column.index, "a position beyond 10,000 km cannot be right");
    return value_m;
  }

  int wholeNumber(size_t column) {
    const double number = table_.required({column});
    if (number < 0 || number > 1e9 || number != std::floor(number))
      table_.fail(column, "a whole number from 0 is needed here");
    return static_cast<int>(number);
  }

  bool isYes(size_t column) {
    const std::string word = lowered(table_.text(column));
    if (word == "yes" || word == "true" || word == "x") return true;
    if (word.empty() || word == "no" || word == "false") return false;
    return wholeNumber(column) != 0;
  }

  TableReader& table_;
  std::optional<size_t> file_;
  std::optional<NumberColumn> x_;
  std::optional<NumberColumn> y_;
  PoseColumns poses_;
  std::optional<size_t> frame_;
  std::optional<size_t> situation_;
  std::optional<size_t> taught_;
  std::optional<size_t> source_;
  bool is_recording_;
  size_t frames_without_pose_ = 0;
};

void noteFramesWithoutPose(size_t lost, ImageSet& set) {
  if (lost > 0)
    set.notes.push_back(fmt::format("{} of {} frames have no pose, and are left out", lost, lost + set.size()));
}

ImageSet setInBag(const Path& path, const std::string& topic) {
  const BagImages bag = orThrow(BagImages::open(path, BagImages::Eyes::kOne, splitAt(topic, ",")));
  ImageSet set{.path = path, .notes = bag.notes()};
  for (size_t frame = 0; frame < bag.size(); ++frame) {
    const std::optional<Pose>& pose = bag.frame(frame).pose;
    if (!pose) throw Error("{}: the bag has no odometry to say where its pictures were taken", path.string());
    if (bag.frame(frame).pose_is_stale) continue;
    set.files.push_back({path, frame, topic});
    set.places.push_back({pose->position, pose->heading_rad});
  }
  set.taught.assign(set.size(), true);
  noteFramesWithoutPose(bag.size() - set.size(), set);
  return set;
}

}  // namespace

Path tableOfSet(const Path& path) {
  for (const char* name : {"poses.csv", "database_entries.csv"}) {
    if (isPresent(path / name)) return path / name;
  }
  return path;
}

ImageSet ImageSet::taughtPart() const {
  ImageSet part{.path = path, .is_simulated = is_simulated, .notes = notes};
  for (size_t i = 0; i < size(); ++i) {
    if (!taught[i]) continue;
    part.files.push_back(files[i]);
    part.places.push_back(places[i]);
  }
  part.taught.assign(part.size(), true);
  return part;
}

void ImageSet::teachEvery(size_t step, size_t first) {
  for (size_t i = 0; i < size(); ++i) taught[i] = i >= first && (i - first) % step == 0;
}

Result<ImageSet> loadImageSet(const Path& path, const std::string& topic) {
  return guarded([&] {
    if (isBag(path)) return setInBag(path, topic);
    ImageSet set{tableOfSet(path)};
    LineReader lines(set.path);
    TableReader table(lines, isSetHeading);
    SetColumns columns(table);
    while (table.next()) {
      if (set.size() == kMostSetRows) lines.fail("a set of images is limited to a million rows");
      columns.readRow(set);
    }
    if (set.files.empty()) throw Error("{}: lists no images with a position", set.path.string());
    noteFramesWithoutPose(columns.framesWithoutPose(), set);
    return set;
  });
}

Result<void> saveImageSet(const ImageSet& set) {
  const bool has_situations =
      std::ranges::all_of(set.places, [](const Viewpoint& place) { return place.situation.has_value(); });
  const bool has_frames = std::ranges::any_of(set.files, [](const ImageFile& file) { return file.frame.has_value(); });
  std::vector<std::string> columns{"file", "x_m", "y_m", "heading_deg", "taught"};
  if (has_frames) columns.emplace_back("frame");
  if (has_situations) columns.emplace_back("situation");
  if (set.is_simulated) columns.emplace_back("source");
  const auto row = [&](size_t i) {
    const Viewpoint& place = set.places[i];
    Table::Row cells{set.files[i].path.lexically_proximate(set.path.parent_path()).string(), place.position.x_m,
                     place.position.y_m, rounded(degrees(place.heading_rad.value_or(std::nan(""))), 9),
                     set.taught[i] ? 1 : 0};
    if (has_frames) cells.emplace_back(set.files[i].frame.value_or(0));
    if (has_situations) cells.emplace_back(*place.situation);
    if (set.is_simulated) cells.emplace_back("simulated");
    return cells;
  };
  return writeFile(set.path, toCsv({columns, set.size(), row}));
}

bool isImageSet(const Path& path) {
  return guarded([&] {
           LineReader lines(tableOfSet(path));
           const TableReader table(lines, isSetHeading);
           const auto file = table.find(kFileStems);
           return file && !table.holdsNumbers(*file) && PoseColumns(table).hasPosition();
         })
      .value_or(false);
}

}  // namespace cairn::omni
