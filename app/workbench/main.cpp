#include <QApplication>
#include <QCommandLineParser>
#include <QScreen>

#include "app/project/navigate/navigate_state.h"
#include "app/workbench/appearance.h"
#include "app/workbench/batch_export.h"
#include "app/workbench/main_window.h"
#include "app/workbench/page_stack.h"
#include "core/common/write_guard.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

enum ExitCode { kSuccess, kUnusableInput, kWrongUsage };

ExitCode complain(ExitCode code, const std::string& text) {
  fmt::print(stderr, "cairn: {}\n", text);
  return code;
}

// Arguments pass through Qt byte by byte, as Latin-1, so that a file's name need not be UTF-8.
Path pathIn(const QString& argument) { return argument.toLatin1().toStdString(); }

void declareOptions(QCommandLineParser& parser) {
  parser.setApplicationDescription("A workbench for landmark navigation. With no files, it shows a simulated robot.");
  parser.addPositionalArgument("files", "A project, or logs, plans, image sets and models.", "[FILE...]");
  parser.addOptions({{{"h", "help"}, "Show this help."},
                     {"version", "Show the version."},
                     {"page", "Start on this page, which also decides what a picture is opened as.", "TITLE"},
                     {"beside", "Show this page beside the other.", "TITLE"},
                     {"export", "Save this view and end, without a display. A wrong name lists the views.", "VIEW"},
                     {"out", "The file for --export: .png, .svg, .pdf or .csv.", "FILE"},
                     {"size", "The size of the exported figure, such as 900x320.", "WIDTHxHEIGHT"}});
}

std::optional<QSize> sizeIn(const QString& text) {
  const QSize size(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
  const bool usable = std::min(size.width(), size.height()) >= 100 && std::max(size.width(), size.height()) <= 8000;
  return usable ? std::optional(size) : std::nullopt;
}

Result<void> openOrDemo(MainWindow& window, const QStringList& names, bool tours = false) {
  std::vector<Path> files;
  for (const QString& name : names) files.push_back(pathIn(name));
  const bool had_work = window.workspace().document().isModified();
  auto opened = !files.empty() ? window.open(files)
                : tours        ? window.states().navigate().simulator.startTour()
                               : window.startDemo();
  // Merely looking at files is no work to be asked about.
  if (!had_work && window.workspace().storage().file().empty()) window.workspace().document().history().clear();
  return opened;
}

ExitCode exportAndEnd(MainWindow& window, const QCommandLineParser& parser) {
  const auto size = sizeIn(parser.value("size"));
  if (parser.isSet("size") && !size)
    return complain(kWrongUsage, "--size must be like 900x320, with each side from 100 to 8000");
  for (const QString& input : parser.positionalArguments()) {
    if (std::error_code absent; std::filesystem::equivalent(pathIn(parser.value("out")), pathIn(input), absent))
      return complain(kWrongUsage, "--out would overwrite the input " + pathIn(input).string());
  }
  std::optional<Error> failure;
  window.workspace().disconnect(SIGNAL(failed(QString)));
  QObject::connect(&window.workspace(), &Workspace::failed, &window,
                   [&](const QString& text) { failure = Error("{}", text.toStdString()); });
  const auto done = openOrDemo(window, parser.positionalArguments()).and_then([&] {
    return exportByName(window, parser.value("export"), pathIn(parser.value("out")), size);
  });
  if (!done && !failure) failure = done.error();
  return failure ? complain(kUnusableInput, failure->what()) : kSuccess;
}

int run(int argc, char** argv) {
  QCommandLineParser parser;
  declareOptions(parser);
  QStringList words;
  for (const char* word : std::span(argv, static_cast<size_t>(argc))) words << QString::fromLatin1(word);
  if (!parser.parse(words)) return complain(kWrongUsage, parser.errorText().toStdString());
  if (parser.isSet("export") != parser.isSet("out")) return complain(kWrongUsage, "--export and --out go together");
  if (parser.isSet("export") || parser.isSet("help") || parser.isSet("version")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform warns of each thing that a real window system would do.
    qputenv("QT_LOGGING_RULES", "default.warning=false");
  } else if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
             qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    return complain(kUnusableInput, "there is no display; cairn-cli and cairn --export need none");
  }
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("cairn");
  QApplication::setApplicationName("cairn");
  QApplication::setApplicationVersion(CAIRN_VERSION);
  if (parser.isSet("help")) parser.showHelp();
  if (parser.isSet("version")) parser.showVersion();
  applyAppearance();

  std::optional<WriteGuard> guard;
  if (parser.isSet("export")) guard.emplace(std::vector{pathIn(parser.value("out"))});
  MainWindow window;
  if (parser.isSet("page") && !window.pages().showPage(parser.value("page"))) {
    return complain(kWrongUsage, fmt::format("there is no page '{}'", parser.value("page").toStdString()));
  }
  if (!parser.isSet("export")) window.resize(window.size().boundedTo(window.screen()->availableSize()));
  window.show();
  if (!window.pages().showBeside(parser.value("beside")))
    return complain(kWrongUsage, fmt::format("there is no page '{}'", parser.value("beside").toStdString()));
  if (parser.isSet("export")) return exportAndEnd(window, parser);
  const bool recovered = window.projectActions().offerRecovery();
  if (!recovered || !parser.positionalArguments().empty())
    reportFailure(&window, openOrDemo(window, parser.positionalArguments(), !parser.isSet("page")));
  return QApplication::exec();
}

}  // namespace
}  // namespace cairn

int main(int argc, char** argv) { return cairn::run(argc, argv); }
