#include "app/project/storage.h"

#include "app/project/project_file.h"
#include "app/project/project_merge.h"

namespace cairn {

Storage::Storage(Document& document, Jobs& jobs) : document_(document), draft_lane_(jobs, "Keeping a draft") {
  draft_due_.setSingleShot(true);
  draft_due_.setInterval(1000);
  connect(&draft_due_, &QTimer::timeout, this, &Storage::writeDraft);
  connect(&document, &Document::changed, this, [this] {
    if (!draft_due_.isActive()) draft_due_.start();
  });
}

void Storage::adopt(Project project, Path file, std::string saved_text) {
  file_ = std::move(file);
  saved_text_ = std::move(saved_text);
  document_.replace(std::move(project));
  Q_EMIT fileChanged();
}

void Storage::startAnew() { adopt({}, {}, {}); }

Result<void> Storage::open(const Path& file) {
  return guarded([&] {
    const Project project = orThrow(loadProject(file, tunings_));
    adopt(project, absolutePath(file), orThrow(projectText(project, file)));
  });
}

void Storage::saveMerged(const std::string& ours, const std::string& theirs) {
  const auto merged = mergeProjects(saved_text_, ours, theirs);
  if (!merged)
    throw Error("{}: another window has saved other changes to the same things since this one read it", file_.string());
  orThrow(writeFile(file_, *merged));
  const Project both = orThrow(loadProject(file_, tunings_));
  saved_text_ = orThrow(projectText(both, file_));
  document_.edit("Take in another window's changes", [&](Project& project) {
    const int last_id = std::max(project.last_id, both.last_id);
    for (const auto& [plan, work] : std::exchange(project, both).plans) {
      for (const auto& [run, anchors] : work.runs) {
        if (run < ItemId::kNone && project.find(plan) != nullptr) project.plans[plan].runs[run] = anchors;
      }
    }
    project.last_id = last_id;
  });
}

Result<void> Storage::saveAs(const Path& file) {
  return guarded([&] {
    const std::string ours = orThrow(projectText(orThrow(drafts_->withDataBeside(document_.project(), file)), file));
    std::error_code absent;
    const bool is_own = !saved_text_.empty() && std::filesystem::equivalent(file, file_, absent);
    const std::string theirs =
        is_own ? orThrow(projectText(orThrow(loadProject(file_, tunings_)), file_)) : saved_text_;
    if (theirs != saved_text_) {
      saveMerged(ours, theirs);
    } else {
      orThrow(writeFile(file, ours));
      saved_text_ = ours;
    }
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
  adopt(std::move(*project), drafts_->projectFile(), drafts_->savedText());
  document_.history().resetClean();
  return {};
}

void Storage::writeDraft() {
  draft_lane_.runNext(
      [drafts = drafts_, project = document_.snapshot(), file = file_, saved = saved_text_,
       modified = document_.isModified()](const Progress&) {
        return modified ? drafts->write(*project, file, saved) : guarded([&] { drafts->dropDraft(); });
      },
      [this](const Result<void>& written) {
        if (!written) Q_EMIT draftFailed(QString::fromUtf8(written.error().what()));
      });
}

}  // namespace cairn
