#pragma once

#include <QFrame>
#include <functional>

class QHBoxLayout;
class QLabel;

namespace cairn {

/// A strip above a page that says what is wrong or worth knowing, with buttons for what to do about it.
class Banner : public QFrame {
 public:
  enum class Tone { kNote, kProblem };
  struct Remedy {
    QString label;
    std::function<void()> apply;
  };

  explicit Banner(QWidget* parent = nullptr);

  /// An empty text hides it. A note can be dismissed, and then stays away until its text changes.
  void say(const QString& message, Tone tone = Tone::kNote, const std::vector<Remedy>& remedies = {});
  [[nodiscard]] QString text() const;
  [[nodiscard]] bool showsProblem() const { return tone_ == Tone::kProblem && !text().isEmpty(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_ = Tone::kNote;
  QLabel* label_;
  QHBoxLayout* buttons_;
  std::vector<Remedy> remedies_;
};

}  // namespace cairn
