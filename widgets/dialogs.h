#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "core/common/files.h"

class QLabel;
class QWidget;

namespace cairn {

/// `filters` are as for QFileDialog. A name without an ending gets that of the chosen filter. `options`, if given,
/// is shown under the name while the dialog lasts, and stays the caller's.
std::optional<Path> askWhereToSave(QWidget* parent, const QString& title, const QString& suggested_name,
                                   const QString& filters, QWidget* options = nullptr);
std::vector<Path> askWhatToOpen(QWidget* parent, const QString& title, const QString& filters);
std::optional<Path> askForFolder(QWidget* parent, const QString& title);

/// A message of the core without the options of the command line, which it gives in parentheses.
QString withoutOptions(QString text);

void showFailure(QWidget* parent, const Error& error);

/// Shows the failure, if it is one. Returns whether it was a success.
template <class T>
bool reportFailure(QWidget* parent, const Result<T>& result) {
  if (!result) showFailure(parent, result.error());
  return result.has_value();
}

/// A label that never takes its text for markup, as any that may hold a user's text must not.
QLabel* plainLabel(const QString& text = {}, QWidget* parent = nullptr);
/// The title of a section of a side panel.
QLabel* headingLabel(const QString& text);
/// A tooltip that wraps, and shows `text` as it is.
QString plainTip(const QString& text);

}  // namespace cairn
