#include "core/common/text.h"
#include "core/formats/log/log_options.h"
#include "devices/link/bytes.h"
#include "devices/link/unanswered.h"
#include "devices/text/board_odometry.h"
#include "devices/text/text_robot.h"

namespace cairn::devices::text {
namespace {

constexpr double kBetweenCommandsS = 0.045;
constexpr double kBetweenRequestsS = 0.5;
// Opening the port resets many boards, which then print boot text for up to 3 s.
constexpr double kAwaitRecordS = 5;
// Three sonars that take turns at 50 ms each.
constexpr double kSensorDelayS = 0.15;

class TextDriver final : public Driver {
 public:
  TextDriver(const RobotSettings& settings, DriverHost& host)
      : settings_(settings), host_(host), odometry_(settings.distance_scale, settings.turn_scale) {}

  void start() override {
    options_ = orThrow(
        LogOptions{.layout = settings_.layout, .columns = settings_.columns, .mapping = settings_.mapping}.resolved());
    // It may be obeying still, if only the link was lost.
    if (has_obeyed_) host_.send(driveCommand({}, 0));
    lines_.clear();
    unanswered_.clear();
    columns_.reset();
    numbers_.clear();
    is_running_ = false;
    started_s_ = host_.nowS();
    is_cut_ = true;
    if (!options_.columns.empty()) useHeadings(parseHeadings(options_.columns));
  }

  void receive(std::string_view bytes) override {
    lines_.add(bytes);
    while (const auto line = lines_.next()) take(*line, std::exchange(is_cut_, false));
  }

  void tick() override {
    const double now_s = host_.nowS();
    if (!is_running_ && !numbers_.empty() && now_s - started_s_ > kAwaitRecordS) {
      if (columns_) throw Error("the board prints {}, which does not fit its columns", excerpt(numbers_));
      throw Error(
          "the board prints {} with no header; say what each value is, with Columns… in the window or --columns",
          excerpt(numbers_));
    }
    if (!host_.isLinkClear()) return;
    if (!is_running_ && options_.columns.empty() && now_s - sent_s_ > kBetweenRequestsS) {
      sent_s_ = now_s;
      host_.send(kHeaderRequest);
    } else if (isObedient() && now_s - sent_s_ > kBetweenCommandsS) {
      command(host_.allowedVelocity());
    }
  }

  void stop() override {
    if (isObedient()) command({});
  }

  // It begins a new line, in case the program ended within one.
  [[nodiscard]] std::string lastWords() const override { return '\n' + driveCommand({}, 0); }

 private:
  [[nodiscard]] bool isObedient() const { return is_running_ && columns_ && columns_->hasAck(); }

  void command(const Velocity& velocity) {
    has_obeyed_ = true;
    number_ = number_ % kLastNumber + 1;
    sent_s_ = host_.nowS();
    unanswered_.add(number_, sent_s_);
    host_.send(driveCommand(odometry_.asBoardCounts(velocity), number_));
  }

  void useHeadings(const std::vector<Heading>& headings) {
    const auto layout = options_.layout.empty() ? std::nullopt : std::optional(orThrow(loadLayout(options_.layout)));
    columns_.emplace(headings, layout, options_.rangeScale());
    rig_ = columns_->rig();
    if (!layout) rig_.name = "text";
    if (rig_.beam_rad == 0 && !rig_.isLaser()) rig_.beam_rad = kUsualBeamRad;
    if (!std::isfinite(rig_.reach_m)) rig_.reach_m = kUsualReachM;
    if (settings_.reach_m > 0) rig_.reach_m = settings_.reach_m;
  }

  /// The first line after opening may lack its beginning.
  void take(const std::string& line, bool may_be_cut) {
    if (line.starts_with('#')) {
      is_simulated_ = is_simulated_ || line.find(kSimulatorName) != std::string::npos;
      return;
    }
    if (const auto record = columns_ && !may_be_cut ? columns_->read(line) : std::nullopt) return take(*record);
    if (const auto header = options_.columns.empty() ? headerIn(line) : std::nullopt) {
      if (!is_running_) {
        // Boot text may run into the header, which is asked for again until records fit it.
        const auto used = guarded([&] { useHeadings(*header); });
        if (!used && std::exchange(header_, line) == line) throw Error(used.error());
        header_ = line;
      } else if (line != header_) {
        host_.countBadPackets(1);
      }
    } else if (is_running_) {
      host_.countBadPackets(1);
    } else if (std::ranges::any_of(cellsOf(line), [](const std::string& cell) { return toNumber(cell).has_value(); })) {
      numbers_ = line;
    }
  }

  void take(const Record& record) {
    if (!is_running_) begin(record);
    const double now_s = host_.nowS();
    if (const auto sent_s = record.ack ? unanswered_.answer(*record.ack) : now_s) host_.confirm(*sent_s);
    std::optional<Pose> pose;
    if (record.odometry) {
      std::optional<Telemetry> telemetry = odometry_.take(*record.odometry, record.time_s.value_or(now_s));
      if (!telemetry) return host_.countBadPackets(1);
      telemetry->battery_v = record.battery_v;
      telemetry->contact.some_bumper = record.bumper;
      host_.report(*telemetry);
      pose = telemetry->odometry;
    }
    if (record.ranges_m.empty()) return;
    Readings readings{record.ranges_m, std::vector(record.ranges_m.size(), now_s)};
    std::ranges::replace_if(
        readings.ranges_m, [&](float range_m) { return range_m >= rig_.reach_m; }, kNothingInReach);
    // As for a table without odometry.
    readings.distance_m = record.distance_m.value_or(options_.step_m * static_cast<double>(records_++) +
                                                     options_.speed_m_per_s * (now_s - first_record_s_));
    host_.report(readings, pose);
  }

  void begin(const Record& record) {
    is_running_ = true;
    if (first_record_s_ == kNever) first_record_s_ = host_.nowS();
    // A board that was not reset still shows the last number of an earlier connection, which must confirm nothing.
    number_ = record.ack.value_or(0);
    Identity identity{.model = "Text robot",
                      .on_lost_link = "If the link is lost, its own watchdog must stop it within 0.5 s.",
                      .has_watchdog = true,
                      .roll_s = kWatchdogS,
                      .simulated = is_simulated_,
                      .body = settings_.radius_m > 0 ? Body::round(settings_.radius_m) : settings_.traits().body,
                      .sensor_delay_s = kSensorDelayS};
    if (!record.odometry && settings_.lidar == LidarKind::kNone)
      identity.watch_only_because = "it prints no x, y and heading, so nothing would show that it has stopped";
    if (!record.ack) {
      identity.model = "Text sensor";
      identity.on_lost_link = "It can be watched and recorded.";
      identity.watch_only_because = "it has no ack column, so nothing would show that it obeys";
    }
    host_.identified(identity);
    host_.described(rig_, true);
  }

  RobotSettings settings_;
  DriverHost& host_;
  LogOptions options_;
  LineScanner lines_;
  bool is_cut_ = true;
  std::string header_;
  std::optional<Columns> columns_;
  Rig rig_;
  /// The last line with numbers that was not understood.
  std::string numbers_;
  bool is_running_ = false;
  bool has_obeyed_ = false;
  bool is_simulated_ = false;
  double started_s_ = kNever;
  double first_record_s_ = kNever;
  size_t records_ = 0;
  BoardOdometry odometry_;
  Unanswered unanswered_;
  int number_ = 0;
  double sent_s_ = kNever;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<TextDriver>(settings, host);
}

}  // namespace cairn::devices::text
