#include "app/workbench/omni/panorama_page.h"

#include <QLabel>
#include <QTabWidget>

#include "app/project/plan_layers.h"
#include "app/workbench/omni/picture_views.h"
#include "app/workbench/omni/places_view.h"
#include "app/workbench/omni/study_plots.h"
#include "app/workbench/omni/teaching_panel.h"
#include "app/workbench/project_tree.h"
#include "core/common/text.h"
#include "core/formats/text/qt_text.h"
#include "widgets/banner.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/splitter.h"
#include "widgets/table_view.h"

namespace cairn::omni {

PanoramaPage::PanoramaPage(PanoramaState& state)
    : state_(state),
      workspace_(state.workspace),
      session_(state.session),
      glimpser_(state.glimpser),
      banner_(new Banner),
      score_(new ScoreBar(workspace_.document(), tuning(), "blur")),
      answer_(shrinkingLabel()),
      mirror_(new MirrorView),
      panorama_(new SectorView),
      weights_(new WeightView),
      own_plot_(new Plot("estimates")),
      other_plot_(new Plot("other-estimates")),
      overlap_(new Plot("overlap")),
      places_(new PlacesView(state.workspace.plans())),
      tables_(new QTabWidget),
      scores_(new TableView("scores")),
      images_(new TableView("images")) {
  arrange();
  connectViews();
  connect(&session_, &PanoramaSession::changed, this, &PanoramaPage::showStudy);
  connect(&glimpser_, &Glimpser::changed, this, &PanoramaPage::showGlimpse);
  connect(&state.workspace.document(), &Document::changed, this, &PanoramaPage::showMirror);
  showStudy();
  showGlimpse();
}

void PanoramaPage::arrange() {
  answer_->setObjectName("answer");
  answer_->setIndent(6);
  scores_->setHint("Scores need true positions and a model");
  tables_->setDocumentMode(true);
  tables_->addTab(scores_, "Scores");
  tables_->addTab(score_->plot(), "Tuning");
  tables_->addTab(overlap_, "Overlap");
  tables_->addTab(images_, "Images");
  QWidget* strips = splitter("panorama/strips", Qt::Vertical, {{panorama_, 50}, {weights_, 50}});
  QWidget* pictures = splitter("panorama/pictures", Qt::Horizontal, {{mirror_, 40}, {strips, 60}});
  plots_ = splitter("panorama/plots", Qt::Horizontal, {{own_plot_, 50}, {other_plot_, 50}});
  below_ = splitter("panorama/below", Qt::Horizontal, {{places_, 50}, {tables_, 50}});
  stackRows(*this, {banner_, score_, answer_,
                    splitter("panorama/rows", Qt::Vertical, {{pictures, 39}, {plots_, 32}, {below_, 29}})});
}

QWidget* PanoramaPage::makeSidePanel() { return new TeachingPanel(state_); }

void PanoramaPage::connectViews() {
  Cursor* cursor = &session_.cursor();
  connect(mirror_, &MirrorView::adjusted, &session_, &PanoramaSession::adjustMirror);
  connect(mirror_, &PictureView::dragBegan, &workspace_.document(), &Document::beginGesture);
  connect(mirror_, &PictureView::dragEnded, &workspace_.document(), &Document::endGesture);
  connect(places_, &PlacesView::imageClicked, cursor, &Cursor::moveTo);
  connect(places_, &PlacesView::imageToggled, &session_, &PanoramaSession::toggleTaught);
  for (const Plot* plot : {own_plot_, other_plot_, overlap_})
    connect(plot, &Plot::clicked, this, &PanoramaPage::moveToDistance);
  connect(images_, &TableView::rowsChosen, this, [cursor](const std::vector<size_t>& rows) {
    if (!rows.empty()) cursor->moveTo(rows.front());
  });
}

void PanoramaPage::moveToDistance(double along_m) {
  const auto study = session_.study();
  if (study->along_m.empty()) return;
  const auto nearest =
      std::ranges::min_element(study->along_m, {}, [&](double at_m) { return std::abs(at_m - along_m); });
  session_.cursor().moveTo(static_cast<size_t>(nearest - study->along_m.begin()));
}

void PanoramaPage::showStudy() {
  const auto study = session_.study();
  own_plot_->setContent(estimatesPlot(*study, study->own));
  other_plot_->setContent(estimatesPlot(*study, study->other));
  other_plot_->setVisible(!study->has_given_model);
  // Pictures alone get the whole page.
  plots_->setVisible(study->has_places);
  below_->setVisible(study->has_places || study->own.model);
  weights_->setVisible(study->has_places || study->linearTrial() != nullptr);
  overlap_->setContent(overlapPlot(*study));
  places_->showStudy(study);
  scores_->setTable(scoresTable(*study));
  const auto score = scoreOf(*study);
  score ? score_->add(*score) : score_->clear("A score needs images with poses that are not taught");
  score_->setVisible(study->has_places && !study->has_given_model);
  images_->setTable(study->images);
  const bool is_loose = study->own.model && !study->has_places;
  if (std::exchange(showed_loose_, is_loose) != is_loose) tables_->setCurrentWidget(is_loose ? images_ : scores_);
  showStatus();
}

void PanoramaPage::showGlimpse() {
  const Glimpse& glimpse = glimpser_.glimpse();
  const auto study = session_.study();
  const size_t image = session_.cursor().position();
  const bool is_of_set = !glimpse.is_live && study->has_places && image < study->set.size();
  mirror_->setVisible(glimpse.mirror || glimpse.image.isNull());
  mirror_->showImage(glimpse);
  panorama_->showGlimpse(glimpse);
  weights_->showGlimpse(glimpse);
  places_->showEstimate(glimpse.estimate, is_of_set ? std::optional(image) : std::nullopt);
  images_->markRow(image < study->images.row_count ? std::optional(image) : std::nullopt);
  for (Plot* plot : {own_plot_, other_plot_, overlap_}) {
    plot->setCursorAt(is_of_set && !study->along_m.empty() ? std::optional(study->along_m[image]) : std::nullopt);
  }

  std::vector<std::string> parts;
  if (glimpse.is_live) parts.push_back(fmt::format("Live, {} frames skipped", glimpser_.skippedFrames()));
  if (const auto& estimate = glimpse.estimate) {
    const Point position = estimate->pose.position;
    parts.push_back(fmt::format("{}x {:.3f} m, y {:.3f} m, heading {:.1f}°", estimate->is_located ? "" : "Best guess: ",
                                position.x_m, position.y_m, rounded(degrees(estimate->pose.heading_rad), 1) + 0.0));
    parts.push_back(statusOf(*estimate));
    parts.push_back(fmt::format("situation {}", estimate->situation));
    if (is_of_set) {
      parts.push_back(fmt::format("error {:.1f} cm{}", 100 * length(position - study->set.places[image].position),
                                  study->set.taught[image] ? ", but taught" : ""));
    } else if (study->teacher) {
      parts.push_back("taught from " + study->teacher->set.path.filename().string());
    }
  }
  answer_->setText(toQt(glimpse.failure.empty() ? joined(parts, "  ·  ") : glimpse.failure));
  showMirror();
  showOnPlan();
}

void PanoramaPage::showMirror() {
  const Glimpse& glimpse = glimpser_.glimpse();
  mirror_->showMirror(glimpse.is_live ? glimpse.mirror : session_.mirror(),
                      !glimpse.is_live && !session_.study()->has_given_model);
}

void PanoramaPage::showOnPlan() {
  const Glimpse& glimpse = glimpser_.glimpse();
  PlanLayer layer{.simulated = glimpse.is_simulated};
  if (const auto& estimate = glimpse.estimate; estimate && estimate->is_located) {
    layer.spots.push_back(
        {estimate->pose.position, estimate->pose.heading_rad, estimate->sigma_m, statusOf(*estimate)});
  }
  workspace_.layers().set("Panorama", std::move(layer));
}

void PanoramaPage::showStatus() {
  const auto study = session_.study();
  std::vector<Banner::Remedy> remedies{{"Try again", [this] { session_.startAgain(); }}};
  if (const Item* item = session_.item();
      item != nullptr && !item->files.empty() && !isPresent(item->files.begin()->second)) {
    remedies.push_back({"Relink…", [this, id = item->id] { askAndRelink(this, workspace_, id); }});
  }
  if (!study->failure.empty()) {
    banner_->say(toQt(study->failure), Banner::Tone::kProblem, remedies);
  } else if (!study->own.failure.empty()) {
    banner_->say(toQt(study->set.path.string() + ": " + study->own.failure), Banner::Tone::kProblem);
  } else {
    const std::string notes = joined(study->notes(), "; ");
    remedies.clear();
    if (study->own.model && !study->has_given_model && study->taught_images.size() == study->set.size()) {
      remedies.push_back({"Test on every second image", [this] {
                            session_.editOptions("Choose taught images", [](SetOptions& options) {
                              options.every = 2;
                              options.toggled.clear();
                            });
                          }});
    }
    banner_->say(notes.empty() || session_.item() == nullptr ? QString() : toQt(session_.item()->name + ": " + notes),
                 Banner::Tone::kNote, remedies);
  }
}

}  // namespace cairn::omni
