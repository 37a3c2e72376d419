#pragma once

#include <array>
#include <functional>
#include <limits>
#include <map>
#include <memory>

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/formats/ros/topics.h"

namespace cairn::bag {

enum class Encoding { kRos1, kCdr };

inline constexpr size_t kWholeMessage = std::numeric_limits<size_t>::max();

struct Channel {
  ros::Topic topic;
  Encoding encoding = Encoding::kRos1;
  ros::Kind kind = ros::Kind::kOther;
  /// By the index, or because a scan met one. Recorders also declare topics on which nothing ever comes.
  bool has_messages = false;
  /// How much of each message the present scan wants.
  size_t wanted_bytes = 0;
};

/// Where a message lies, for fetching it later.
struct Location {
  size_t file = 0;
  /// The packed chunk around it, if there is one.
  uint64_t chunk_at = 0;
  uint64_t chunk_bytes = 0;
  /// Within that chunk or else the file; in a database, the row.
  uint64_t at = 0;
  uint64_t bytes = 0;
  Encoding encoding = Encoding::kRos1;
};

/// A message that is still encoded. Valid while it is being visited.
struct Entry {
  const Channel* channel = nullptr;
  double arrival_s = 0;
  std::string_view bytes;
  Location place;
};

/// How many bytes of each message on a topic are wanted; none passes over them unread.
using Wish = std::function<size_t(const ros::Topic&)>;
using Visit = std::function<void(const Entry&)>;

/// One file of a bag. Its errors do not name the file.
class Container {
 public:
  Container() = default;
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  virtual ~Container() = default;

  /// Learns the channels from the index. False if there is none to go by, so that only a scan will tell.
  virtual bool readIndex() = 0;
  /// Visits messages in the order of the file, whatever the index says. Damage is passed over or ends the scan.
  void scan(const Wish& wish, const Visit& visit, const Progress& progress);
  virtual std::string fetch(const Location& place) = 0;

  [[nodiscard]] const std::map<int64_t, Channel>& channels() const { return channels_; }
  /// What the last scan had to leave out.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 protected:
  virtual void walk(const Visit& visit, const Progress& progress) = 0;
  /// `encoding` is named as MCAP and rosbag2 name it.
  void declare(int64_t id, std::string_view name, std::string_view type, std::string_view encoding);

  std::map<int64_t, Channel> channels_;
  std::vector<std::string> notes_;

 private:
  Wish wish_;
};

inline constexpr std::array<std::string_view, 3> kRos1Magics = {"#ROSBAG V", "#ROSRECORD V", "#ROSLOG V"};
inline constexpr std::string_view kMcapMagic = "\x89MCAP0\r\n";
inline constexpr std::string_view kSqliteMagic = "SQLite format 3";

std::unique_ptr<Container> openRos1(const Path& path);
std::unique_ptr<Container> openMcap(const Path& path);
std::unique_ptr<Container> openSqlite(const Path& path);

/// From nanoseconds, as exactly as a stamp of seconds and nanoseconds would give it.
inline double secondsOf(int64_t time_ns) {
  constexpr int64_t kBillion = 1'000'000'000;
  const int64_t whole_s = time_ns / kBillion;
  return static_cast<double>(whole_s) + static_cast<double>(time_ns % kBillion) / 1e9;
}

}  // namespace cairn::bag
