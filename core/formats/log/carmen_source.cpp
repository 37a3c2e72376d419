#include "core/formats/log/carmen_source.h"

#include <array>

#include "core/common/text.h"
#include "core/formats/text/numbers.h"

namespace cairn {
namespace {

using Stream = LogOptions::Stream;

// In the order of LogOptions::Stream, after kAuto.
constexpr std::array<std::string_view, 7> kRangeKeywords = {"FLASER", "ROBOTLASER1", "RAWLASER1", "SONAR",
                                                            "RLASER", "ROBOTLASER2", "RAWLASER2"};
// SICK lasers report no echo as 81.83 or 81.91 m.
constexpr double kSickReachM = 80;
constexpr size_t kMostParameters = 10'000;
// The time, the host and the logger's time.
constexpr size_t kClosingWords = 3;

bool hasLine(std::span<const std::string_view> lines, std::string_view keyword) {
  return std::ranges::any_of(lines, [&](std::string_view line) {
    line = trimmed(line);
    return line.starts_with(keyword) && line.find_first_of(" \t") == keyword.size();
  });
}

Stream firstStreamIn(std::span<const std::string_view> lines) {
  for (size_t i = 0; i < kRangeKeywords.size(); ++i) {
    if (hasLine(lines, kRangeKeywords[i])) return static_cast<Stream>(i + 1);
  }
  return Stream::kFlaser;
}

}  // namespace

/// The words of the current line.
class CarmenSource::Words {
 public:
  explicit Words(const LineReader& lines) : lines_(lines), rest_(lines.line()) {}

  std::string_view word() {
    rest_ = trimmed(rest_);
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != ' ' && rest_[end] != '\t') ++end;
    const std::string_view first = rest_.substr(0, end);
    rest_.remove_prefix(end);
    ++taken_;
    return first;
  }

  /// May be NaN or infinite.
  double reading() {
    const std::string_view text = word();
    if (text.empty()) lines_.fail(fmt::format("the line ends too early, after {} words", taken_ - 1));
    if (const double plain = shortDecimal(text, '.'); !std::isnan(plain)) return plain;
    const auto value = parseNumber<double>(text);
    if (!value) lines_.fail(fmt::format("word {}: {} is not a number", taken_, excerpt(text)));
    return *value;
  }

  double number() {
    const double value = reading();
    if (!std::isfinite(value)) lines_.fail(fmt::format("word {}: a finite number is needed", taken_));
    return value;
  }

  size_t count(size_t least) {
    const double value = number();
    if (value < static_cast<double>(least) || value > kMostSensors || value != std::floor(value)) {
      lines_.fail(fmt::format("word {}: {} is not a count from {} to {}", taken_, value, least, kMostSensors));
    }
    return static_cast<size_t>(value);
  }

  Pose pose() { return {{number(), number()}, wrapped(number())}; }
  void skip(size_t numbers) {
    while (numbers-- > 0) reading();
  }

 private:
  const LineReader& lines_;
  std::string_view rest_;
  size_t taken_ = 0;
};

bool CarmenSource::recognises(std::span<const std::string_view> first_lines) {
  const auto has = [&](std::string_view keyword) { return hasLine(first_lines, keyword); };
  // A table may be titled "SONAR run 3", but does not follow that with a number.
  const auto is_sonar = [](std::string_view line) {
    const auto words = line.starts_with("SONAR ") ? splitAt(line, " ") : std::vector<std::string>();
    return words.size() > 6 && toNumber(words[1]);
  };
  return std::ranges::any_of(kRangeKeywords,
                             [&](std::string_view keyword) { return keyword != "SONAR" && has(keyword); }) ||
         has("ODOM") || std::ranges::any_of(first_lines, is_sonar);
}

CarmenSource::CarmenSource(LineReader& lines, const LogOptions& options)
    : FileSource(lines, options),
      stream_(options.stream == Stream::kAuto ? firstStreamIn(lines.preview()) : options.stream),
      scale_(options.rangeScale()),
      keyword_(kRangeKeywords.at(static_cast<size_t>(stream_) - 1)) {
  // A reading that comes before any odometry was taken where the odometry begins.
  for (const std::string_view line : lines.preview()) {
    const auto words = line.starts_with("ODOM ") ? splitAt(line, " ") : std::vector<std::string>();
    if (words.size() < 4) continue;
    const auto number = [&](size_t i) { return toNumber(words[i]).value_or(0); };
    odometry_ = {{number(1), number(2)}, wrapped(number(3))};
    break;
  }
  if (!options.layout.empty()) notes_.emplace_back("the layout is not used: a CARMEN log states its own bearings");
  if (options.stream == Stream::kAuto && stream_ != Stream::kSonar && hasLine(lines.preview(), "SONAR")) {
    notes_.emplace_back("the laser is read; the log also has sonar lines (--stream sonar)");
  }
}

bool CarmenSource::readOn() {
  while (lines_.next()) {
    Words words(lines_);
    const std::string_view keyword = words.word();
    if (keyword == keyword_) {
      const bool old_laser = stream_ == Stream::kFlaser || stream_ == Stream::kRlaser;
      Stamp stamp = old_laser ? readOldLaser(words, stream_ == Stream::kRlaser)
                    : stream_ == Stream::kSonar
                        ? readSonar(words)
                        : readLaser(words, stream_ == Stream::kRobotLaser || stream_ == Stream::kRobotLaser2);
      readTime(words, stamp);
      if (options_.poses == LogOptions::Poses::kCorrected && true_pose_) stamp.pose = true_pose_;
      append(ranges_m_, stamp);
      return true;
    }
    if (keyword == "ODOM") odometry_ = words.pose();
    if (keyword == "TRUEPOS") true_pose_ = words.pose();
    if (keyword == "PARAM") readParameter(words);
    // Other messages are none of our business, but the tail of a broken line is.
    if (parseNumber<double>(keyword)) lines_.fail("begins with a number instead of the name of a message");
  }
  if (empty()) throw Error("{}: this CARMEN log has no {} lines", lines_.path().string(), keyword_);
  return false;
}

void CarmenSource::readParameter(Words& words) {
  const std::string name(words.word());
  const auto value = toNumber(words.word());
  if (value && parameters_.size() < kMostParameters) parameters_[name] = *value;
}

std::optional<double> CarmenSource::parameter(const std::string& name) const {
  const auto found = parameters_.find(name);
  return found == parameters_.end() ? std::nullopt : std::optional(found->second);
}

void CarmenSource::readRanges(Words& words) {
  const size_t count = words.count(1);
  if (!empty() && count != ranges_m_.size()) {
    lines_.fail(fmt::format("has {} readings, where earlier {} lines have {}", count, keyword_, ranges_m_.size()));
  }
  ranges_m_.resize(count);
  for (float& range_m : ranges_m_) range_m = static_cast<float>(scale_.of(words.reading()));
}

// Writers differ in what stands before the closing words, but each is steady. That exposes a lost or added word.
void CarmenSource::readTime(Words& words, Stamp& stamp) {
  std::vector<std::string_view> rest;
  for (auto word = words.word(); !word.empty(); word = words.word()) rest.push_back(word);
  if (empty()) closing_words_ = rest.size();
  if (rest.size() != closing_words_) {
    lines_.fail(fmt::format("has {} words after its pose, where earlier {} lines have {}", rest.size(), keyword_,
                            closing_words_));
  }
  if (rest.size() >= kClosingWords) stamp.time_s = toNumber(rest[rest.size() - kClosingWords]).value_or(kNoTime);
}

Pose CarmenSource::chosenPose(const Pose& laser, const Pose& odometry, const Pose& laser_mount) const {
  return options_.poses == LogOptions::Poses::kCorrected ? laser.toOuter(laser_mount.toInner(Pose())) : odometry;
}

Pose CarmenSource::laserMount(bool rear) const {
  const std::string name = rear ? "robot_rearlaser_" : "robot_frontlaser_";
  const double offset_m = parameter(name + "offset").value_or(0);
  const double turn_rad = parameter(name + "angular_offset").value_or(rear ? kPi : 0);
  return {{rear ? -std::abs(offset_m) : offset_m, parameter(name + "side_offset").value_or(0)}, wrapped(turn_rad)};
}

void CarmenSource::beginLaser(const Pose& mount, double first_rad, double step_rad, double reach_m) {
  logged_mount_ = mount;
  Rig rig{.name = "Laser", .reach_m = reach_m > 0 ? std::min(reach_m, kSickReachM) : kSickReachM};
  for (size_t beam = 0; beam < ranges_m_.size(); ++beam) {
    const double bearing_rad = wrapped(first_rad + static_cast<double>(beam) * step_rad);
    rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
  }
  begin(options_.laser_mount.empty() ? LaserMount{mount}.carrying(rig) : rig, OdometryKind::kPoses);
}

Stamp CarmenSource::readOldLaser(Words& words, bool rear) {
  readRanges(words);
  const std::string end = rear ? "rear" : "front";
  const Pose mount = laserMount(rear);
  if (empty()) {
    // The line has no field of view. As a parameter, some versions give it in degrees and others in radians.
    const double view = parameter("laser_" + end + "_laser_fov").value_or(180);
    const double view_rad = view > 2 * kPi + 0.01 ? radians(view) : view;
    const size_t beams = ranges_m_.size();
    const double step_rad = view_rad / static_cast<double>(std::max<size_t>(beams - beams % 2, 1));
    beginLaser(mount, -view_rad / 2, step_rad, parameter("robot_" + end + "_laser_max").value_or(0));
  }
  const Pose laser = words.pose();
  return {.pose = chosenPose(laser, words.pose(), mount)};
}

Stamp CarmenSource::readLaser(Words& words, bool with_poses) {
  words.skip(1);  // The laser's type.
  const double first_rad = words.number();
  words.skip(1);  // The field of view follows from the step.
  const double step_rad = words.number();
  const double reach_m = words.number();
  words.skip(2);  // Accuracy and remission mode.
  readRanges(words);
  words.skip(words.count(0));
  const Pose laser = with_poses ? words.pose() : laserMount(stream_ == Stream::kRawLaser2);
  const Pose robot = with_poses ? words.pose() : Pose();
  if (empty()) beginLaser(robot.toInner(laser), first_rad, step_rad, scale_.of(reach_m));
  if (!with_poses) return {.pose = odometry_};
  return {.pose = chosenPose(laser, robot, logged_mount_)};
}

Stamp CarmenSource::readSonar(Words& words) {
  Rig rig{.name = "Sonar ring", .beam_rad = words.number()};
  readRanges(words);
  for (size_t i = 0; i < ranges_m_.size(); ++i) rig.sensors.push_back({fmt::format("sonar_{}", i), words.pose()});
  if (empty()) begin(rig, OdometryKind::kPoses);
  return {.pose = odometry_};
}

}  // namespace cairn
