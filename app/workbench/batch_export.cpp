#include "app/workbench/batch_export.h"

#include <QCoreApplication>

#include "app/workbench/page_stack.h"
#include "core/formats/picture.h"
#include "widgets/banner.h"
#include "widgets/exportable.h"

namespace cairn {
namespace {

/// A figure of a page that reports a problem would be empty, or worse, look right.
void checkNoProblem(const Page& page) {
  for (const QFrame* frame : page.findChildren<QFrame*>("banner")) {
    const auto* banner = static_cast<const Banner*>(frame);
    if (banner->showsProblem()) throw Error("{}", banner->text().toStdString());
  }
}

}  // namespace

void finishJobs(Workspace& workspace) {
  // A delivery may start the next job only through a queued signal, so one calm round proves nothing.
  for (int calm_rounds = 0; calm_rounds < 3;) {
    const bool idle = workspace.jobs().isIdle();
    QCoreApplication::processEvents(idle ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
    calm_rounds = idle && workspace.jobs().isIdle() ? calm_rounds + 1 : 0;
  }
}

Result<void> exportByName(MainWindow& window, const QString& name, const Path& path, std::optional<QSize> size) {
  return guarded([&] {
    PageStack& pages = window.pages();
    const bool page_named = name.contains('/');
    const QString view_name = name.section('/', -1);
    if (page_named && !pages.showPage(name.section('/', 0, 0)))
      throw Error("there is no page '{}'", name.section('/', 0, 0).toStdString());
    if (view_name == "window") {
      window.resize(size.value_or(QSize(1366, 768)));
      finishJobs(window.workspace());
      window.findChild<QWidget*>("jobs")->hide();
      return orThrow(saveImage(window.grab().toImage(), path));
    }
    QStringList known = {"window"};
    for (int tried = 0; tried < (page_named ? 1 : pages.count()); ++tried) {
      finishJobs(window.workspace());
      for (QWidget* view : window.views()) {
        known << view->objectName();
        if (view->objectName() != view_name) continue;
        checkNoProblem(*pages.currentPage());
        return orThrow(exportView(dynamic_cast<Exportable&>(*view), path, size));
      }
      pages.setCurrentIndex((pages.currentIndex() + 1) % pages.count());
    }
    throw Error("there is no view '{}' of these files; there are: {}", name.toStdString(),
                known.join(", ").toStdString());
  });
}

}  // namespace cairn
