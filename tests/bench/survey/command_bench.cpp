#include <QProcess>

#include "core/formats/text/qt_text.h"
#include "tests/bench/survey/inputs.h"

namespace cairn::bench {
namespace {

struct Command {
  std::string name;
  QString words;
  /// Makes what the command needs, and is not timed.
  QString beforehand;
};

/// Returns the peak memory in megabytes.
double runCommand(const QString& words, const Path& inputs) {
  QProcess process;
  process.setWorkingDirectory(toQt(inputs));
  process.setStandardOutputFile(QProcess::nullDevice());
  process.start("/usr/bin/time", QStringList{"--format=%M", CAIRN_PROGRAMS "/" + words.section(' ', 0, 0)} +
                                     words.section(' ', 1).split(' '));
  process.waitForFinished(-1);
  const QByteArray said = process.readAllStandardError().trimmed();
  if (process.exitCode() != 0) throw Error("{}", said.toStdString());
  return said.split('\n').back().toDouble() * 1024 / 1e6;
}

bool addCommands() {
  const QString teach_views = "cairn-cli omni train views/poses.csv --out places.model";
  const QString teach_route = "cairn-cli route teach 1.csv --out taught.route";
  const QString draw_plan = "cairn-cli plan draw short.csv --out drawn.yaml";
  const std::vector<Command> commands = {
      {"info", "cairn-cli info 1.csv"},
      {"convert", "cairn-cli convert 1.csv"},
      {"range.select", "cairn-cli range select 1.csv"},
      {"range.train", "cairn-cli range train 1.csv 2.csv --preset paper --density 0.5 --out model.json"},
      {"range.compare", "cairn-cli range compare 1.csv 2.csv 3.csv"},
      {"range.sweep", "cairn-cli range sweep 1.csv 2.csv 3.csv"},
      {"range.novelty", "cairn-cli range novelty 1.csv 2.csv 3.csv"},
      {"range.tune", "cairn-cli range tune 1.csv 2.csv 3.csv --out tuned.json"},
      {"plan.draw", draw_plan},
      {"plan.follow", "cairn-cli plan follow short.csv drawn.yaml", draw_plan},
      {"plan.export", "cairn-cli plan export drawn.yaml --out nav2.yaml", draw_plan},
      {"omni.train", teach_views},
      {"omni.locate", "cairn-cli omni locate places.model views/7.jpg", teach_views},
      {"omni.evaluate", "cairn-cli omni evaluate places.model views/poses.csv", teach_views},
      {"omni.track", "cairn-cli omni track places.model views/poses.csv", teach_views},
      {"omni.overlap", "cairn-cli omni overlap views/poses.csv"},
      {"stereo.detect", "cairn-cli stereo detect left right"},
      {"route.teach", teach_route},
      {"route.follow", "cairn-cli route follow taught.route short.csv", teach_route},
      {"start-and-export", "cairn 1.csv --export window --out window.png"}};
  for (const Command& command : commands) {
    addForBothSizes("cli." + command.name, [command](benchmark::State& state, const Path& inputs) {
      if (!command.beforehand.isEmpty()) runCommand(command.beforehand, inputs);
      while (state.KeepRunning()) state.counters["peak_mb"] = runCommand(command.words, inputs);
    });
  }
  return true;
}

const bool kCommandsAdded = addCommands();

}  // namespace
}  // namespace cairn::bench
