#pragma once

#include <functional>
#include <limits>

#include "app/cli/call.h"

namespace cairn::cli {

struct Option {
  std::string name;
  /// What its value is called in the help; empty for a switch.
  std::string value_name;
  std::string help;
  bool required = false;
};

inline constexpr size_t kAnyNumber = std::numeric_limits<size_t>::max();

struct Command {
  /// One word or two.
  std::string name;
  /// As the help shows them, such as "LOG...".
  std::string arguments;
  size_t fewest_arguments = 0;
  size_t most_arguments = 0;
  std::string summary;
  /// Every command also takes --out. List it only to give it another meaning.
  std::vector<Option> options;
  /// Adds --preset, --settings and an option for each parameter.
  const Tuning* tuning = nullptr;
  /// Adds an option for each parameter of these.
  std::vector<const Declarations*> parameters;
  /// Throws Error on unusable input (exit 1), and UsageError on wrong usage (exit 2).
  std::function<void(const Call&)> run;
};

/// Describes one kind of file for `info`, in `property,value` rows. Nothing if the file is of another kind.
using Inspector = std::function<std::optional<Table>(const Call&, const Path&)>;

/// A constant of this type adds commands to the program. `make` is called once the program has started.
struct Registration {
  explicit Registration(std::vector<Command> (*make)(), Inspector inspector = {});
};

/// Sorted by name.
std::vector<Command> allCommands();
const std::vector<Inspector>& allInspectors();

}  // namespace cairn::cli
