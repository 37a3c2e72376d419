#include "core/formats/plan/plan_file.h"

#include <yaml-cpp/yaml.h>

#include <QFile>
#include <QImageReader>
#include <QPainter>
#include <QRegularExpression>
#include <opencv2/core.hpp>

#include "core/common/text.h"
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"

namespace cairn::plan {
namespace {

constexpr double kAssumedLengthM = 50;
// Projects keep their marks in pixels of this size, so it must never change.
constexpr int kDrawingSidePx = 6000;
constexpr size_t kLargestYamlBytes = 1 << 20;

QImage onWhite(const QImage& image) {
  if (!image.hasAlphaChannel()) {
    const bool grey = image.depth() <= 16 && image.isGrayscale();
    return image.convertToFormat(grey ? QImage::Format_Grayscale8 : QImage::Format_RGB32);
  }
  QImage paper(image.size(), QImage::Format_RGB32);
  paper.fill(Qt::white);
  QPainter(&paper).drawImage(paper.rect(), image);
  return paper;
}

PlanPicture unscaled(const QImage& image, int page_count) {
  return {onWhite(image),
          {image.width(), image.height(), kAssumedLengthM / std::max(image.width(), image.height())},
          false,
          page_count};
}

PlanPicture loadDrawing(const Path& path, int page) {
  orThrow(checkReadable(path));
  QImageReader::setAllocationLimit(1024);
  QFile file;
  orThrow(guarded([&] { openToRead(file, path); }), path.string());
  QImageReader reader(&file, QByteArray::fromStdString(endingOf(path)));
  const int page_count = std::max(reader.size().isValid() ? reader.imageCount() : 0, 1);
  if (page > page_count) throw Error("{}: there is no page {}; the last is {}", path.string(), page, page_count);
  reader.jumpToImage(page - 1);
  reader.setScaledSize(reader.size().scaled(kDrawingSidePx, kDrawingSidePx, Qt::KeepAspectRatio));
  const QImage image = reader.read();
  if (image.isNull())
    throw Error("{}: cannot be drawn: {}", path.string(), lowered(reader.errorString().toStdString()));
  return unscaled(image, page_count);
}

/// The entries of a ROS map's YAML file. Throws Error.
class MapEntries {
 public:
  explicit MapEntries(const Path& path) : path_(path) {
    try {
      const YAML::Node root = YAML::Load(
          toQt(orThrow(readFile(path, kLargestYamlBytes))).replace(QRegularExpression("\r\n?"), "\n").toStdString());
      if (!root.IsMap()) throw Error("{}: not a ROS map: it has no entries such as 'image: map.pgm'", path.string());
      for (const auto& entry : root) entries_.emplace(lowered(entry.first.Scalar()), entry.second);
    } catch (const YAML::Exception& error) {
      throw Error("{}: line {}: {}", path.string(), error.mark.line + 1, error.msg);
    }
  }

  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }
  [[nodiscard]] std::string text(const std::string& key) const { return node(key).Scalar(); }
  [[nodiscard]] double number(const std::string& key, double min, double max) const {
    return numberIn(node(key), key, min, max);
  }

  [[nodiscard]] Pose origin() const {
    const YAML::Node& list = node("origin");
    if (!list.IsSequence() || list.size() != 3) fail("origin", "must be [x, y, yaw]");
    return {{numberIn(list[0], "origin", -1e8, 1e8), numberIn(list[1], "origin", -1e8, 1e8)},
            numberIn(list[2], "origin", -7, 7)};
  }

  [[noreturn]] void fail(const std::string& key, const std::string& cause) const {
    throw Error("{}: line {}: {} {}", path_.string(), node(key).Mark().line + 1, key, cause);
  }

 private:
  [[nodiscard]] const YAML::Node& node(const std::string& key) const {
    if (!has(key)) throw Error("{}: a ROS map needs '{}', which is missing", path_.string(), key);
    return entries_.at(key);
  }

  [[nodiscard]] double numberIn(const YAML::Node& value, const std::string& key, double min, double max) const {
    const auto number = toNumber(trimmed(value.Scalar()));
    if (!number || *number < min || *number > max)
      fail(key, fmt::format("has {}, and needs a number from {} to {}", excerpt(value.Scalar()), min, max));
    return *number;
  }

  Path path_;
  std::map<std::string, YAML::Node> entries_;
};

/// What each grey of the picture means, as the map server reads it.
cv::Mat occupancyOfGreys(const MapEntries& map) {
  const Parameter negate{.name = "negate", .default_value = false};
  const auto negated = negate.accept(map.has("negate") ? map.text("negate") : "0");
  if (!negated) map.fail("negate", "must be 0 or 1");
  const double occupied = map.has("occupied_thresh") ? map.number("occupied_thresh", 0, 1) : 0.65;
  const double free = map.has("free_thresh") ? map.number("free_thresh", 0, occupied) : 0.196;
  const std::string mode = map.has("mode") ? lowered(map.text("mode")) : "trinary";
  if (mode != "trinary" && mode != "scale" && mode != "raw") map.fail("mode", "must be trinary, scale or raw");
  cv::Mat1b table(1, 256);
  for (int grey = 0; grey < 256; ++grey) {
    const double chance = (std::get<bool>(*negated) ? grey : 255 - grey) / 255.0;
    const int between =
        mode == "scale" ? cv::saturate_cast<uint8_t>(+kFree * (occupied - chance) / (occupied - free)) : +kUnknown;
    const int raw = grey > 100 ? +kUnknown : kFree - kFree * grey / 100;
    table(grey) = static_cast<uint8_t>(mode == "raw"       ? raw
                                       : chance > occupied ? +kOccupied
                                       : chance < free     ? +kFree
                                                           : between);
  }
  return table;
}

cv::Mat viewOfGrey(const QImage& image) {
  return {image.height(), image.width(), CV_8U, const_cast<uchar*>(image.constBits()),
          static_cast<size_t>(image.bytesPerLine())};
}

// The map saver writes the path that it was given, which is stale once the two files are copied elsewhere.
Path pictureOfMap(const Path& path, const std::string& image) {
  const Path stated = path.parent_path() / image;
  const Path beside = path.parent_path() / image.substr(image.find_last_of("/\\") + 1);
  return !isPresent(stated) && isPresent(beside) ? beside : stated;
}

PlanPicture loadRosMap(const Path& path) {
  const MapEntries map(path);
  Frame frame{.m_per_px = map.number("resolution", 1e-6, 1000), .origin = map.origin()};
  const cv::Mat occupancy = occupancyOfGreys(map);
  const QImage picture = orThrow(loadImage(pictureOfMap(path, map.text("image"))), path.string());
  QImage image = onWhite(picture).convertToFormat(QImage::Format_Grayscale8);
  image.detach();
  cv::LUT(viewOfGrey(image), occupancy, viewOfGrey(image));
  if (picture.hasAlphaChannel() && map.has("mode") && lowered(map.text("mode")) == "scale") {
    const QImage opacity = picture.convertToFormat(QImage::Format_Alpha8);
    viewOfGrey(image).setTo(+kUnknown, viewOfGrey(opacity) < 255);
  }
  frame.width_px = image.width();
  frame.height_px = image.height();
  return {image, frame, true};
}

bool isYamlName(const Path& path) { return endingOf(path) == "yaml" || endingOf(path) == "yml"; }

}  // namespace

bool isRosMap(const Path& path) {
  if (!isYamlName(path)) return false;
  // By its text, so that a map with a fault is still told about as a map.
  const QString text = toQt(readFile(path, kLargestYamlBytes).value_or(""));
  return text.contains(QRegularExpression(R"((^|[\s{\x{feff}])["']?(image|occupied_thresh)["']?\s*:)",
                                          QRegularExpression::CaseInsensitiveOption));
}

bool isDrawingName(const Path& path) { return endingOf(path) == "svg" || endingOf(path) == "pdf"; }

Result<PlanPicture> loadPlan(const Path& path, int page) {
  return guarded([&] {
    if (isYamlName(path)) return loadRosMap(path);
    return isDrawingName(path) ? loadDrawing(path, page) : unscaled(orThrow(loadImage(path)), 1);
  });
}

Grid gridOf(const QImage& picture, const Frame& frame) {
  const QImage greys = picture.convertToFormat(QImage::Format_Grayscale8);
  cv::Mat1b table(1, 256);
  for (int grey = 0; grey < 256; ++grey) table(grey) = grey < 128 ? kOccupied : grey == kUnknown ? kUnknown : kFree;
  Grid grid{{}, frame};
  cv::LUT(viewOfGrey(greys), table, grid.cells);
  return grid;
}

Result<void> saveRosMap(const Grid& grid, const Path& path) {
  return guarded([&] {
    if (!isYamlName(path)) throw Error("{}: the name of a ROS map must end in .yaml", path.string());
    const Path picture = Path(path).replace_extension("png");
    const auto& [corner, yaw_rad] = grid.frame.origin;
    orThrow(savePicture(grid.cells, picture));
    orThrow(writeFile(
        path,
        fmt::format(
            "image: {}\nresolution: {}\norigin: [{}, {}, {}]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n",
            YAML::Dump(YAML::Node(picture.filename().string())), grid.frame.m_per_px, rounded(corner.x_m, 9),
            rounded(corner.y_m, 9), yaw_rad)));
  });
}

Table describe(const PlanPicture& plan) {
  const Frame& frame = plan.frame;
  const auto if_scaled = [&](double value) { return plan.has_scale ? Cell(rounded(value, 9)) : Cell(); };
  std::vector<Table::Row> rows = {{"width_px", frame.width_px},
                                  {"height_px", frame.height_px},
                                  {"m_per_px", if_scaled(frame.m_per_px)},
                                  {"width_m", if_scaled(frame.width_px * frame.m_per_px)},
                                  {"height_m", if_scaled(frame.height_px * frame.m_per_px)},
                                  {"origin_x_m", frame.origin.position.x_m},
                                  {"origin_y_m", frame.origin.position.y_m},
                                  {"origin_yaw_deg", rounded(degrees(frame.origin.heading_rad), 6)},
                                  {"pages", plan.page_count}};
  if (plan.has_scale) {
    const cv::Mat cells = viewOfGrey(plan.image);
    for (const auto& [name, grey] : {std::pair("occupied_m2", kOccupied), std::pair("free_m2", kFree)}) {
      rows.push_back({name, rounded(cv::countNonZero(cells == +grey) * frame.m_per_px * frame.m_per_px, 2)});
    }
  }
  return Table::of({"property", "value"}, std::move(rows));
}

}  // namespace cairn::plan
