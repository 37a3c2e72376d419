#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "app/experiments/locate/weight_fit.h"
#include "core/common/parallel.h"
#include "core/common/text.h"
#include "core/formats/plan/plan_file.h"
#include "core/formats/text/table_reader.h"

namespace cairn::cli {
namespace {

std::vector<Pose> truePoses(const Path& path, const RangeLog& log) {
  LineReader lines(path);
  TableReader table(lines, [](const Heading&) { return true; });
  const auto record = table.find({"record"});
  const auto x = table.find({"x"}, Quantity::kLength);
  const auto y = table.find({"y"}, Quantity::kLength);
  const auto heading = table.find({"heading"}, Quantity::kAngle);
  if (!record || !x || !y || !heading)
    table.failInHeader("true poses need the columns record, x_m, y_m and heading_deg");
  std::vector<std::optional<Pose>> poses(log.size());
  while (table.next()) {
    const double index = table.required({*record});
    if (!(index >= 0 && index < static_cast<double>(log.size()))) table.fail(*record, "the log has no such record");
    if (std::isnan(table.number(*x))) continue;
    poses[static_cast<size_t>(index)] = Pose{{table.required(*x), table.required(*y)}, table.required(*heading)};
  }
  if (std::ranges::none_of(poses, [](const auto& pose) { return pose.has_value(); }))
    throw Error("{}: it holds no pose", path.string());
  return locate::filledIn(log, poses);
}

/// From LOG,POSES,PLAN[,PLAN...].
locate::Reference referenceOf(const Call& call, const std::string& argument) {
  const std::vector<std::string> files = splitAt(argument, ",");
  if (files.size() < 3) throw UsageError("a building is LOG,POSES,MAP, with commas between the files");
  locate::Reference reference{loadMovingLog(call, files[0])};
  reference.poses = truePoses(files[1], reference.log);
  for (const std::string& file : std::span(files).subspan(2)) {
    const plan::PlanPicture picture = orThrow(plan::loadPlan(file));
    if (!picture.has_scale) throw Error("{}: it has no scale; give a ROS map", file);
    reference.plans.push_back(plan::gridOf(picture.image, picture.frame));
  }
  return reference;
}

void fitWeights(const Call& call) {
  const auto count = static_cast<size_t>(call.integer("contests", 6, 10'000).value_or(300));
  const auto seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000).value_or(1));
  std::vector<locate::Reference> references;
  for (const std::string& argument : call.arguments()) references.push_back(referenceOf(call, argument));
  const auto buildings = parallelMap(references.size(), terminalProgress(), [&](size_t i, const Progress& progress) {
    return orThrow(guarded([&] { return contestsIn(references[i], count, seed, progress); }), call.arguments()[i]);
  });
  if (call.has("source")) {
    orThrow(writeFile(call.text("source"), locate::fittedSource(buildings, seed, terminalProgress())));
  } else {
    call.deliver(locate::scoresLeftOut(buildings, seed, terminalProgress()));
  }
}

std::vector<Command> weightsCommands() {
  return {{.name = "experiment weights",
           .arguments = "LOG,POSES,MAP...",
           .fewest_arguments = 1,
           .most_arguments = kAnyNumber,
           .summary =
               "Fit the weights of range evidence on laser logs with true poses, and score them on each building "
               "when it is left out.",
           .options = {{"contests", "COUNT", "Stretches for each sensor on each map; by default 300."},
                       {"source", "FILE", "Write the weights that all the buildings give, as C++, and score nothing."},
                       {"seed", "NUMBER", "By default 1."}},
           .parameters = {&LogOptions::schema()},
           .run = fitWeights}};
}

const Registration kWeightsCommands(weightsCommands);

}  // namespace
}  // namespace cairn::cli
