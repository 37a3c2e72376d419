#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "core/route/follow.h"
#include "core/route/route_file.h"
#include "core/route/teach.h"

namespace cairn::cli {
namespace {

void teachRoute(const Call& call) {
  const std::string& log = call.arguments().front();
  const auto settings = call.settings<route::Settings>(route::tuning());
  const route::Route taught = orThrow(route::teach({loadMovingLog(call, log)}, settings, {}, terminalProgress()), log);
  orThrow(route::saveRoute(taught, call.text("out")));
  print(toCsv(summaryTable(taught)));
}

void followRoute(const Call& call) {
  const auto settings = call.settings<route::Settings>(route::tuning());
  const auto taught = std::make_shared<const route::Route>(orThrow(route::loadRoute(call.arguments()[0])));
  const std::string& log = call.arguments()[1];
  call.deliver(fixTable(orThrow(route::follow(taught, {loadMovingLog(call, log)}, settings, terminalProgress()), log)));
}

std::vector<Command> routeCommands() {
  std::vector<Command> commands = {{.name = "route teach",
                                    .arguments = "LOG",
                                    .fewest_arguments = 1,
                                    .most_arguments = 1,
                                    .summary = "Build a route from one drive.",
                                    .options = {{"out", "ROUTE", "Where to write the route.", true}},
                                    .run = teachRoute},
                                   {.name = "route follow",
                                    .arguments = "ROUTE LOG",
                                    .fewest_arguments = 2,
                                    .most_arguments = 2,
                                    .summary = "Say for each record of a drive where on the route the robot is.",
                                    .run = followRoute}};
  for (Command& command : commands) {
    command.tuning = &route::tuning();
    command.parameters = {&LogOptions::schema()};
  }
  return commands;
}

const Registration kRouteCommands(routeCommands);

}  // namespace
}  // namespace cairn::cli
