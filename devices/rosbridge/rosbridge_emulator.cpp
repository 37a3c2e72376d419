#include "devices/rosbridge/rosbridge.h"

#include <QCborArray>
#include <map>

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

QCborMap placeOf(const Pose& pose) { return {{"x", pose.position.x_m}, {"y", pose.position.y_m}, {"z", 0}}; }

QCborMap turnOf(const Pose& pose) {
  const ros::Quaternion turn = ros::Transform::of(pose).rotation;
  return {{"x", turn.x}, {"y", turn.y}, {"z", turn.z}, {"w", turn.w}};
}

QCborValue packed(const std::vector<float>& numbers) {
  constexpr QCborTag kLittleEndianFloats{85};
  return QCborValue(kLittleEndianFloats, QByteArray(reinterpret_cast<const char*>(numbers.data()),
                                                    static_cast<qsizetype>(numbers.size() * sizeof(float))));
}

QCborValue listOf(const std::vector<float>& numbers) {
  QCborArray list;
  for (const double number : numbers) list.append(number);
  return list;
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
    const QCborValue request = parse(bytes);
    const QString op = request["op"].toString();
    const QString topic = request["topic"].toString();
    const bool wants_cbor = request["compression"].toString() == "cbor";
    const QString type = request["type"].toString();
    const bool fits = types_.contains(topic) && (type.isEmpty() || type == types_[topic] || type == listedType(topic));
    ClientState& state = clients_[client];
    if (op == "call_service") answer(client, request);
    if (op == "subscribe" && fits) state.subscribed[topic] = wants_cbor;
    if (op == "subscribe" && fits && topic == "/tf_static") publish(topic, mountings());
    if (op == "unsubscribe") state.subscribed.erase(topic);
    if (op == "advertise" && topic == "/cmd_vel") state.drives = fits;
    if (op == "publish" && topic == "/cmd_vel" && state.drives) {
      const QCborValue twist = options_.twist_stamped ? request["msg"]["twist"] : request["msg"];
      // A controller drops a command that is stamped zero as too old.
      if (!twist["linear"].isMap() || (options_.twist_stamped && !request["msg"]["header"].isMap())) return;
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
    /// Whether each is wanted as CBOR.
    std::map<QString, bool> subscribed;
    bool drives = false;
  };

  QString listedType(const QString& topic) {
    return QString(types_[topic]).replace("/", options_.ros2 ? "/msg/" : "/");
  }

  [[nodiscard]] QCborMap valuesOf(const std::string& service, const QString& topic) {
    const QCborArray robot{"/robot"};
    if (service == kTimeService) return {{"time", stamp()}};
    if (service == kPublishersService) return {{"publishers", topic != "/cmd_vel" ? robot : QCborArray()}};
    if (service == kSubscribersService) return {{"subscribers", topic == "/cmd_vel" ? robot : QCborArray()}};
    if (service != kTopicsService) return {};
    QCborArray names;
    QCborArray types;
    for (const auto& [name, type] : types_) {
      names.append(name);
      types.append(listedType(name));
    }
    return {{"topics", names}, {"types", types}};
  }

  void answer(Client client, const QCborValue& request) {
    const QString service = request["service"].toString();
    const QCborMap values = valuesOf(service.toStdString(), request["args"]["topic"].toString());
    const bool known = options_.rosapi && !values.isEmpty();
    send(client, spell({{"op", "service_response"},
                        {"service", service},
                        {"values", known ? QCborValue(values) : QCborValue("Service " + service + " does not exist")},
                        {"result", known},
                        {"id", request["id"]}}));
  }

  [[nodiscard]] QCborMap stamp() const {
    const double whole_s = std::floor(time_s_);
    return {{options_.ros2 ? "sec" : "secs", static_cast<qint64>(kEpochS + whole_s)},
            {options_.ros2 ? "nanosec" : "nsecs", static_cast<qint64>((time_s_ - whole_s) * 1e9)}};
  }

  [[nodiscard]] QCborMap header(const QString& frame) const { return {{"stamp", stamp()}, {"frame_id", frame}}; }

  void publish(const QString& topic, QCborMap message, const std::vector<float>& ranges_m = {}) {
    for (const auto& [client, state] : clients_) {
      const auto found = state.subscribed.find(topic);
      if (found == state.subscribed.end()) continue;
      const bool as_cbor = found->second;
      if (!ranges_m.empty()) message.insert(QString("ranges"), as_cbor ? packed(ranges_m) : listOf(ranges_m));
      const QCborMap object{{"op", "publish"}, {"topic", topic}, {"msg", message}};
      send(client, as_cbor ? object.toCborValue().toCbor().toStdString() : spell(object));
    }
  }

  [[nodiscard]] QCborMap mountings() const {
    QCborArray links;
    for (const Sensor& sensor : has_laser_ ? std::vector<Sensor>{{"laser", kLaserMount}} : chassis_.rig().sensors) {
      const QCborMap transform{{"translation", placeOf(sensor.mount)}, {"rotation", turnOf(sensor.mount)}};
      links.append(
          QCborMap{{"header", header("base_link")}, {"child_frame_id", toQt(sensor.name)}, {"transform", transform}});
    }
    return {{"transforms", links}};
  }

  void publishOdometry() {
    const Telemetry own = chassis_.state().telemetry;
    const QCborMap pose{{"position", placeOf(own.odometry)}, {"orientation", turnOf(own.odometry)}};
    const QCborMap twist{{"linear", QCborMap{{"x", own.velocity.forward_m_per_s}, {"y", 0}, {"z", 0}}},
                         {"angular", QCborMap{{"x", 0}, {"y", 0}, {"z", own.velocity.turn_rad_per_s}}}};
    publish("/odom", {{"header", header("odom")},
                      {"child_frame_id", "base_link"},
                      {"pose", QCborMap{{"pose", pose}}},
                      {"twist", QCborMap{{"twist", twist}}}});
  }

  void publishRanges() {
    const Rig& rig = chassis_.rig();
    const std::vector<float> ranges_m = chassis_.sense();
    if (has_laser_) {
      return publish("/scan",
                     {{"header", header("laser")},
                      {"angle_min", -kPi},
                      {"angle_increment", 2 * kPi / kLaserBeams},
                      {"range_min", 0.15},
                      {"range_max", kLaserReachM}},
                     ranges_m);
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
