#include "core/formats/bag/bag.h"

#include <QTemporaryFile>
#include <algorithm>
#include <array>

#include "core/common/text.h"
#include "core/formats/bag/bag_files.h"
#include "core/formats/bag/bytes.h"
#include "core/formats/bag/window.h"
#include "core/formats/text/qt_text.h"
#include "core/formats/text/unpacking_file.h"

namespace cairn::bag {
namespace {

constexpr size_t kMostBagBytes = size_t{4096} << 30;
constexpr size_t kMostRepackedBytes = size_t{64} << 30;
constexpr size_t kMostSortedBytes = size_t{4} << 30;
// Enough for the header of a picture.
constexpr size_t kPictureHeadBytes = 512;
// Recorders write from several threads, so neighbours may be swapped.
constexpr double kHarmlessDisorderS = 0.25;

class OutOfOrder : public std::exception {};

struct Start {
  std::unique_ptr<Container> (*open)(const Path&) = nullptr;
  bool packed = false;
};

Start startOf(const Path& path) {
  UnpackingFile file(path, kMostBagBytes);
  std::array<char, 16> room{};
  const std::string_view start(room.data(), file.read(room));
  const bool is_ros1 =
      std::ranges::any_of(kRos1Magics, [&](std::string_view magic) { return start.starts_with(magic); });
  return {is_ros1                           ? openRos1
          : start.starts_with(kMcapMagic)   ? openMcap
          : start.starts_with(kSqliteMagic) ? openSqlite
                                            : nullptr,
          file.isPacked()};
}

// SQLite, and fetching pictures, need to move about in the file.
std::unique_ptr<QTemporaryFile> unpackedCopy(const Path& path, const Progress& progress) {
  UnpackingFile packed(path, kMostRepackedBytes);
  auto copy = std::make_unique<QTemporaryFile>();
  std::vector<char> room(size_t{1} << 20);
  bool written = copy->open();
  for (qint64 count = 1; written && count > 0;) {
    count = static_cast<qint64>(packed.read(room));
    written = copy->write(room.data(), count) == count;
    progress.report(static_cast<double>(copy->pos()) / packed.expectedBytes());
  }
  if (!written || !copy->flush()) {
    throw Error("cannot be unpacked into the temporary folder (TMPDIR): {}", copy->errorString().toStdString());
  }
  return copy;
}

bool hasUsableIndex(Container& container) {
  try {
    return container.readIndex();
  } catch (const Damage&) {
    return false;
  }
}

}  // namespace

Error naming(const Path& path, const Error& error) {
  if (std::string_view(error.what()).starts_with(path.string() + ':')) return error;
  return Error("{}: {}", path.string(), error.what());
}

Bag::File Bag::open(const Path& path, const Progress& progress) {
  const Start start = startOf(path);
  if (start.open == nullptr) throw Error("{} is not a ROS bag", path.filename().string());
  File file{path.filename().string()};
  if (start.packed) file.unpacked = unpackedCopy(path, progress);
  file.container = start.open(start.packed ? toPath(file.unpacked->fileName()) : path);
  return file;
}

Bag::Bag(const Path& path, const Progress& progress) {
  const std::vector<Path> paths = filesOfBag(path, notes_);
  bool indexed = true;
  for (size_t i = 0; i < paths.size(); ++i) {
    auto file = guarded([&] { return open(paths[i], progress.step(i, paths.size())); });
    // The recorder may have been stopped just as it began a new file.
    if (!file && i > 0 && i + 1 == paths.size()) {
      notes_.push_back(fmt::format("{} is left out: {}", paths[i].filename().string(), file.error().what()));
      break;
    }
    files_.push_back(orThrow(std::move(file)));
    indexed = hasUsableIndex(*files_.back().container) && indexed;
  }
  if (!indexed) scan({}, {}, progress);
}

Bag::~Bag() = default;

std::vector<ros::Topic> Bag::topics() const {
  std::vector<ros::Topic> topics;
  for (const File& file : files_) {
    for (const auto& [id, channel] : file.container->channels()) {
      if (channel.has_messages) topics.push_back(channel.topic);
    }
  }
  std::ranges::sort(topics, {}, [](const ros::Topic& topic) { return std::tie(topic.name, topic.type); });
  topics.erase(std::unique(topics.begin(), topics.end()), topics.end());
  return topics;
}

void Bag::scan(const std::vector<ros::Topic>& topics, const Visit& visit, const Progress& progress) {
  const Wish wish = [topics](const ros::Topic& topic) -> size_t {
    if (std::ranges::count(topics, topic) == 0) return 0;
    return topic.holdsPictures() ? kPictureHeadBytes : kWholeMessage;
  };
  for (size_t i = 0; i < files_.size(); ++i) {
    const Visit placed = [&](Entry entry) {
      entry.place.file = i;
      visit(entry);
    };
    files_[i].container->scan(wish, placed, progress.step(i, files_.size()));
  }
}

void Bag::read(const std::function<void()>& work, const Progress& progress) {
  // A second try has all topics, and a third has them in order.
  for (int tries = 1;; ++tries) {
    const std::vector<ros::Topic> believed = topics();
    const bool believed_disorder = out_of_order_;
    played_.clear();
    Result<void> outcome;
    std::vector<std::string> damage;
    try {
      outcome = guarded(work);
      damage = notes();
      // The failure may come of what the bag was believed to be. One in choosing among topics need not wait for that.
      const bool had_choice = played_.empty() && std::ranges::any_of(believed, [](const ros::Topic& topic) {
                                return topic.holdsRanges() || topic.holdsPictures();
                              });
      if (!outcome && !out_of_order_ && !had_choice)
        play(
            std::vector(played_), [](const Entry&) {}, progress);
    } catch (const OutOfOrder&) {
      out_of_order_ = true;
    }
    const bool surprised = out_of_order_ != believed_disorder || (tries < 3 && topics() != believed);
    if (surprised) continue;
    if (outcome || damage.empty()) return orThrow(outcome);
    throw Error("{}. Note that {}", outcome.error().what(), joined(damage, "; "));
  }
}

void Bag::play(const std::vector<ros::Topic>& topics, const Visit& visit, const Progress& progress) {
  played_ = topics;
  failures_.clear();
  if (!out_of_order_) {
    double latest_s = 0;
    const Visit in_order = [&](const Entry& entry) {
      // A latched transform may be written again, with its first time, at the start of each file.
      const bool latched =
          entry.channel->kind == ros::Kind::kTransforms && entry.channel->topic.name.ends_with("static");
      if (entry.arrival_s < latest_s - kHarmlessDisorderS && !latched) throw OutOfOrder();
      latest_s = std::max(latest_s, entry.arrival_s);
      deliver(entry, visit);
    };
    return scan(topics, in_order, progress);
  }
  struct Kept {
    Channel channel;
    Entry entry;
    std::string bytes;
  };
  std::vector<std::unique_ptr<Kept>> kept;
  size_t kept_bytes = 0;
  const Visit keep = [&](const Entry& entry) {
    kept.push_back(std::make_unique<Kept>(
        Kept{*entry.channel, entry, std::string(entry.bytes.substr(0, entry.channel->wanted_bytes))}));
    kept_bytes += sizeof(Kept) + kept.back()->bytes.size();
    if (kept_bytes > kMostSortedBytes) {
      throw Error("the messages are not in the order of time, and more than the limit of {} GB would have to be sorted",
                  kMostSortedBytes >> 30);
    }
  };
  scan(topics, keep, progress.step(0, 2));
  std::ranges::stable_sort(kept, {}, [](const auto& message) { return message->entry.arrival_s; });
  const Progress second_half = progress.step(1, 2);
  for (size_t i = 0; i < kept.size(); ++i) {
    if (i % 1024 == 0) second_half.report(static_cast<double>(i) / static_cast<double>(kept.size()));
    const std::unique_ptr<Kept> message = std::move(kept[i]);
    deliver({&message->channel, message->entry.arrival_s, message->bytes, message->entry.place}, visit);
  }
}

void Bag::deliver(const Entry& entry, const Visit& visit) {
  try {
    if (entry.place.encoding != Encoding::kCdr || !isZstd(entry.bytes)) return visit(entry);
    const bool whole = entry.bytes.size() == entry.place.bytes;
    const std::string fetched = whole ? std::string() : fetch(entry.place);
    visit({entry.channel, entry.arrival_s, whole ? unpackPiece(entry.bytes, buffer_).bytes : fetched, entry.place});
  } catch (const Damage& damage) {
    Failures& failures = failures_[entry.channel->topic.name];
    if (failures.count++ == 0) failures.first = fmt::format("at {:.3f} s: {}", entry.arrival_s, damage.what());
  }
}

std::string Bag::fetch(const Location& place) {
  std::string bytes = files_.at(place.file).container->fetch(place);
  // ROS 2 can pack each message by itself.
  return place.encoding == Encoding::kCdr && isZstd(bytes) ? std::string(unpackPiece(bytes, buffer_).bytes) : bytes;
}

std::vector<std::string> Bag::notes() const {
  std::vector<std::string> notes = notes_;
  for (const File& file : files_) {
    for (const std::string& note : file.container->notes()) {
      notes.push_back(files_.size() > 1 ? file.name + ": " + note : note);
    }
  }
  for (const auto& [topic, failures] : failures_) {
    notes.push_back(fmt::format("{} messages of {} cannot be decoded and are left out; the first, {}", failures.count,
                                topic, failures.first));
  }
  return notes;
}

}  // namespace cairn::bag

namespace cairn {

bool isBag(const Path& path) {
  const Path meant = bag::bagMeantBy(path);
  std::error_code missing;
  if (std::filesystem::is_directory(meant, missing)) return !bag::dataFilesIn(meant).empty();
  // Looking into a pipe would use up its start.
  if (!std::filesystem::is_regular_file(meant, missing)) return false;
  return guarded([&] { return bag::startOf(meant).open != nullptr; }).value_or(false);
}

Result<std::vector<ros::Topic>> bagTopics(const Path& path, const Progress& progress) {
  return guarded([&] { return bag::Bag(path, progress).topics(); }).map_error([&](const Error& error) {
    return bag::naming(path, error);
  });
}

}  // namespace cairn
