#pragma once

#include <QApplication>

namespace cairn::test {

/// The application of every test program. Under ThreadSanitizer it makes Qt's hand-overs between threads known.
class Application final : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override;
};

}  // namespace cairn::test
