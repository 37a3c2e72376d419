#include "core/formats/bag/container.h"

#include "core/common/text.h"

namespace cairn::bag {
namespace {

constexpr size_t kMostChannels = 20'000;
constexpr size_t kLongestNameBytes = 1000;

}  // namespace

void Container::scan(const Wish& wish, const Visit& visit, const Progress& progress) {
  wish_ = wish;
  for (auto& [id, channel] : channels_) channel.wanted_bytes = wish(channel.topic);
  notes_.clear();
  walk(visit, progress);
}

void Container::declare(int64_t id, std::string_view name, std::string_view type, std::string_view encoding) {
  if (channels_.size() > kMostChannels || std::max(name.size(), type.size()) > kLongestNameBytes) {
    throw Error("more than the limit of {} connections, or of {} bytes in a topic's name", kMostChannels,
                kLongestNameBytes);
  }
  ros::Topic topic{std::string(name), ros::shortType(type)};
  if (encoding != "ros1" && encoding != "cdr") topic.type += " as " + excerpt(encoding);
  Channel& channel = channels_[id];
  channel.encoding = encoding == "cdr" ? Encoding::kCdr : Encoding::kRos1;
  channel.kind = topic.kind();
  channel.wanted_bytes = wish_ ? wish_(topic) : 0;
  channel.topic = std::move(topic);
}

}  // namespace cairn::bag
