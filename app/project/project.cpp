#include "app/project/project.h"

#include <set>
#include "core/formats/text/qt_text.h"

namespace cairn {

Item Item::ofFile(std::string kind, const Path& file, Values options) {
  const Path whole = absolutePath(file);
  return {.kind = std::move(kind),
          .name = whole.filename().string(),
          .files = {{"file", whole}},
          .options = std::move(options)};
}

Path Item::file(const std::string& role) const { return files.contains(role) ? files.at(role) : Path(); }

const plan::Anchors& PlanWork::anchorsOf(RunId run) const {
  static const plan::Anchors kNoAnchors;
  return runs.contains(run) ? runs.at(run) : kNoAnchors;
}

const PlanWork& Project::workOn(PlanId plan) const {
  static const PlanWork kNoWork;
  return plans.contains(plan) ? plans.at(plan) : kNoWork;
}

ItemId Project::add(Item item) {
  std::set<std::string> taken;
  for (const Item& other : items) {
    if (other.kind == item.kind) taken.insert(other.name);
  }
  item.id = ItemId{++last_id};
  // Recordings differ only in their folders.
  if (taken.contains(item.name) && item.name == item.file().filename()) {
    item.name = (item.file().parent_path().filename() / item.name).string();
  }
  // A file's name is bytes, and an item's must be text.
  const std::string stem = item.name = toQt(item.name).toStdString();
  for (int copy = 2; taken.contains(item.name); ++copy) item.name = fmt::format("{} ({})", stem, copy);
  return items.emplace_back(std::move(item)).id;
}

void Project::remove(ItemId id) {
  std::erase_if(items, [id](const Item& item) { return item.id == id; });
  plans.erase(PlanId(id));
  plan_prints.erase(PlanId(id));
  record_prints.erase(RunId(id));
  range_models.erase(RangeModelId(id));
  for (auto& [plan_id, work] : plans) {
    work.runs.erase(RunId(id));
    std::erase_if(work.round, [id](const RoundStop& stop) { return stop.route == id; });
  }
  for (Item& item : items) {
    if (item.made_from == id) item.made_from = {};
  }
}

void Project::relink(const Path& old_file, const Path& new_file) {
  for (Item& item : items) {
    for (auto& [role, file] : item.files) {
      const Path moved = absolutePath(new_file.parent_path() / file.lexically_relative(old_file.parent_path()));
      if (file == old_file) {
        file = absolutePath(new_file);
      } else if (!isPresent(file) && isPresent(moved)) {
        file = moved;
      }
    }
    if (const auto print = plan_prints.find(PlanId(item.id)); print != plan_prints.end())
      print->second.file = item.file();
  }
}

const Item* Project::find(ItemId id) const {
  const auto found = std::ranges::find(items, id, &Item::id);
  return found == items.end() ? nullptr : &*found;
}

Item* Project::find(ItemId id) { return const_cast<Item*>(std::as_const(*this).find(id)); }

std::vector<Item> Project::itemsOf(std::string_view kind) const {
  std::vector<Item> found;
  std::ranges::copy_if(items, std::back_inserter(found), [kind](const Item& item) { return item.kind == kind; });
  return found;
}

Values Project::valuesOf(const Tuning& tuning) const {
  const Values& defaults = tuning.presets.front().values;
  return settings.contains(tuning.name) ? overlaid(defaults, settings.at(tuning.name)) : defaults;
}

}  // namespace cairn
