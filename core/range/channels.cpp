#include "core/range/channels.h"

#include "core/common/text.h"

namespace cairn::range {
namespace {

constexpr double kSameBearingRad = radians(0.5);
constexpr double kRoundingRad = 1e-6;

double bearingOf(const Channel& channel) { return channel.mount.heading_rad; }

// Counted from straight sideways, so that each side has a channel there whatever the spacing.
std::vector<double> ringBearings(double spacing_rad) {
  std::vector<double> bearings_rad;
  const int steps = static_cast<int>(kPi / 2 / spacing_rad + kRoundingRad);
  for (int step = -steps; step <= steps; ++step) {
    const double left_rad = kPi / 2 + step * spacing_rad;
    bearings_rad.push_back(left_rad);
    if (std::abs(std::sin(left_rad)) > kRoundingRad) bearings_rad.push_back(-left_rad);
  }
  return bearings_rad;
}

std::vector<size_t> sensorsAround(const Rig& rig, double bearing_rad, double within_rad) {
  std::vector<size_t> sensors;
  for (size_t sensor = 0; sensor < rig.sensors.size(); ++sensor) {
    if (std::abs(wrapped(rig.sensors[sensor].mount.heading_rad - bearing_rad)) <= within_rad + kRoundingRad)
      sensors.push_back(sensor);
  }
  return sensors;
}

std::vector<Channel> laserAsRing(const Rig& rig, double spacing_rad) {
  std::vector<Channel> ring;
  for (const double bearing_rad : ringBearings(spacing_rad)) {
    Channel channel{nameForBearing(bearing_rad),
                    {rig.sensors.front().mount.position, bearing_rad},
                    sensorsAround(rig, bearing_rad, spacing_rad / 2),
                    true};
    if (!channel.sensors.empty()) ring.push_back(std::move(channel));
  }
  return ring;
}

std::vector<Channel> allChannels(const Rig& rig, const Settings& settings) {
  std::vector<Channel> channels;
  if (rig.isLaser()) {
    channels = laserAsRing(rig, radians(settings.ring_deg));
  } else {
    for (size_t i = 0; i < rig.sensors.size(); ++i)
      channels.push_back({rig.sensors[i].name, rig.sensors[i].mount, {i}});
  }
  std::ranges::stable_sort(channels, {}, bearingOf);
  return channels;
}

bool answersTo(const Channel& channel, const std::string& word, double side_rad) {
  const auto looks = [&](double bearing_rad, double within_rad) {
    return std::abs(wrapped(bearingOf(channel) - bearing_rad)) <= within_rad + kRoundingRad;
  };
  if (const auto bearing_deg = toNumber(word)) return looks(radians(*bearing_deg), kSameBearingRad);
  return word == "all" || word == lowered(channel.name) ||
         ((word == "sides" || word == "left") && looks(kPi / 2, side_rad)) ||
         ((word == "sides" || word == "right") && looks(-kPi / 2, side_rad));
}

}  // namespace

Result<std::vector<Channel>> chooseChannels(const Rig& rig, const Settings& settings) {
  return guarded([&] {
    std::vector<Channel> channels = allChannels(rig, settings);
    const auto words = splitAt(lowered(settings.sensors), ", ;");
    if (words.empty()) throw Error("no sensors are chosen; give sides, left, right, all, or bearings in degrees");
    const auto answers = [&](const Channel& channel, const std::string& word) {
      return answersTo(channel, word, radians(settings.side_deg));
    };
    for (const std::string& word : words) {
      if (std::ranges::none_of(channels, [&](const Channel& channel) { return answers(channel, word); })) {
        throw Error("no sensor answers to {}. The log's sensors point at {}; choose among them (--sensors)",
                    excerpt(word), bearingsText(bearingsOf(channels)));
      }
    }
    std::erase_if(channels, [&](const Channel& channel) {
      return std::ranges::none_of(words, [&](const std::string& word) { return answers(channel, word); });
    });
    return channels;
  });
}

std::vector<Channel> aimedChannels(const Rig& rig, const Settings& settings, std::vector<Channel> channels,
                                   double lead_rad) {
  constexpr double kStandInRad = radians(20);
  if (lead_rad == 0) return channels;
  for (Channel& channel : channels) {
    const double bearing_rad = bearingOf(channel) + lead_rad;
    channel.sensors = sensorsAround(rig, bearing_rad, channel.of_laser ? radians(settings.ring_deg) / 2 : kStandInRad);
    if (channel.of_laser || channel.sensors.empty()) continue;
    channel.sensors = {std::ranges::min(channel.sensors, {}, [&](size_t sensor) {
      return std::abs(wrapped(rig.sensors[sensor].mount.heading_rad - bearing_rad));
    })};
  }
  return channels;
}

bool tracesOutlines(const Settings& settings, const std::vector<Channel>& channels) {
  return settings.laser == LaserUse::kOutline && std::ranges::any_of(channels, [](const Channel& channel) {
           return channel.of_laser && std::abs(std::sin(bearingOf(channel))) > 0.6;
         });
}

std::vector<double> bearingsOf(const std::vector<Channel>& channels) {
  std::vector<double> bearings_rad(channels.size());
  std::ranges::transform(channels, bearings_rad.begin(), bearingOf);
  return bearings_rad;
}

bool sameBearings(const std::vector<double>& a_rad, const std::vector<double>& b_rad) {
  return std::ranges::equal(a_rad, b_rad,
                            [](double a, double b) { return std::abs(wrapped(a - b)) <= kSameBearingRad; });
}

std::string bearingsText(const std::vector<double>& bearings_rad) {
  std::vector<std::string> words;
  words.reserve(bearings_rad.size());
  for (const double bearing_rad : bearings_rad) words.push_back(fmt::format("{:.4g}", degrees(bearing_rad)));
  return joined(words) + " degrees";
}

}  // namespace cairn::range
