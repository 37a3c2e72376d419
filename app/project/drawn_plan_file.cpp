#include "app/project/drawn_plan_file.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

constexpr std::array<const char*, 3> kDoubtCauses = {"conflict", "strain", "drift"};

JsonWriter writeRunRecord(const mapping::RunRecord& at) {
  return JsonWriter().set("run", static_cast<int>(at.run)).set("record", static_cast<int>(at.record));
}

JsonWriter writeClosure(const mapping::Closure& closure) {
  return JsonWriter().set("from", writeRunRecord(closure.from)).set("to", writeRunRecord(closure.to));
}

JsonWriter writeTie(const mapping::Tie& tie) {
  const auto end = [](const mapping::RunRecord& at, Point point) {
    return writeRunRecord(at).set("x_m", point.x_m).set("y_m", point.y_m);
  };
  return JsonWriter().set("from", end(tie.from, tie.from_point)).set("to", end(tie.to, tie.to_point));
}

JsonWriter writeDoubt(const mapping::Doubt& doubt) {
  return writeRunRecord({doubt.run, doubt.first_record})
      .set("last_record", static_cast<int>(doubt.last_record))
      .set("cause", kDoubtCauses.at(static_cast<size_t>(doubt.cause)));
}

}  // namespace

JsonWriter writeTrack(const std::vector<plan::Start>& track) {
  std::array<std::vector<double>, 4> columns;
  for (const plan::Start& knot : track) {
    const std::array values = {static_cast<double>(knot.record), knot.at.x, knot.at.y, knot.heading_rad};
    for (size_t i = 0; i < columns.size(); ++i) columns.at(i).push_back(values.at(i));
  }
  return JsonWriter()
      .set("record", columns[0])
      .set("x_px", columns[1])
      .set("y_px", columns[2])
      .set("heading_rad", columns[3]);
}

std::vector<plan::Start> readTrack(const JsonReader& json) {
  const std::vector<JsonReader> records = json["record"].items();
  const std::vector<double> x = json["x_px"].numbers(records.size());
  const std::vector<double> y = json["y_px"].numbers(records.size());
  const std::vector<double> headings_rad = json["heading_rad"].numbers(records.size());
  std::vector<plan::Start> track;
  for (size_t i = 0; i < records.size(); ++i) {
    const double least = track.empty() ? 0 : static_cast<double>(track.back().record + 1);
    track.push_back({{static_cast<size_t>(records[i].number(least)), {x[i], y[i]}}, headings_rad[i]});
  }
  return track;
}

JsonWriter writeDrawnPlan(const DrawnPlan& drawn) {
  return JsonWriter()
      .setEach("runs", drawn.runs, [](RunId run) { return JsonWriter().set("run", run.number()); })
      .setEach("ties", drawn.corrections.ties, writeTie)
      .setEach("struck", drawn.corrections.struck, writeClosure)
      .setEach("closures", drawn.closures, writeClosure)
      .setEach("doubts", drawn.doubts, writeDoubt);
}

DrawnPlan readDrawnPlan(const JsonReader& json) {
  DrawnPlan drawn;
  // A live run has an id below zero.
  for (const JsonReader& run : json["runs"].items())
    drawn.runs.emplace_back(ItemId{run["run"].integer(-1'000'000'000)});
  const auto at = [&](const JsonReader& place) {
    return mapping::RunRecord{static_cast<size_t>(place["run"].integer(0, static_cast<int>(drawn.runs.size()) - 1)),
                              static_cast<size_t>(place["record"].integer())};
  };
  const auto point = [](const JsonReader& end) { return Point{end["x_m"].number(), end["y_m"].number()}; };
  for (const JsonReader& tie : json["ties"].items())
    drawn.corrections.ties.push_back({at(tie["from"]), point(tie["from"]), at(tie["to"]), point(tie["to"])});
  for (const JsonReader& closure : json["struck"].items())
    drawn.corrections.struck.push_back({at(closure["from"]), at(closure["to"])});
  for (const JsonReader& closure : json["closures"].items())
    drawn.closures.push_back({at(closure["from"]), at(closure["to"])});
  for (const JsonReader& doubt : json["doubts"].items()) {
    const auto* const cause = std::ranges::find(kDoubtCauses, doubt["cause"].text());
    if (cause == kDoubtCauses.end()) doubt["cause"].fail("must be conflict, strain or drift");
    drawn.doubts.push_back({at(doubt).run, at(doubt).record, static_cast<size_t>(doubt["last_record"].integer()),
                            static_cast<mapping::Doubt::Cause>(cause - kDoubtCauses.begin())});
  }
  return drawn;
}

}  // namespace cairn
