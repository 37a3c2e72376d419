#include <QCommandLineParser>
#include <QGuiApplication>

#include "app/cli/help.h"
#include "core/common/text.h"
#include "core/common/write_guard.h"
#include "core/formats/log/log_file.h"
#include "core/formats/text/qt_text.h"

namespace cairn::cli {
namespace {

enum ExitCode { kSuccess, kUnusableInput, kWrongUsage };

// Arguments pass through Qt byte by byte, as Latin-1, so that a file's name need not be UTF-8.
std::string fromQt(const QString& text) { return text.toLatin1().toStdString(); }

std::vector<std::string> fromQt(const QStringList& texts) {
  std::vector<std::string> converted;
  for (const QString& text : texts) converted.push_back(fromQt(text));
  return converted;
}

/// What the WriteGuard would refuse only after all the work.
void checkSparesInputs(std::vector<std::string> inputs, const Call::Options& options) {
  if (!options.contains("out")) return;
  const std::string& out = options.at("out").back();
  for (const auto& [name, values] : options) {
    if (name != "out") inputs.insert(inputs.end(), values.begin(), values.end());
  }
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (std::filesystem::is_regular_file(out, absent) && std::filesystem::equivalent(logFileIn(input), out, absent)) {
      throw UsageError(fmt::format("--out would overwrite the input {}", input));
    }
  }
}

Call parseCall(const Command& command, const QStringList& words) {
  QCommandLineParser parser;
  const std::vector<Option> options = optionsOf(command);
  for (const Option& option : options) parser.addOption({toQt(option.name), QString(), toQt(option.value_name)});
  if (!parser.parse(words)) throw UsageError(fromQt(parser.errorText()));
  Call::Options given;
  for (const Option& option : options) {
    if (parser.isSet(toQt(option.name))) {
      given[option.name] =
          option.value_name.empty() ? std::vector<std::string>(1) : fromQt(parser.values(toQt(option.name)));
    } else if (option.required) {
      throw UsageError(fmt::format("--{} {} is missing", option.name, option.value_name));
    }
  }
  const auto arguments = fromQt(parser.positionalArguments());
  if (arguments.size() < command.fewest_arguments) throw UsageError("too few arguments");
  if (arguments.size() > command.most_arguments) {
    throw UsageError(fmt::format("{} is one argument too many", excerpt(arguments[command.most_arguments])));
  }
  checkSparesInputs(arguments, given);
  return {arguments, given};
}

bool asksForHelp(const QStringList& words) { return words.contains("--help") || words.contains("-h"); }

/// The first of `words` is the last word of the command's name.
ExitCode runCommand(const Command& command, const QStringList& words) {
  try {
    if (asksForHelp(words)) {
      print(helpFor(command));
    } else {
      const Call call = parseCall(command, words);
      std::vector<Path> named;
      for (const Option& option : optionsOf(command)) named.emplace_back(call.text(option.name));
      const WriteGuard guard(named);
      for (const std::string& input : call.arguments()) WriteGuard::noteInput(input);
      command.run(call);
    }
    return kSuccess;
  } catch (const UsageError& error) {
    note(fmt::format("{}\nUsage: {} [options]; --help lists the options", error.what(), usageOf(command)));
    return kWrongUsage;
  }
}

ExitCode dispatch(const QStringList& words) {
  const std::vector<Command> commands = allCommands();
  for (const Command& command : commands) {
    const QStringList name = toQt(command.name).split(' ');
    if (words.mid(0, name.size()) == name) return runCommand(command, words.mid(name.size() - 1));
  }
  const std::string first = fromQt(words.value(0));
  if (first == "--version") {
    print("cairn-cli " CAIRN_VERSION "\n");
    return kSuccess;
  }
  const bool is_group =
      std::ranges::any_of(commands, [&](const Command& command) { return command.name.starts_with(first + ' '); });
  const std::string help = overview(commands, is_group ? first : "");
  if (asksForHelp(words) || first == "help") {
    print(help);
    return kSuccess;
  }
  const std::string typed = fromQt(words.mid(0, is_group ? 2 : 1).join(' '));
  note(fmt::format("{}\n{}", words.empty() ? "a command is missing" : "there is no command " + excerpt(typed), help));
  return kWrongUsage;
}

// The text in an SVG plan needs fonts, which take too long to set up for every command.
std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv) {
  const auto may_hold_text = [](const char* word) { return endingOf(word) == "svg" || endingOf(word) == "cairn"; };
  if (std::none_of(argv, argv + argc, may_hold_text)) return std::make_unique<QCoreApplication>(argc, argv);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  return std::make_unique<QGuiApplication>(argc, argv);
}

}  // namespace
}  // namespace cairn::cli

int main(int argc, char** argv) {
  const auto application = cairn::cli::makeApplication(argc, argv);
  try {
    QStringList words;
    for (int i = 1; i < argc; ++i) words << QString::fromLatin1(argv[i]);
    return cairn::cli::dispatch(words);
  } catch (const std::bad_alloc&) {
    cairn::cli::note("there is not enough memory for this input");
  } catch (const std::exception& error) {
    cairn::cli::note(error.what());
  }
  return cairn::cli::kUnusableInput;
}
