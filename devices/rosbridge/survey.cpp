#include "devices/rosbridge/survey.h"

#include <QCborArray>

namespace cairn::devices::rosbridge {
namespace {

constexpr double kSurveyS = 4;
constexpr const char* kListId = "topics";

}  // namespace

Survey::Survey(DriverHost& host) : host_(host), started_s_(host.nowS()) { ask(kTopicsService, kListId, {}); }

void Survey::ask(std::string_view service, const std::string& id, const std::string& topic) {
  open_.insert(id);
  host_.send(serviceCall(service, id, topic));
}

void Survey::take(const QCborMap& response) {
  const std::string id = response.value("id").toString().toStdString();
  if (open_.erase(id) == 0) return;
  if (id != kListId) {
    const QCborValue values = response.value("values");
    for (const QCborValue& nodes : {values["publishers"], values["subscribers"]}) {
      if (nodes.isArray() && nodes.toArray().isEmpty()) list_.idle.insert(id);
    }
    return;
  }
  list_.listed = decodeTopics(response);
  for (const ros::Topic& topic : list_.listed.value_or(std::vector<ros::Topic>())) {
    if (isDriveTopic(topic)) ask(kSubscribersService, topic.name, topic.name);
    if (topic.holdsRanges() || topic.kind() == ros::Kind::kOdometry) ask(kPublishersService, topic.name, topic.name);
  }
}

bool Survey::isOver() const { return open_.empty() || host_.nowS() - started_s_ > kSurveyS; }

}  // namespace cairn::devices::rosbridge
