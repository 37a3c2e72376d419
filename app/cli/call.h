#pragma once

#include <optional>

#include "core/common/progress.h"
#include "core/common/schema.h"
#include "core/common/table.h"
#include "core/common/tuning.h"

namespace cairn::cli {

/// The command line itself is at fault, not a file that it names.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the user typed after a command's name.
class Call {
 public:
  using Options = std::map<std::string, std::vector<std::string>, std::less<>>;

  Call(std::vector<std::string> arguments, Options options)
      : arguments_(std::move(arguments)), options_(std::move(options)) {}

  [[nodiscard]] const std::vector<std::string>& arguments() const { return arguments_; }
  [[nodiscard]] bool has(std::string_view option) const { return options_.contains(option); }
  /// The last value given; empty if none.
  [[nodiscard]] std::string text(std::string_view option) const;
  /// The value of each time that it was given.
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  [[nodiscard]] std::optional<double> number(std::string_view option, double min, double max) const;
  [[nodiscard]] std::optional<int> integer(std::string_view option, int min, int max) const;

  /// The parameters that were given as options.
  [[nodiscard]] Values given(const Declarations& declarations) const;
  /// --preset, then --settings, then the parameters' own options, each overriding what came before.
  [[nodiscard]] Values given(const Tuning& tuning) const;

  template <class Settings>
  [[nodiscard]] Settings settings(const Tuning& tuning, const Settings& base = {}) const {
    return orThrow(Settings::schema().changed(base, given(tuning)));
  }

  /// Writes the table to --out, or else to standard output.
  void deliver(const Table& table) const;

 private:
  std::vector<std::string> arguments_;
  Options options_;
};

/// To standard output.
void print(std::string_view text);
/// A line on standard error.
void note(std::string_view text);
/// Shows on a terminal how far work has come that takes longer than a moment.
Progress terminalProgress();

}  // namespace cairn::cli
