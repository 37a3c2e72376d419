#include "app/cli/help.h"

#include <map>
#include <set>

#include "core/common/text.h"

namespace cairn::cli {
namespace {

std::string spelled(const Option& option) {
  return "--" + option.name + (option.value_name.empty() ? "" : " " + option.value_name);
}

std::string wrappedText(std::string_view text, size_t indent) {
  constexpr size_t kWidth = 100;
  std::string lines;
  size_t column = indent;
  for (const std::string& word : splitAt(text, " ")) {
    if (column > indent && column + word.size() >= kWidth) {
      lines += '\n' + std::string(indent, ' ');
      column = indent;
    }
    const std::string piece = column > indent ? ' ' + word : word;
    lines += piece;
    column += piece.size();
  }
  return lines;
}

std::string defaultsOf(const Parameter& parameter, const Tuning* tuning) {
  std::string text = toText(parameter.default_value);
  if (text.empty()) text = "none";
  if (tuning == nullptr) return text;
  for (const Tuning::Preset& preset : tuning->presets) {
    const Value& own = preset.values.at(parameter.name);
    if (own != parameter.default_value) text += fmt::format("; {}: {}", preset.name, toText(own));
  }
  return text;
}

void addParameters(const Declarations& declarations, const Tuning* tuning, std::vector<Option>& options) {
  for (const Parameter& parameter : declarations.parameters) {
    options.push_back(
        {parameter.name, "VALUE",
         fmt::format("{} ({}; default {})", parameter.help, parameter.domain(), defaultsOf(parameter, tuning))});
  }
}

/// As Parameter::domain, but for a table's cell.
std::string briefDomainOf(const Parameter& parameter) {
  if (parameter.isNumber())
    return std::string(trimmed(fmt::format("{}–{} {}", parameter.min, parameter.max, parameter.unit)));
  if (std::holds_alternative<bool>(parameter.default_value)) return "true/false";
  return parameter.choices.empty() ? "text" : joined(parameter.choices);
}

std::string parameterSection(const std::string& title, const Declarations& declarations, const Tuning* tuning) {
  std::string text =
      fmt::format("\n## Parameters: {}\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n", title);
  for (const Parameter& parameter : declarations.parameters) {
    const auto& [deciding, any_of] = parameter.used_when;
    const std::string condition =
        deciding.empty() ? "" : fmt::format(" Used with `--{}` {}.", deciding, joined(any_of));
    text += fmt::format("| `--{}` | {} | {} | {}{} |\n", parameter.name, briefDomainOf(parameter),
                        defaultsOf(parameter, tuning), parameter.help, condition);
  }
  return text;
}

}  // namespace

std::vector<Option> optionsOf(const Command& command) {
  std::vector<Option> options = command.options;
  if (std::ranges::count(options, "out", &Option::name) == 0) {
    options.push_back({"out", "FILE", "Write the result to this file instead of standard output."});
  }
  if (command.tuning != nullptr) {
    options.push_back({"preset", "NAME", "Start from robust, the default, or from paper, the method as published."});
    options.push_back({"settings", "FILE", "Start from the parameters in this file, as the window saves them."});
    addParameters(*command.tuning->declarations, command.tuning, options);
  }
  for (const Declarations* declarations : command.parameters) addParameters(*declarations, nullptr, options);
  return options;
}

std::string usageOf(const Command& command) {
  std::string usage = "cairn-cli " + command.name;
  if (!command.arguments.empty()) usage += ' ' + command.arguments;
  for (const Option& option : command.options) {
    if (option.required) usage += ' ' + spelled(option);
  }
  return usage;
}

std::string helpFor(const Command& command) {
  std::string help =
      fmt::format("Usage: {} [options]\n\n{}\n\nOptions:\n", usageOf(command), wrappedText(command.summary, 0));
  for (const Option& option : optionsOf(command))
    help += fmt::format("  {:<25} {}\n", spelled(option), wrappedText(option.help, 28));
  return help;
}

std::string overview(const std::vector<Command>& commands, std::string_view prefix) {
  std::string text = "Usage: cairn-cli COMMAND [arguments] [options]\n\nCommands:\n";
  for (const Command& command : commands) {
    if (!command.name.starts_with(prefix)) continue;
    text += fmt::format("  {:<19} {}\n", command.name,
                        wrappedText(command.summary.substr(0, (command.summary + ' ').find(". ") + 1), 22));
  }
  return text + "\nAdd --help to a command for its arguments and options.\n";
}

std::string referencePage(const std::vector<Command>& commands) {
  std::string page = R"(# Commands and parameters

<!-- Written by `cairn-cli reference`; change the declarations, not this page. -->

A result is CSV on standard output, or in the file given by `--out`. Messages go to standard error. The exit code is
0 on success, 1 on unusable input and 2 on wrong usage. A `record` counts a log's scans or rows from zero.

A method's parameters come from its model, if one is given, then `--preset robust|paper`, then `--settings FILE`, then
their own options; each overrides those before it.
)";
  std::string parameters;
  std::set<const Declarations*> listed;
  std::map<std::string, std::string> first_with;
  for (const Command& command : commands) {
    page += fmt::format("\n## {}\n\n`{}`\n\n{}\n", command.name, usageOf(command), command.summary);
    if (!command.options.empty()) page += '\n';
    std::map<std::string, std::vector<std::string>> as_for;
    for (const Option& option : command.options) {
      const std::string line = fmt::format("- `{}`: {}\n", spelled(option), option.help);
      const auto [first, is_new] = first_with.emplace(line, command.name);
      if (is_new) page += line;
      if (!is_new) as_for[first->second].push_back("`--" + option.name + '`');
    }
    for (const auto& [other, names] : as_for) page += fmt::format("- {}: as for `{}`.\n", joined(names), other);
    std::vector<std::string> taken;
    const auto take = [&](const std::string& title, const Declarations& declarations, const Tuning* tuning) {
      taken.push_back(title);
      if (listed.insert(&declarations).second) parameters += parameterSection(title, declarations, tuning);
    };
    if (command.tuning != nullptr) take(command.tuning->name, *command.tuning->declarations, command.tuning);
    for (const Declarations* declarations : command.parameters)
      take(lowered(declarations->stages.front()), *declarations, nullptr);
    if (!taken.empty()) page += fmt::format("\nParameters: {}.\n", joined(taken));
  }
  return page + parameters;
}

}  // namespace cairn::cli
