#pragma once

#include <QTemporaryDir>
#include <QTest>
#include <functional>
#include <memory>

#include "core/common/files.h"

namespace cairn::test {

void addSuite(std::function<std::unique_ptr<QObject>()> make);

/// A constant of this type adds a QtTest class to its folder's program.
template <class Suite>
struct Registration {
  Registration() {
    addSuite([] { return std::make_unique<Suite>(); });
  }
};

/// A folder that is removed afterwards.
class Scratch {
 public:
  [[nodiscard]] Path path(const std::string& name = {}) const { return Path(folder_.path().toStdString()) / name; }
  /// Returns the file's path.
  Path write(const std::string& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  QTemporaryDir folder_;
};

struct Outcome {
  int exit_code = -1;
  std::string out;
  std::string err;
};

/// Runs one of Cairn's programs, which lie beside the test's own.
Outcome runProgram(const std::string& name, const std::vector<std::string>& arguments);

/// The message of a failed result; empty for a success.
template <class T>
QString failureOf(const Result<T>& result) {
  return result ? QString() : QString::fromUtf8(result.error().what());
}

}  // namespace cairn::test

#define CAIRN_NEAR(actual, expected, tolerance)                                          \
  do {                                                                                   \
    const double cairn_got = (actual);                                                   \
    const double cairn_wanted = (expected);                                              \
    QVERIFY2(std::abs(cairn_got - cairn_wanted) <= (tolerance),                          \
             fmt::format("{} is {}, not {}", #actual, cairn_got, cairn_wanted).c_str()); \
  } while (false)

#define CAIRN_CONTAINS(text, part)                                         \
  do {                                                                     \
    const QString cairn_text = QString() + (text);                         \
    QVERIFY2(cairn_text.contains(part), qPrintable("got: " + cairn_text)); \
  } while (false)
