#include "app/workbench/import/import_dialog.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/workbench/import/column_grid.h"
#include "app/workbench/import/reading_form.h"
#include "core/common/log_survey.h"
#include "core/common/text.h"
#include "core/formats/log/log_file.h"
#include "core/formats/log/log_proposal.h"
#include "core/formats/text/qt_text.h"
#include "widgets/banner.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

constexpr const char* kMappingFilter = "Mappings (*.json)";

Result<QString> verdictOn(const Path& path, const LogOptions& options, const Progress& progress) {
  return guarded([&] {
    LoadedLog loaded = orThrow(loadLog(path, options, progress));
    orThrow(checkMoves(loaded.log));
    std::vector<std::string> lines = {fmt::format("{} records of {} sensors, along {:.1f} m", loaded.log.size(),
                                                  loaded.log.rig().sensors.size(), loaded.log.lengthM())};
    std::ranges::copy(loaded.notes, std::back_inserter(lines));
    std::ranges::copy(survey(loaded.log).suspicions, std::back_inserter(lines));
    return toQt(joined(lines, "\n• "));
  });
}

QLabel* wrappingLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setWordWrap(true);
  return label;
}

}  // namespace

std::optional<Values> ImportDialog::ask(QWidget* parent, const Path& log, const Values& options) {
  ImportDialog dialog(log, options, parent);
  return dialog.exec() == Accepted ? std::optional(dialog.options()) : std::nullopt;
}

ImportDialog::ImportDialog(Path log, const Values& options, QWidget* parent, bool proposes)
    : QDialog(parent),
      log_(std::move(log)),
      column_(new QVBoxLayout(this)),
      body_(new QWidget),
      verdict_(wrappingLabel("Reading…")),
      problem_(new Banner) {
  setWindowTitle("How to read " + toQt(nameOfLog(log_)));
  options_ = LogOptions::schema().changed({}, options).value_or(LogOptions());
  options_ = options_.resolved().value_or(options_);
  options_.mapping.clear();
  verdict_->setObjectName("verdict");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  open_ = buttons->button(QDialogButtonBox::Open);
  const auto add_button = [&](const char* label, const char* tip, void (ImportDialog::*act)()) {
    QPushButton* button = buttons->addButton(label, QDialogButtonBox::ResetRole);
    button->setAutoDefault(false);
    button->setToolTip(plainTip(tip));
    connect(button, &QPushButton::clicked, this, act);
  };
  add_button("Load mapping…", "Take the choices that were saved for a log like this one.", &ImportDialog::loadMapping);
  add_button("Save mapping…", "Keep these choices for other logs, and for the command line.",
             &ImportDialog::saveMapping);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  column_->addWidget(body_, 1);
  column_->addWidget(problem_);
  column_->addWidget(verdict_);
  column_->addWidget(buttons);
  resize(980, 620);
  lane_.run(
      [path = log_, given = options_, proposes = proposes || options.empty()](const Progress& progress) {
        return previewLog(path, progress).map([&](LogPreview preview) {
          return std::pair(std::move(preview), proposes ? proposeOptions(path, given) : given);
        });
      },
      [this](Result<std::pair<LogPreview, LogOptions>> seen) {
        if (!seen) return showVerdict(tl::unexpected(seen.error()));
        preview_ = std::move(seen->first);
        shows_proposal_ = std::exchange(options_, seen->second) != seen->second;
        showPreview();
      });
}

// Return ends the entry in a field, and must not also close the dialog before its verdict is seen.
void ImportDialog::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) QDialog::keyPressEvent(event);
}

void ImportDialog::showPreview() {
  if (!preview_) return;
  auto* body = new QWidget;
  auto* layout = new QVBoxLayout(body);
  layout->setContentsMargins(0, 0, 0, 0);
  if (const auto* table = std::get_if<TablePreview>(&*preview_)) {
    layout->addWidget(wrappingLabel(
        QString(shows_proposal_ ? "This is what the numbers suggest. Check what each column holds, and its unit."
                                : "Say what each column holds.") +
        " To set many at once, drag across their titles first."));
    layout->addWidget(makeGrids(*table), 1);
  } else if (const auto* bag = std::get_if<BagPreview>(&*preview_)) {
    layout->addWidget(wrappingLabel(
        "Tick one laser, one sonar cloud or any number of Range topics, and one odometry. Where there is one sensible "
        "choice, no tick is needed."));
    layout->addWidget(makeTopicList(*bag), 1);
  }
  auto* form = new ReadingForm(log_, *preview_, options_);
  layout->addWidget(form, 0, Qt::AlignTop);
  connect(form, &ReadingForm::edited, this, &ImportDialog::tryOptions);
  delete column_->replaceWidget(body_, body);
  delete std::exchange(body_, body);
  tryOptions();
}

QWidget* ImportDialog::makeGrids(const TablePreview& table) {
  const auto make = [this](bool holds_ranges, std::string& columns) {
    auto* grid = new ColumnGrid(holds_ranges);
    grid->setObjectName(holds_ranges ? "columns" : "pose-columns");
    connect(grid, &ColumnGrid::assigned, this, [this, &columns](const std::string& assigned) {
      columns = assigned;
      tryOptions();
    });
    return grid;
  };
  ColumnGrid* grid = make(true, options_.columns);
  grid->setTable(table, options_.columns);
  pose_grid_ = make(false, options_.pose_columns);
  tabs_ = new QTabWidget;
  tabs_->addTab(grid, "Ranges");
  tabs_->addTab(pose_grid_, "Poses");
  tabs_->setTabVisible(1, false);
  shown_pose_file_.clear();
  return tabs_;
}

QWidget* ImportDialog::makeTopicList(const BagPreview& bag) {
  auto* list = new QTreeWidget;
  list->setObjectName("topics");
  list->setHeaderLabels({"Topic", "Type"});
  list->setRootIsDecorated(false);
  list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  const std::vector<std::string> named = splitAt(options_.topics, ", ");
  for (const ros::Topic& topic : bag.topics) {
    const bool ticked =
        std::ranges::any_of(named, [&](const auto& name) { return ros::isSameTopic(name, topic.name); });
    auto* item = new QTreeWidgetItem(list, {toQt(topic.name), toQt(topic.type)});
    item->setCheckState(0, ticked ? Qt::Checked : Qt::Unchecked);
  }
  connect(list, &QTreeWidget::itemChanged, this, [this, list] {
    std::vector<std::string> ticked;
    for (QTreeWidgetItemIterator item(list, QTreeWidgetItemIterator::Checked); *item != nullptr; ++item) {
      ticked.push_back((*item)->text(0).toStdString());
    }
    options_.topics = joined(ticked, ",");
    tryOptions();
  });
  return list;
}

void ImportDialog::showPoseFile() {
  if (tabs_ == nullptr || std::exchange(shown_pose_file_, options_.pose_file) == options_.pose_file) return;
  pose_lane_.run([path = options_.poseFileFor(log_)](const Progress&) { return previewPoses(path); },
                 [this](const Result<TablePreview>& poses) {
                   tabs_->setTabVisible(1, poses.has_value());
                   if (!poses) return;
                   pose_grid_->setTable(*poses, options_.pose_columns);
                   if (options_.pose_columns.empty()) tabs_->setCurrentIndex(1);
                 });
}

void ImportDialog::tryOptions() {
  showPoseFile();
  // Nobody has to wait for the verdict on a large file.
  showVerdict(QString("Reading…"));
  lane_.run([path = log_, options = options_](const Progress& progress) { return verdictOn(path, options, progress); },
            [this](const Result<QString>& verdict) { showVerdict(verdict); });
}

void ImportDialog::showVerdict(const Result<QString>& verdict) {
  QString problem = verdict ? QString() : QString::fromUtf8(verdict.error().what());
  if (const QString name = toQt(log_) + ": "; problem.startsWith(name)) problem.remove(0, name.size());
  problem_->say(problem, Banner::Tone::kProblem);
  verdict_->setText(withoutOptions(verdict.value_or(QString())));
  open_->setEnabled(verdict.has_value());
}

void ImportDialog::loadMapping() {
  const auto files = askWhatToOpen(this, "Load a mapping", kMappingFilter);
  if (files.empty()) return;
  const auto loaded = LogOptions{.mapping = files.front()}.resolved();
  if (!reportFailure(this, loaded)) return;
  options_ = *loaded;
  shows_proposal_ = false;
  showPreview();
}

void ImportDialog::saveMapping() {
  const auto path = askWhereToSave(this, "Save the mapping", toQt(log_.stem()) + ".mapping.json", kMappingFilter);
  if (path) reportFailure(this, options_.saveAsMapping(*path));
}

}  // namespace cairn
