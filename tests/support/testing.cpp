#include "tests/support/testing.h"

#include <QProcess>

#include "tests/support/application.h"

namespace cairn::test {
namespace {

std::vector<std::function<std::unique_ptr<QObject>()>>& suites() {
  static std::vector<std::function<std::unique_ptr<QObject>()>> makers;
  return makers;
}

}  // namespace

void addSuite(std::function<std::unique_ptr<QObject>()> make) { suites().push_back(std::move(make)); }

Path Scratch::write(const std::string& name, std::string_view content) const {
  orThrow(makeFolder(path(name).parent_path()));
  orThrow(writeFile(path(name), content));
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return orThrow(readFile(path(name), size_t{1} << 30)); }

Outcome runProgram(const std::string& name, const std::vector<std::string>& arguments) {
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);
  QProcess process;
  process.start(QCoreApplication::applicationDirPath() + '/' + QString::fromStdString(name), words);
  const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
  return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

}  // namespace cairn::test

int main(int argc, char** argv) {
  // Tests need no display, and leave the user's own settings and unsaved work alone.
  const QTemporaryDir home;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, home.path().toUtf8());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const cairn::test::Application application(argc, argv);
  QApplication::setOrganizationName("cairn");
  QStringList arguments = QApplication::arguments();
  const QString wanted = arguments.value(1).endsWith("Test") ? arguments.takeAt(1) : QString();
  // Its handler waits for a debugger, and so turns a crash into a hang.
  arguments << "-nocrashhandler";
  int failures = 0;
  int ran = 0;
  for (const auto& make : cairn::test::suites()) {
    const auto suite = make();
    if (!wanted.isEmpty() && QString(suite->metaObject()->className()).section("::", -1) != wanted) continue;
    failures += QTest::qExec(suite.get(), arguments);
    ++ran;
  }
  return failures == 0 && ran > 0 ? 0 : 1;
}
