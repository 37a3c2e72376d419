#pragma once

#include "core/formats/bag/container.h"

class QTemporaryFile;

namespace cairn {

/// Whether this is a ROS 1 or ROS 2 bag: a file, told by its content, a ROS 2 folder, or the metadata.yaml in one.
bool isBag(const Path& path);

/// The topics on which a bag holds messages.
[[nodiscard]] Result<std::vector<ros::Topic>> bagTopics(const Path& path, const Progress& progress = {});

}  // namespace cairn

namespace cairn::bag {

/// The error, beginning with the bag's name.
Error naming(const Path& path, const Error& error);

/// All files of one recording. Throws Error, which does not name the bag.
class Bag {
 public:
  Bag(const Path& path, const Progress& progress);
  ~Bag();

  /// Those with messages, by name.
  [[nodiscard]] std::vector<ros::Topic> topics() const;

  /// Runs `work`, which begins anew, until it has seen the bag as it really is. That is once, unless the index
  /// left topics out or the messages are not stored in the order of their arrival.
  void read(const std::function<void()>& work, const Progress& progress);
  /// For `work`: visits the messages of these topics in the order of their arrival. Of a picture, only the start is
  /// read. A message for which `visit` throws Damage is left out and noted.
  void play(const std::vector<ros::Topic>& topics, const Visit& visit, const Progress& progress);

  std::string fetch(const Location& place);
  /// What was odd about the bag, and what play() had to leave out.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct File {
    std::string name;
    std::unique_ptr<QTemporaryFile> unpacked;
    std::unique_ptr<Container> container;
  };
  struct Failures {
    size_t count = 0;
    std::string first;
  };

  static File open(const Path& path, const Progress& progress);
  void scan(const std::vector<ros::Topic>& topics, const Visit& visit, const Progress& progress);
  void deliver(const Entry& entry, const Visit& visit);

  std::vector<File> files_;
  std::vector<std::string> notes_;
  std::map<std::string, Failures> failures_;
  std::string buffer_;
  std::vector<ros::Topic> played_;
  bool out_of_order_ = false;
};

}  // namespace cairn::bag
