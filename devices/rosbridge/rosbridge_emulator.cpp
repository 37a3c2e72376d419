#include "devices/rosbridge/rosbridge.h"

#include <QJsonArray>
#include <map>
#include <set>

#include "core/formats/ros/sensing.h"
#include "core/formats/text/qt_text.h"
#include "devices/robot/driver.h"
#include "devices/rosbridge/rosbridge_codec.h"

namespace cairn::devices::rosbridge {
namespace {

constexpr Pose kLaserMount{{-0.04, 0}, kPi / 2};
constexpr int kLaserBeams = 360;
constexpr float kLaserReachM = 12;
constexpr double kOdometryPeriodS = 0.05;
// That of the usual base drivers.
constexpr double kCommandTimeoutS = 0.5;
constexpr double kEpochS = 1.7e9;

QJsonObject placeOf(const Pose& pose) { return {{"x", pose.position.x_m}, {"y", pose.position.y_m}, {"z", 0}}; }

QJsonObject turnOf(const Pose& pose) {
  const ros::Quaternion turn = ros::Transform::of(pose).rotation;
  return {{"x", turn.x}, {"y", turn.y}, {"z", turn.z}, {"w", turn.w}};
}

// Like the real server, it reports no errors and does not stop the robot when a client leaves.
class RosbridgeEmulator final : public Emulator {
 public:
  RosbridgeEmulator(TwinOptions options, Chassis& chassis) : options_(std::move(options)), chassis_(chassis) {
    types_ = {{"/cmd_vel", options_.twist_stamped ? "geometry_msgs/TwistStamped" : "geometry_msgs/Twist"},
              {"/odom", "nav_msgs/Odometry"},
              {"/tf_static", "tf2_msgs/TFMessage"},
              {'/' + toQt(kSimulatorName), "std_msgs/Empty"}};
    if (has_laser_) {
      types_["/scan"] = "sensor_msgs/LaserScan";
    } else {
      for (const Sensor& sensor : chassis_.rig().sensors) types_['/' + toQt(sensor.name)] = "sensor_msgs/Range";
    }
  }

  void dismiss(Client client) override { clients_.erase(client); }

  void receive(Client client, std::string_view bytes) override {
    const QJsonObject request = parse(bytes);
    const QString op = request["op"].toString();
    const QString topic = request["topic"].toString();
    const QString type = request["type"].toString();
    const bool fits = types_.contains(topic) && (type.isEmpty() || type == types_[topic] || type == listedType(topic));
    ClientState& state = clients_[client];
    if (op == "call_service") listTopics(client, request);
    if (op == "subscribe" && fits) state.subscribed.insert(topic);
    if (op == "subscribe" && fits && topic == "/tf_static") publish(topic, mountings());
    if (op == "unsubscribe") state.subscribed.erase(topic);
    if (op == "advertise" && topic == "/cmd_vel") state.drives = fits;
    if (op == "publish" && topic == "/cmd_vel" && state.drives) {
      const QJsonValue twist = options_.twist_stamped ? request["msg"]["twist"] : request["msg"];
      if (!twist["linear"].isObject()) return;
      chassis_.command({twist["linear"]["x"].toDouble(), twist["angular"]["z"].toDouble()});
      commanded_s_ = time_s_;
    }
  }

  void advanceTo(double time_s) override {
    time_s_ = time_s;
    chassis_.advanceTo(time_s);
    if (time_s - commanded_s_ > kCommandTimeoutS) chassis_.command({});
    if (time_s < next_s_ || clients_.empty()) return;
    next_s_ = std::max(next_s_, time_s - kOdometryPeriodS / 2) + kOdometryPeriodS;
    publishOdometry();
    if (++rounds_ % 2 == 0) publishRanges();
  }

 private:
  struct ClientState {
    std::set<QString> subscribed;
    bool drives = false;
  };

  QString listedType(const QString& topic) {
    return QString(types_[topic]).replace("/", options_.ros2 ? "/msg/" : "/");
  }

  void listTopics(Client client, const QJsonObject& request) {
    QJsonArray names;
    QJsonArray types;
    for (const auto& [name, type] : types_) {
      names.append(name);
      types.append(listedType(name));
    }
    const QString service = request["service"].toString();
    const bool known = options_.rosapi && service == toQt(kTopicsService);
    const QJsonValue values = known ? QJsonValue(QJsonObject{{"topics", names}, {"types", types}})
                                    : QJsonValue("Service " + service + " does not exist");
    send(client, spell({{"op", "service_response"},
                        {"service", service},
                        {"values", values},
                        {"result", known},
                        {"id", request["id"]}}));
  }

  [[nodiscard]] QJsonObject header(const QString& frame) const {
    const double whole_s = std::floor(time_s_);
    const QJsonObject stamp{{options_.ros2 ? "sec" : "secs", kEpochS + whole_s},
                            {options_.ros2 ? "nanosec" : "nsecs", std::floor((time_s_ - whole_s) * 1e9)}};
    return {{"stamp", stamp}, {"frame_id", frame}};
  }

  void publish(const QString& topic, const QJsonObject& message) {
    for (const auto& [client, state] : clients_) {
      if (state.subscribed.contains(topic))
        send(client, spell({{"op", "publish"}, {"topic", topic}, {"msg", message}}));
    }
  }

  [[nodiscard]] QJsonObject mountings() const {
    QJsonArray links;
    for (const Sensor& sensor : has_laser_ ? std::vector<Sensor>{{"laser", kLaserMount}} : chassis_.rig().sensors) {
      const QJsonObject transform{{"translation", placeOf(sensor.mount)}, {"rotation", turnOf(sensor.mount)}};
      links.append(QJsonObject{
          {"header", header("base_link")}, {"child_frame_id", toQt(sensor.name)}, {"transform", transform}});
    }
    return {{"transforms", links}};
  }

  void publishOdometry() {
    const Telemetry own = chassis_.state().telemetry;
    const QJsonObject pose{{"position", placeOf(own.odometry)}, {"orientation", turnOf(own.odometry)}};
    const QJsonObject twist{{"linear", QJsonObject{{"x", own.velocity.forward_m_per_s}, {"y", 0}, {"z", 0}}},
                            {"angular", QJsonObject{{"x", 0}, {"y", 0}, {"z", own.velocity.turn_rad_per_s}}}};
    publish("/odom", {{"header", header("odom")},
                      {"child_frame_id", "base_link"},
                      {"pose", QJsonObject{{"pose", pose}}},
                      {"twist", QJsonObject{{"twist", twist}}}});
  }

  void publishRanges() {
    const Rig& rig = chassis_.rig();
    const std::vector<float> ranges_m = chassis_.sense();
    if (has_laser_) {
      QJsonArray ranges;
      for (const float range_m : ranges_m) ranges.append(std::isfinite(range_m) ? QJsonValue(range_m) : QJsonValue());
      return publish("/scan", {{"header", header("laser")},
                               {"angle_min", -kPi},
                               {"angle_increment", 2 * kPi / kLaserBeams},
                               {"range_min", 0.15},
                               {"range_max", kLaserReachM},
                               {"ranges", ranges}});
    }
    for (size_t i = 0; i < ranges_m.size(); ++i) {
      const QString name = toQt(rig.sensors[i].name);
      publish('/' + name, {{"header", header(name)},
                           {"radiation_type", 0},
                           {"field_of_view", rig.beam_rad},
                           {"min_range", 0.05},
                           {"max_range", rig.reach_m},
                           {"range", std::min<double>(ranges_m[i], rig.reach_m)}});
    }
  }

  TwinOptions options_;
  Chassis& chassis_;
  bool has_laser_ = chassis_.rig().isLaser();
  std::map<QString, QString> types_;
  std::map<Client, ClientState> clients_;
  double time_s_ = 0;
  double commanded_s_ = kNever;
  double next_s_ = kNever;
  uint64_t rounds_ = 0;
};

}  // namespace

Rig emulatedLaser(const TwinOptions& /*options*/) {
  const ros::LaserScan scan{.first_rad = static_cast<float>(-kPi),
                            .step_rad = static_cast<float>(2 * kPi / kLaserBeams),
                            .max_m = kLaserReachM,
                            .ranges_m = std::vector<float>(kLaserBeams)};
  return ros::laserRig(scan, ros::Transform::of(kLaserMount));
}

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis) {
  return std::make_unique<RosbridgeEmulator>(options, chassis);
}

}  // namespace cairn::devices::rosbridge
