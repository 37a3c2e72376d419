// The body of a model file holds the panoramas, then the views from the middles of the links. What is quick to learn is
// learned again on loading.

#include <opencv2/core.hpp>

#include "core/common/container.h"
#include "core/omni/model.h"
#include "core/omni/morph/survey.h"

namespace cairn::omni {
namespace {

constexpr FileFormat kModelFormat{"cairn-omni-model", 1};
constexpr size_t kLargestModelBytes = size_t{4} << 30;

JsonWriter writeView(const View& view) {
  JsonWriter json;
  json.set("x_m", view.place.position.x_m)
      .set("y_m", view.place.position.y_m)
      .set("channels", view.panorama.channels());
  if (view.place.heading_rad) json.set("heading_rad", *view.place.heading_rad);
  if (view.place.situation) json.set("situation", *view.place.situation);
  return json;
}

JsonWriter writeSurvey(const Survey& survey) {
  std::vector<double> links;
  for (const auto [from, to] : survey.mesh.links)
    links.insert(links.end(), {static_cast<double>(from), static_cast<double>(to)});
  std::vector<double> triangles;
  for (const Triangle& triangle : survey.mesh.triangles)
    triangles.insert(triangles.end(), triangle.begin(), triangle.end());
  JsonWriter json;
  return json.set("horizon", survey.horizon)
      .set("overruled_headings", survey.overruled_headings)
      .set("headings_rad", survey.headings_rad)
      .set("links", links)
      .set("triangles", triangles)
      .set("roughnesses", survey.roughnesses);
}

Camera readCamera(const JsonReader& json) {
  Camera camera{{json["width_px"].integer(1, 100'000), json["height_px"].integer(1, 100'000)}};
  if (const auto mirror = json.find("mirror"))
    camera.mirror = orThrow(Mirror::schema().changed({}, mirror->values()), mirror->where());
  return camera;
}

View readView(const JsonReader& json, cv::Size size, ContainerReader& body) {
  View view{cv::Mat(size, CV_8UC(json["channels"].integer(1, 3))), {{json["x_m"].number(), json["y_m"].number()}}};
  std::ranges::copy(body.takeBytes(view.panorama.total() * view.panorama.elemSize()), view.panorama.data);
  if (const auto heading = json.find("heading_rad")) view.place.heading_rad = heading->number();
  if (const auto situation = json.find("situation")) view.place.situation = situation->integer(-1'000'000'000);
  return view;
}

Mesh readMesh(const JsonReader& json, size_t views) {
  const auto indices = [&](std::string_view key) {
    std::vector<size_t> all;
    for (const JsonReader& item : json[key].items())
      all.push_back(static_cast<size_t>(item.integer(0, static_cast<int>(views) - 1)));
    return all;
  };
  Mesh mesh;
  const std::vector<size_t> ends = indices("links");
  for (size_t i = 1; i < ends.size(); i += 2) mesh.links.push_back({ends[i - 1], ends[i]});
  bool is_sound =
      std::ranges::is_sorted(mesh.links) && std::ranges::none_of(mesh.linksByPlace(views), &std::vector<size_t>::empty);
  const std::vector<size_t> corners = indices("triangles");
  for (size_t i = 2; i < corners.size(); i += 3) {
    const auto [a, b, c] = mesh.triangles.emplace_back(Triangle{corners[i - 2], corners[i - 1], corners[i]});
    is_sound = is_sound && std::max({mesh.find(a, b), mesh.find(b, c), mesh.find(c, a)}) < mesh.links.size();
  }
  if (!is_sound) json.fail("the model is damaged: its links do not join its views");
  return mesh;
}

Survey readSurvey(const JsonReader& json, size_t views, cv::Size size, ContainerReader& body) {
  Survey survey{.mesh = readMesh(json, views),
                .headings_rad = json["headings_rad"].numbers(views),
                .horizon = json["horizon"].number(0, 1),
                .overruled_headings = json["overruled_headings"].flag()};
  survey.roughnesses = json["roughnesses"].numbers(survey.mesh.links.size());
  while (survey.middles.size() < survey.mesh.links.size()) {
    const std::string_view middle = body.takeBytes(static_cast<size_t>(size.area()));
    survey.middles.emplace_back(middle.begin(), middle.end());
  }
  return survey;
}

}  // namespace

Result<void> Model::save(const Path& path) const {
  return guarded([&] {
    const Camera& camera = unwrapper().camera();
    JsonWriter camera_json;
    camera_json.set("width_px", camera.image_size.width).set("height_px", camera.image_size.height);
    if (camera.mirror) camera_json.set("mirror", JsonWriter(Mirror::schema().valuesOf(*camera.mirror)));
    JsonWriter head(kModelFormat);
    head.set("settings", JsonWriter(Settings::schema().valuesOf(settings())))
        .set("camera", camera_json)
        .setEach("views", views(), writeView);
    if (survey() != nullptr) head.set("atlas", writeSurvey(*survey()));

    ContainerWriter file = orThrow(guarded([&] { return ContainerWriter(head); }), path.string());
    const size_t middles = survey() != nullptr ? survey()->middles.size() : 0;
    file.reserve((3 * views().size() + middles) * static_cast<size_t>(unwrapper().size().area()));
    for (const View& view : views()) {
      const cv::Mat& panorama = view.panorama;
      for (int row = 0; row < panorama.rows; ++row)
        file.putAll<uint8_t>({panorama.ptr(row), panorama.elemSize() * static_cast<size_t>(panorama.cols)});
    }
    for (size_t i = 0; i < middles; ++i) file.putAll<int8_t>(survey()->middles[i]);
    const std::string bytes = std::move(file).finish();
    if (bytes.size() > kLargestModelBytes)
      throw Error("{}: the model is larger than 4 GB; teach fewer or smaller images", path.string());
    orThrow(writeFile(path, bytes));
  });
}

bool Model::isModelFile(const Path& path) { return ContainerReader::isFileOf(kModelFormat, path); }

Result<Model> Model::load(const Path& path, const Progress& progress) {
  return guarded([&] {
    std::string file = orThrow(readFile(path, kLargestModelBytes));
    ContainerReader body(file, path.string(), kModelFormat, "model");
    const JsonReader& head = body.head();
    const Settings settings =
        orThrow(Settings::schema().changed({}, head["settings"].values()), head["settings"].where());
    const Unwrapper unwrapper = orThrow(Unwrapper::of(readCamera(head["camera"]), settings.width_px), path.string());
    std::vector<View> views;
    for (const JsonReader& view : head["views"].items()) views.push_back(readView(view, unwrapper.size(), body));
    std::optional<Survey> survey;
    if (settings.method == Method::kMorph) survey = readSurvey(head["atlas"], views.size(), unwrapper.size(), body);
    std::string().swap(file);
    return orThrow(
        guarded([&] { return build(std::move(views), unwrapper, settings, survey ? &*survey : nullptr, progress); }),
        path.string());
  });
}

}  // namespace cairn::omni
