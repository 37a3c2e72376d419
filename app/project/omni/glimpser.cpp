#include "app/project/omni/glimpser.h"

#include "core/formats/picture.h"
#include "core/omni/camera/mirror_finder.h"

namespace cairn::omni {
namespace {

constexpr int kShownWidthPx = 720;
constexpr int kLivePollMs = 30;

void addWeights(Glimpse& glimpse, const Model& model, const Estimate& estimate) {
  const std::vector<int>& labels = model.situations().labels;
  const auto recognised = static_cast<size_t>(std::ranges::find(labels, estimate.situation) - labels.begin());
  const std::vector<size_t>& members = model.situations().members[recognised];
  const Point span = model.views()[members.back()].place.position - model.views()[members.front()].place.position;
  const bool runs_along_x = std::abs(span.x_m) >= std::abs(span.y_m);
  glimpse.weights = model.weights(recognised, runs_along_x ? Point{1, 0} : Point{0, 1});
  glimpse.weights_axis = runs_along_x ? "x" : "y";
  glimpse.weights_situation = estimate.situation;
}

}  // namespace

struct Glimpser::Tools {
  ImageReader reader;
  ImageFile file;
  Result<cv::Mat> image;
  std::optional<Unwrapper> unwrapper;
  /// Found in the live camera's own frames, for when no model knows it.
  std::optional<Camera> live_camera;

  void show(Glimpse& glimpse, const cv::Mat& picture) {
    glimpse.image = toImage(picture).convertToFormat(QImage::Format_RGB32);
    glimpse.panorama = glimpse.mirror ? QImage() : glimpse.image;
    if (!glimpse.mirror || !glimpse.mirror->isPlaced()) return;
    const Camera camera{picture.size(), glimpse.mirror};
    if (!unwrapper || unwrapper->camera() != camera) unwrapper = orThrow(Unwrapper::of(camera, kShownWidthPx));
    cv::Mat panorama = orThrow(unwrapper->unwrap(picture));
    panorama.setTo(cv::Scalar::all(128), unwrapper->hidden());
    glimpse.panorama = toImage(panorama);
  }

  void lookAt(Glimpse& glimpse, const Study& study, size_t index) {
    if (file != study.set.files[index] || !image) image = reader.read(file = study.set.files[index]);
    show(glimpse, orThrow(image));
    if (study.own.model && study.own.estimates.size() > index) {
      glimpse.estimate = orThrow(study.own.estimates[index]);
      glimpse.model_width_px = study.unwrapper->size().width;
    }
    const Trial* linear = study.linearTrial();
    if (linear != nullptr && linear->estimates.size() > index)
      addWeights(glimpse, *linear->model, orThrow(linear->estimates[index]));
  }

  void lookAt(Glimpse& glimpse, const Study& study, const cv::Mat& picture) {
    const bool is_known = study.unwrapper && study.unwrapper->camera().image_size == picture.size();
    if (!is_known && (!live_camera || live_camera->image_size != picture.size())) {
      const auto found = findMirror({&picture, 1});
      live_camera = {picture.size(), found ? std::optional(*found) : std::nullopt};
    }
    glimpse.mirror = is_known ? study.unwrapper->camera().mirror : live_camera->mirror;
    show(glimpse, picture);
    if (!study.own.model) return;
    glimpse.estimate = orThrow(study.own.model->locate(picture), "the live camera is not the one that was taught");
    glimpse.model_width_px = study.unwrapper->size().width;
    if (const Trial* linear = study.linearTrial())
      addWeights(glimpse, *linear->model, orThrow(linear->model->locate(picture)));
  }

  /// Whatever was made before a failure is still shown.
  template <class Source>
  Glimpse glimpseOf(Glimpse glimpse, const Study& study, const Source& source) {
    if (const auto done = guarded([&] { lookAt(glimpse, study, source); }); !done)
      glimpse.failure = done.error().what();
    return glimpse;
  }
};

Glimpser::Glimpser(Workspace& workspace, PanoramaSession& session)
    : workspace_(workspace),
      session_(session),
      tools_(std::make_shared<Tools>()),
      glimpse_(
          workspace.jobs(), "Unwrapping", [this] { return gather(); }, look,
          [this] {
            none_.failure = glimpse_.failure();
            Q_EMIT changed();
          }) {
  connect(&session, &PanoramaSession::changed, this, &Glimpser::followSource);
  connect(&session.cursor(), &Cursor::moved, this, &Glimpser::followSource);
  connect(&workspace.runs(), &Runs::changed, this, &Glimpser::followSource);
  connect(&ticks_, &QTimer::timeout, this, &Glimpser::takeLiveFrame);
  followSource();
}

std::shared_ptr<FrameFeed> Glimpser::liveFeed() const {
  for (const RunEntry& run : workspace_.runs().all()) {
    if (run.frames) return run.frames;
  }
  return nullptr;
}

void Glimpser::setLive(bool live) {
  wants_live_ = live;
  frames_ = {};
  followSource();
}

void Glimpser::followSource() {
  isLive() ? ticks_.start(kLivePollMs) : ticks_.stop();
  workspace_.jobs().refresh(Pace::kKeepUp);
}

void Glimpser::takeLiveFrame() {
  if (!isLive() || glimpse_.isBusy()) return;
  const std::shared_ptr<FrameFeed> feed = liveFeed();
  if (std::exchange(followed_feed_, feed).lock() != feed) frames_ = {};
  if (auto frame = frames_.take(*feed)) frame_ = std::make_shared<const LiveFrame>(std::move(*frame));
  workspace_.jobs().refresh(Pace::kKeepUp);
}

std::optional<Glimpser::Input> Glimpser::gather() const {
  if (isLive()) return frame_ ? std::optional(Input{tools_, session_.study(), frame_}) : std::nullopt;
  const size_t index = session_.cursor().position();
  if (index >= session_.study()->set.size()) return std::nullopt;
  return Input{tools_, session_.study(), nullptr, index, session_.mirror()};
}

Glimpse Glimpser::look(const Input& input, const Glimpse* /*earlier*/, const Progress& /*progress*/) {
  const auto& [tools, study, frame, index, mirror] = input;
  return frame ? tools->glimpseOf({.is_live = true, .is_simulated = frame->simulated}, *study, frame->picture)
               : tools->glimpseOf({.mirror = mirror, .is_simulated = study->set.is_simulated}, *study, index);
}

}  // namespace cairn::omni
