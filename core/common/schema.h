#pragma once

#include <algorithm>
#include <functional>

#include "core/common/parameter.h"

namespace cairn {

/// Ties declared parameters to the members of a plain settings struct, whose initialisers are the defaults.
template <class Settings>
class Schema : public Declarations {
 public:
  /// The values of an enumeration are named by `parameter.choices`, in order.
  template <class Field>
  void declare(Field Settings::*member, Parameter parameter) {
    Binding binding;
    if constexpr (std::is_enum_v<Field>) {
      const auto names = parameter.choices;
      binding.get = [=](const Settings& settings) { return names.at(static_cast<size_t>(settings.*member)); };
      binding.set = [=](Settings& settings, const Value& value) {
        settings.*member = static_cast<Field>(std::ranges::find(names, std::get<std::string>(value)) - names.begin());
      };
    } else {
      binding.get = [=](const Settings& settings) { return settings.*member; };
      binding.set = [=](Settings& settings, const Value& value) { settings.*member = std::get<Field>(value); };
    }
    parameter.default_value = binding.get(Settings());
    parameters.push_back(std::move(parameter));
    bindings_.push_back(std::move(binding));
  }

  [[nodiscard]] Values valuesOf(const Settings& settings) const {
    Values values;
    for (size_t i = 0; i < parameters.size(); ++i) values[parameters[i].name] = bindings_[i].get(settings);
    return values;
  }

  /// `settings` with `changes` made, if each names a parameter and suits it.
  [[nodiscard]] Result<Settings> changed(Settings settings, const Values& changes) const {
    return guarded([&] {
      for (const auto& [name, value] : changes) {
        const Parameter* parameter = find(name);
        if (parameter == nullptr) throw Error("there is no parameter '{}'", name);
        bindings_[static_cast<size_t>(parameter - parameters.data())].set(settings, orThrow(parameter->accept(value)));
      }
      return settings;
    });
  }

  [[nodiscard]] Result<Settings> validated(const Settings& settings) const { return changed({}, valuesOf(settings)); }

  /// The first stage that must run again; the number of stages if none.
  [[nodiscard]] int firstChangedStage(const Settings& before, const Settings& after) const {
    int first = static_cast<int>(stages.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (bindings_[i].get(before) != bindings_[i].get(after)) first = std::min(first, parameters[i].stage);
    }
    return first;
  }

 private:
  struct Binding {
    std::function<Value(const Settings&)> get;
    std::function<void(Settings&, const Value&)> set;
  };
  std::vector<Binding> bindings_;
};

}  // namespace cairn
