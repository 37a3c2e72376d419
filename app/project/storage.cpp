#include "app/project/storage.h"

#include "app/project/project_file.h"

namespace cairn {

Storage::Storage(Document& document, Jobs& jobs) : document_(document), draft_lane_(jobs, "Keeping a draft") {
  draft_due_.setSingleShot(true);
  draft_due_.setInterval(1000);
  connect(&draft_due_, &QTimer::timeout, this, &Storage::writeDraft);
  connect(&document, &Document::changed, this, [this] {
    if (!draft_due_.isActive()) draft_due_.start();
  });
}

void Storage::adopt(Project project, Path file) {
  file_ = std::move(file);
  document_.replace(std::move(project));
  Q_EMIT fileChanged();
}

void Storage::startAnew() { adopt({}, {}); }

Result<void> Storage::open(const Path& file) {
  return loadProject(file, tunings_).map([&](Project project) { adopt(std::move(project), absolutePath(file)); });
}

Result<void> Storage::saveAs(const Path& file) {
  return guarded([&] {
    orThrow(saveProject(orThrow(drafts_->withDataBeside(document_.project(), file)), file));
    file_ = absolutePath(file);
    document_.history().setClean();
    writeDraft();
    Q_EMIT fileChanged();
  });
}

Result<void> Storage::recover(std::unique_ptr<DraftFolder> abandoned) {
  auto project = loadProject(abandoned->draftFile(), tunings_);
  if (!project) {
    abandoned->keep();
    return tl::unexpected(project.error());
  }
  drafts_ = std::move(abandoned);
  adopt(std::move(*project), drafts_->projectFile());
  document_.history().resetClean();
  return {};
}

void Storage::writeDraft() {
  draft_lane_.runNext(
      [drafts = drafts_, project = document_.snapshot(), file = file_, modified = document_.isModified()](
          const Progress&) { return modified ? drafts->write(*project, file) : guarded([&] { drafts->dropDraft(); }); },
      [this](const Result<void>& written) {
        if (!written) Q_EMIT draftFailed(QString::fromUtf8(written.error().what()));
      });
}

}  // namespace cairn
