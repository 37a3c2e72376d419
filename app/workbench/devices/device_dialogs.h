#pragma once

#include <QString>
#include <optional>

#include "core/common/schema.h"

class QComboBox;
class QWidget;

namespace cairn::devices {

/// Nothing if the user cancels.
std::optional<Values> askForValues(QWidget* parent, const QString& title, const Declarations& declarations,
                                   Values values);

/// What was last used under `key`, as far as it is still valid.
Values rememberedValues(const QString& key, const Declarations& declarations);
void rememberValues(const QString& key, const Values& values);

template <class Settings>
Settings remembered(const QString& key) {
  return Settings::schema().changed({}, rememberedValues(key, Settings::schema())).value_or(Settings());
}

/// Asks, and remembers the answer under `key` unless that is empty.
template <class Settings>
std::optional<Settings> askForSettings(QWidget* parent, const QString& title, const Settings& settings,
                                       const QString& key) {
  const auto values = askForValues(parent, title, Settings::schema(), Settings::schema().valuesOf(settings));
  if (!values) return std::nullopt;
  if (!key.isEmpty()) rememberValues(key, *values);
  return Settings::schema().changed(settings, *values).value_or(settings);
}

/// A field to type into, whose list is made anew each time that it opens.
QComboBox* makeListedField(const QString& name, std::function<std::vector<std::string>()> list);

/// For a message from the devices, which begins in lower case and has no full stop.
QString asSentence(const QString& text);

}  // namespace cairn::devices
