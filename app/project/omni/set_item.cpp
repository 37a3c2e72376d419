#include "app/project/omni/set_item.h"

#include <fmt/format.h>

#include "core/common/text.h"

namespace cairn::omni {

Item itemOfPictures(const std::vector<Path>& paths) {
  Item item = Item::ofFile(kImageSetKind, paths.front());
  if (paths.size() > 1) item.name += fmt::format(" and {} more", paths.size() - 1);
  item.files.clear();
  for (const Path& path : paths) item.files[fmt::format("picture {:06}", item.files.size() + 1)] = absolutePath(path);
  return item;
}

SetOptions SetOptions::of(const Item& item) {
  SetOptions options;
  for (const auto& [name, value] : item.options) {
    if (name == "panoramas") {
      options.panoramas = value == Value(true);
    } else if (name == "topic") {
      options.topic = toText(value);
    } else if (name == "every") {
      options.every = static_cast<int>(std::clamp(toNumber(toText(value)).value_or(0), 0.0, 1e6));
    } else if (name == "toggled") {
      for (const std::string& word : splitAt(toText(value), " ")) {
        if (const double image = toNumber(word).value_or(-1); image >= 0 && image < 1e9)
          options.toggled.insert(static_cast<size_t>(image));
      }
    } else {
      options.mirror[name] = value;
    }
  }
  return options;
}

Values SetOptions::values() const {
  Values values = mirror;
  if (panoramas) values["panoramas"] = true;
  if (!topic.empty()) values["topic"] = topic;
  if (every > 0) values["every"] = every;
  if (!toggled.empty()) values["toggled"] = fmt::format("{}", fmt::join(toggled, " "));
  return values;
}

CameraHint SetOptions::hintFor(const Path& set_path) const {
  if (panoramas) return {.gives_panoramas = true};
  return {.mirror = orThrow(Mirror::schema().changed(CameraHint::besides(set_path).mirror, mirror))};
}

std::vector<bool> SetOptions::taughtOf(ImageSet set) const {
  if (every > 0) set.teachEvery(static_cast<size_t>(every));
  for (const size_t image : toggled) {
    if (image < set.size()) set.taught[image].flip();
  }
  return set.taught;
}

void SetOptions::toggle(size_t image) {
  if (toggled.erase(image) == 0) toggled.insert(image);
}

}  // namespace cairn::omni
