#include "app/cli/command.h"

#include <algorithm>

namespace cairn::cli {
namespace {

struct Registry {
  std::vector<std::vector<Command> (*)()> makers;
  std::vector<Inspector> inspectors;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

Registration::Registration(std::vector<Command> (*make)(), Inspector inspector) {
  registry().makers.push_back(make);
  if (inspector) registry().inspectors.push_back(std::move(inspector));
}

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  for (const auto make : registry().makers) std::ranges::move(make(), std::back_inserter(commands));
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

const std::vector<Inspector>& allInspectors() { return registry().inspectors; }

}  // namespace cairn::cli
