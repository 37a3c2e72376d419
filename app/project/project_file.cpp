#include "app/project/project_file.h"
#include "core/common/stored_settings.h"
#include "core/common/write_guard.h"

namespace cairn {
namespace {

constexpr FileFormat kProjectFormat{"cairn-project", 1};

JsonWriter writePin(const plan::Pin& pin) {
  return JsonWriter().set("record", static_cast<int>(pin.record)).set("x_px", pin.at.x).set("y_px", pin.at.y);
}

plan::Pixel readPixel(const JsonReader& json) { return {json["x_px"].number(), json["y_px"].number()}; }

plan::Pin readPin(const JsonReader& json) { return {static_cast<size_t>(json["record"].integer()), readPixel(json)}; }

JsonWriter writeMark(const plan::Mark& mark) {
  return JsonWriter()
      .set("id", mark.id)
      .set("kind", mark.kindName())
      .set("name", mark.name)
      .set("x_px", mark.at.x)
      .set("y_px", mark.at.y)
      .set("note", mark.note);
}

plan::Mark readMark(const JsonReader& json) {
  const auto& names = plan::Mark::kKindNames;
  const auto* const kind = std::ranges::find(names, json["kind"].text());
  if (kind == names.end()) json["kind"].fail("must be made, accepted or rejected");
  return {json["id"].integer(1), readPixel(json), static_cast<plan::Mark::Kind>(kind - names.begin()),
          json["name"].text(), json["note"].text()};
}

JsonWriter writePlanWork(const PlanWork& work, const Project& project) {
  JsonWriter json;
  if (work.m_per_px) json.set("m_per_px", *work.m_per_px);
  std::vector<JsonWriter> runs;
  for (const auto& [id, anchors] : work.runs) {
    if (project.find(id) == nullptr) continue;
    JsonWriter run = JsonWriter().set("run", static_cast<int>(id));
    if (anchors.start) run.set("start", writePin(*anchors.start).set("heading_rad", anchors.start->heading_rad));
    runs.push_back(run.setEach("pins", anchors.pins, writePin));
  }
  return json.set("runs", runs).setEach("marks", work.marks, writeMark);
}

PlanWork readPlanWork(const JsonReader& json) {
  PlanWork work;
  if (const auto scale = json.find("m_per_px")) work.m_per_px = scale->number(1e-9);
  for (const JsonReader& mark : json["marks"].items()) work.marks.push_back(readMark(mark));
  std::ranges::sort(work.marks, {}, &plan::Mark::id);
  if (const auto twin = std::ranges::adjacent_find(work.marks, {}, &plan::Mark::id); twin != work.marks.end()) {
    json["marks"].fail(fmt::format("two marks have the id {}", twin->id));
  }
  for (const JsonReader& run : json["runs"].items()) {
    plan::Anchors& anchors = work.runs[ItemId{run["run"].integer(1)}];
    if (const auto start = run.find("start"))
      anchors.start = plan::Start{readPin(*start), (*start)["heading_rad"].number()};
    for (const JsonReader& pin : run["pins"].items()) anchors.setPin(readPin(pin));
  }
  return work;
}

// A file outside the project's folder may move with that folder or stay behind, so it is named both ways.
JsonWriter writeDataFile(const std::string& role, const Path& file, const Path& folder) {
  JsonWriter json = JsonWriter().set("role", role).set("path", file.lexically_relative(folder).string());
  return liesWithin(file, folder) ? json : json.set("or", file.string());
}

Path readDataFile(const JsonReader& json, const Path& folder) {
  const Path beside = absolutePath(folder / json["path"].text());
  const auto other = json.find("or");
  return other && !isPresent(beside) ? Path(other->text()) : beside;
}

JsonWriter writeItem(const Item& item, const Project& project, const Path& folder) {
  JsonWriter json = JsonWriter()
                        .set("id", static_cast<int>(item.id))
                        .set("kind", item.kind)
                        .set("name", item.name)
                        .set("shown", item.shown);
  json.setEach("files", item.files, [&](const auto& file) { return writeDataFile(file.first, file.second, folder); });
  json.set("options", JsonWriter(item.options));
  if (project.plans.contains(item.id)) json.set("plan", writePlanWork(project.plans.at(item.id), project));
  if (project.range_models.contains(item.id))
    json.set("model", range::writeModel(*project.range_models.at(item.id).model));
  return json;
}

void readItem(const JsonReader& json, const Path& folder, Project& project) {
  Item item{ItemId{json["id"].integer(1)}, json["kind"].text(), json["name"].text(), {},
            json["options"].values(),      json["shown"].flag()};
  if (project.find(item.id) != nullptr) json["id"].fail("another item has the same id");
  for (const JsonReader& file : json["files"].items()) item.files[file["role"].text()] = readDataFile(file, folder);
  for (const auto& [role, file] : item.files) WriteGuard::noteInput(file);
  if (const auto work = json.find("plan")) project.plans[item.id] = readPlanWork(*work);
  if (const auto model = json.find("model"))
    project.range_models[item.id] = {std::make_shared<const range::Model>(range::readModel(*model))};
  project.items.push_back(std::move(item));
}

}  // namespace

bool isProjectName(const Path& path) { return endingOf(path) == "cairn"; }

Result<Project> loadProject(const Path& path, const std::vector<const Tuning*>& tunings) {
  return guarded([&] {
    const JsonReader json = JsonReader::open(path, kProjectFormat);
    Project project;
    for (const JsonReader& item : json["items"].items()) readItem(item, absolutePath(path).parent_path(), project);
    for (const JsonReader& method : json["settings"].items()) {
      const std::string name = method["method"].text();
      const auto tuning = std::ranges::find(tunings, name, &Tuning::name);
      const Values values = method["values"].values();
      project.settings[name] =
          tuning == tunings.end() ? values : orThrow(completeStored(**tuning, values), method["values"].where());
    }
    return project;
  });
}

Result<void> saveProject(const Project& project, const Path& path) {
  const Path folder = absolutePath(path).parent_path();
  return JsonWriter(kProjectFormat)
      .setEach("items", project.items, [&](const Item& item) { return writeItem(item, project, folder); })
      .setEach("settings", project.settings,
               [](const auto& method) {
                 return JsonWriter().set("method", method.first).set("values", JsonWriter(method.second));
               })
      .save(path);
}

}  // namespace cairn
