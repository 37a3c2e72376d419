#pragma once

#include "devices/robot/driver.h"
#include "devices/rosbridge/rosbridge_codec.h"
#include "devices/rosbridge/topic_choice.h"

namespace cairn::devices::rosbridge {

/// Asks rosapi which topics there are, and which of them anybody publishes or hears.
class Survey {
 public:
  /// Sends the first question. The host must outlive this.
  explicit Survey(DriverHost& host);

  /// Takes any service's response.
  void take(const QCborMap& response);
  /// Also once rosapi has had its time.
  [[nodiscard]] bool isOver() const;
  [[nodiscard]] const TopicList& list() const { return list_; }

 private:
  void ask(std::string_view service, const std::string& id, const std::string& topic);

  DriverHost& host_;
  double started_s_;
  /// The ids of the questions that are open. One about a topic has its name as id.
  std::set<std::string> open_;
  TopicList list_;
};

}  // namespace cairn::devices::rosbridge
