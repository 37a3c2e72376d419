#include "app/project/project_file.h"
#include "app/project/drawn_plan_file.h"
#include "core/common/stored_settings.h"
#include "core/common/write_guard.h"
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

constexpr FileFormat kProjectFormat{"cairn-project", 1};

std::vector<JsonReader> optionalList(const JsonReader& json, std::string_view key) {
  return json.find(key) ? json[key].items() : std::vector<JsonReader>();
}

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

JsonWriter writeZone(const std::vector<plan::Pixel>& corners) {
  return JsonWriter().setEach("corners", corners,
                              [](plan::Pixel at) { return JsonWriter().set("x_px", at.x).set("y_px", at.y); });
}

JsonWriter writeStop(const RoundStop& stop) {
  return JsonWriter().set("mark", stop.mark).set("route", stop.route.number()).set("wait_s", stop.wait_s);
}

JsonWriter writePlanWork(const PlanWork& work, const Project& project) {
  JsonWriter json;
  if (work.m_per_px) json.set("m_per_px", *work.m_per_px);
  std::vector<JsonWriter> runs;
  for (const auto& [id, anchors] : work.runs) {
    if (project.find(id) == nullptr) continue;
    JsonWriter run = JsonWriter().set("run", id.number());
    if (anchors.start) run.set("start", writePin(*anchors.start).set("heading_rad", anchors.start->heading_rad));
    if (!anchors.unplaced.empty()) {
      run.setEach("unplaced", anchors.unplaced, [](const auto& span) {
        return JsonWriter().set("first", static_cast<int>(span.first)).set("end", static_cast<int>(span.second));
      });
    }
    if (!anchors.track.empty()) run.set("track", writeTrack(anchors.track));
    runs.push_back(run.setEach("pins", anchors.pins, writePin));
  }
  if (work.origin) json.set("origin", JsonWriter().set("x_px", work.origin->x).set("y_px", work.origin->y));
  if (work.drawn) json.set("drawn", writeDrawnPlan(*work.drawn));
  if (!work.zones.empty()) json.setEach("zones", work.zones, writeZone);
  if (!work.round.empty()) json.setEach("round", work.round, writeStop);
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
    plan::Anchors& anchors = work.runs[RunId(ItemId{run["run"].integer(1)})];
    if (const auto start = run.find("start"))
      anchors.start = plan::Start{readPin(*start), (*start)["heading_rad"].number()};
    for (const JsonReader& pin : run["pins"].items()) anchors.setPin(readPin(pin));
    for (const JsonReader& span : optionalList(run, "unplaced"))
      anchors.unplaced.emplace_back(span["first"].integer(), span["end"].integer());
    if (const auto track = run.find("track")) anchors.track = readTrack(*track);
  }
  if (const auto origin = json.find("origin")) work.origin = readPixel(*origin);
  if (const auto drawn = json.find("drawn")) work.drawn = readDrawnPlan(*drawn);
  for (const JsonReader& zone : optionalList(json, "zones"))
    std::ranges::transform(zone["corners"].items(), std::back_inserter(work.zones.emplace_back()), readPixel);
  for (const JsonReader& stop : optionalList(json, "round"))
    work.round.push_back({stop["mark"].integer(), RouteId(ItemId{stop["route"].integer()}), stop["wait_s"].number(0)});
  return work;
}

JsonWriter writePlanPrint(const PlanPrint& print) {
  const auto& [width_px, height_px, m_per_px, origin] = print.frame;
  return JsonWriter()
      .set("width_px", width_px)
      .set("height_px", height_px)
      .set("m_per_px", m_per_px)
      .set("origin", std::vector{origin.position.x_m, origin.position.y_m, origin.heading_rad})
      .set("has_scale", print.has_scale)
      .set("thumbnail", print.thumbnail);
}

PlanPrint readPlanPrint(const JsonReader& json, const Path& file) {
  const auto origin = json["origin"].numbers(3);
  return {file,
          {json["width_px"].integer(1),
           json["height_px"].integer(1),
           json["m_per_px"].number(1e-9),
           {{origin[0], origin[1]}, origin[2]}},
          json["has_scale"].flag(),
          json["thumbnail"].numbers(json["thumbnail"].items().size())};
}

JsonWriter writeRecordPrint(const std::pair<const size_t, RecordPrint>& entry) {
  const auto& [odometry, readings] = entry.second;
  return JsonWriter()
      .set("record", static_cast<int>(entry.first))
      .set("x_m", odometry.x_m)
      .set("y_m", odometry.y_m)
      .set("readings", readings);
}

// A file outside the project's folder may move with that folder or stay behind, so it is named both ways.
JsonWriter writeDataFile(const std::string& role, const Path& file, const Path& folder) {
  // JSON holds only UTF-8, which a file's name need not be.
  const bool is_escaped = toQt(file).toStdString() != file.string();
  const auto spelled = [is_escaped](const Path& path) {
    return is_escaped ? QByteArray(path.c_str()).toPercentEncoding("/").toStdString() : path.string();
  };
  JsonWriter json = JsonWriter().set("role", role).set("path", spelled(file.lexically_relative(folder)));
  if (is_escaped) json.set("percent_encoded", true);
  return liesWithin(file, folder) ? json : json.set("or", spelled(file));
}

Path readDataFile(const JsonReader& json, const Path& folder) {
  const auto path_at = [&json](const char* key) -> Path {
    const std::string text = json[key].text();
    return json.find("percent_encoded") ? QByteArray::fromPercentEncoding(text.c_str()).toStdString() : text;
  };
  const Path beside = absolutePath(folder / path_at("path"));
  return json.find("or") && !isPresent(beside) ? path_at("or") : beside;
}

JsonWriter writeItem(const Item& item, const Project& project, const Path& folder) {
  JsonWriter json = JsonWriter()
                        .set("id", static_cast<int>(item.id))
                        .set("kind", item.kind)
                        .set("name", item.name)
                        .set("shown", item.shown);
  json.setEach("files", item.files, [&](const auto& file) { return writeDataFile(file.first, file.second, folder); });
  json.set("options", JsonWriter(item.options));
  if (project.find(item.made_from) != nullptr) json.set("made_from", item.made_from.number());
  if (const auto work = project.plans.find(PlanId(item.id)); work != project.plans.end())
    json.set("plan", writePlanWork(work->second, project));
  if (const auto print = project.plan_prints.find(PlanId(item.id)); print != project.plan_prints.end())
    json.set("marked_picture", writePlanPrint(print->second));
  if (const auto prints = project.record_prints.find(RunId(item.id)); prints != project.record_prints.end())
    json.setEach("pinned_records", prints->second, writeRecordPrint);
  if (const auto stored = project.range_models.find(RangeModelId(item.id)); stored != project.range_models.end())
    json.set("model", range::writeModel(*stored->second.model));
  return json;
}

void readItem(const JsonReader& json, const Path& folder, Project& project) {
  Item item{ItemId{json["id"].integer(1)}, json["kind"].text(), json["name"].text(), {},
            json["options"].values(),      json["shown"].flag()};
  if (project.find(item.id) != nullptr) json["id"].fail("another item has the same id");
  for (const JsonReader& file : json["files"].items()) item.files[file["role"].text()] = readDataFile(file, folder);
  for (const auto& [role, file] : item.files) WriteGuard::noteInput(file);
  if (const auto work = json.find("plan")) project.plans[PlanId(item.id)] = readPlanWork(*work);
  if (const auto model = json.find("model"))
    project.range_models[RangeModelId(item.id)] = {std::make_shared<const range::Model>(range::readModel(*model))};
  if (const auto print = json.find("marked_picture"))
    project.plan_prints[PlanId(item.id)] = readPlanPrint(*print, item.file());
  for (const JsonReader& print : optionalList(json, "pinned_records")) {
    project.record_prints[RunId(item.id)][static_cast<size_t>(print["record"].integer())] = {
        {print["x_m"].number(), print["y_m"].number()}, print["readings"].number()};
  }
  if (const auto run = json.find("made_from")) item.made_from = RunId(ItemId{run->integer(1)});
  // Where release 0.1.0 kept that.
  for (const char* name : {"run", "drawn-from"}) {
    const auto option = item.options.extract(name);
    if (const int* id = option ? std::get_if<int>(&option.mapped()) : nullptr) item.made_from = RunId(ItemId{*id});
  }
  project.last_id = std::max(project.last_id, static_cast<int>(item.id));
  project.items.push_back(std::move(item));
}

}  // namespace

bool isProjectName(const Path& path) { return endingOf(path) == "cairn"; }

Result<Project> loadProject(const Path& path, const std::vector<const Tuning*>& tunings) {
  return guarded([&] {
    const JsonReader json = JsonReader::open(path, kProjectFormat);
    Project project;
    for (const JsonReader& item : json["items"].items()) readItem(item, absolutePath(path).parent_path(), project);
    if (const auto last_id = json.find("last_id")) project.last_id = std::max(project.last_id, last_id->integer());
    for (Item& item : project.items) {
      const Item* run = project.find(item.made_from);
      if (run == nullptr || run->kind != kRunKind) item.made_from = {};
    }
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
  return guarded([&] { orThrow(writeFile(path, orThrow(projectText(project, path), path.string()))); });
}

Result<std::string> projectText(const Project& project, const Path& path) {
  const Path folder = absolutePath(path).parent_path();
  return JsonWriter(kProjectFormat)
      .set("last_id", project.last_id)
      .setEach("items", project.items, [&](const Item& item) { return writeItem(item, project, folder); })
      .setEach("settings", project.settings,
               [](const auto& method) {
                 return JsonWriter().set("method", method.first).set("values", JsonWriter(method.second));
               })
      .text();
}

}  // namespace cairn
