#include "app/workbench/main_window.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPointer>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

#include "app/project/project_file.h"
#include "app/workbench/appearance.h"
#include "app/workbench/file_opening.h"
#include "app/workbench/job_indicator.h"
#include "app/workbench/manual_view.h"
#include "app/workbench/page_stack.h"
#include "app/workbench/project_tree.h"
#include "app/workbench/transport_bar.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/exportable.h"

namespace cairn {
namespace {

constexpr const char* kGeometryKey = "window/geometry";
constexpr const char* kDocksKey = "window/docks";

std::vector<Path> filesIn(const QMimeData& data) {
  std::vector<Path> files;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile())
      files.emplace_back(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
  }
  return files;
}

/// The figures, then the tables, each in the order of the alphabet.
void listExports(QMenu& menu, std::vector<QWidget*> views) {
  menu.clear();
  std::ranges::sort(views, {}, &QObject::objectName);
  for (const bool figures : {true, false}) {
    for (QWidget* view : views) {
      const auto& content = dynamic_cast<const Exportable&>(*view);
      if (content.figureSize().isEmpty() == figures) continue;
      QString title = view->objectName().replace('-', ' ') + (figures ? " figure…" : " table…");
      title[0] = title[0].toUpper();
      menu.addAction(title, view, [view] { askAndExport(*view); })
          ->setEnabled(figures || content.table().row_count > 0);
    }
    menu.addSeparator();
  }
  if (views.empty()) menu.addAction("This page is empty")->setEnabled(false);
}

}  // namespace

MainWindow::MainWindow() : project_actions_(workspace_, *this) {
  for (const PageKind& kind : kinds_) {
    if (kind.tuning != nullptr) workspace_.storage().addTuning(*kind.tuning);
  }
  auto* side_panels = new QStackedWidget;
  auto* transport = new TransportBar;
  pages_ = new PageStack(states_, kinds_, *side_panels);
  setCentralWidget(pages_);
  addToolBar(Qt::BottomToolBarArea, transport);
  statusBar()->addPermanentWidget(new JobIndicator(workspace_.jobs()));
  addFileMenu();
  addOtherMenus();
  addDock("Project", Qt::LeftDockWidgetArea, new ProjectTree(states_, kinds_), 170);
  addDock("Parameters", Qt::RightDockWidgetArea, side_panels, 300);
  setAcceptDrops(true);

  const auto follow_page = [this, transport] {
    Page* page = pages_->currentPage();
    transport->follow(page == nullptr || page->isEmpty() ? nullptr : page->transportCursor());
  };
  connect(pages_, &PageStack::pageChanged, transport, follow_page);
  connect(pages_, &PageStack::splitChanged, this, &MainWindow::makeRoom);
  connect(pages_, &PageStack::openRequested, this, &MainWindow::askAndOpen);
  connect(&workspace_.storage(), &Storage::fileChanged, this, &MainWindow::showTitle);
  connect(&workspace_.document().history(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
  connect(&workspace_, &Workspace::announced, this,
          [this](const QString& text) { statusBar()->showMessage(withoutOptions(text), 10'000); });
  connect(
      &workspace_, &Workspace::failed, this,
      [this](const QString& text) { showFailure(this, Error("{}", text.toStdString())); }, Qt::QueuedConnection);
  showTitle();
  applyExtensions(*this);
  resize(1366, 730);
  restoreGeometry(QSettings().value(kGeometryKey).toByteArray());
  restoreState(QSettings().value(kDocksKey).toByteArray());
}

// The children use the workspace, which as a member would go before them.
MainWindow::~MainWindow() {
  workspace_.document().history().disconnect(this);
  workspace_.disconnect(this);
  pages_->disconnect();
  hide();
  // First, as they use their side panels.
  delete pages_;
  QList<QPointer<QObject>> owned(children().begin(), children().end());
  owned.removeOne(layout());
  for (const QPointer<QObject>& child : owned) delete child.data();
}

void MainWindow::addDock(const QString& title, Qt::DockWidgetArea side, QWidget* content, int width) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setWidget(content);
  addDockWidget(side, dock);
  resizeDocks({dock}, {width}, Qt::Horizontal);
  menu("&View").addAction(dock->toggleViewAction());
}

QMenu& MainWindow::menu(const QString& title) {
  QAction* help = nullptr;
  for (QAction* action : menuBar()->actions()) {
    if (action->text() == title) return *QMenu::menuInAction(action);
    if (action->text() == "&Help") help = action;
  }
  auto* added = new QMenu(title, menuBar());
  menuBar()->insertMenu(help, added);
  return *added;
}

void MainWindow::addFileMenu() {
  QMenu& file = menu("&File");
  file.addAction("&New project", QKeySequence::New, &project_actions_, &ProjectActions::startAnew);
  file.addAction("&Open…", QKeySequence::Open, this, &MainWindow::askAndOpen);
  file.addAction("Open a &folder…", this, [this] {
    if (const auto folder = askForFolder(this, "Open a recording, a bag or a folder of images"))
      reportFailure(this, open({*folder}));
  });
  QMenu* recent = file.addMenu("Open &recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    project_actions_.listRecentFiles(*recent, [this](const Path& path) { reportFailure(this, open({path})); });
  });
  file.addAction("Simulated &demo of this page", this, [this] { reportFailure(this, startDemo()); });
  file.addSeparator();
  file.addAction("&Save", QKeySequence::Save, &project_actions_, &ProjectActions::save);
  file.addAction("Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &project_actions_, &ProjectActions::saveAs);
  QMenu* exports = file.addMenu("&Export");
  connect(exports, &QMenu::aboutToShow, this, [this, exports] { listExports(*exports, views()); });
  file.addSeparator();
  file.addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addOtherMenus() {
  QUndoStack& history = workspace_.document().history();
  QAction* undo = history.createUndoAction(this);
  QAction* redo = history.createRedoAction(this);
  undo->setShortcut(QKeySequence::Undo);
  redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  menu("&Edit").addActions({undo, redo});

  QMenu& view = menu("&View");
  for (int number = 1; const PageKind& kind : kinds_) {
    view.addAction(kind.title, QKeySequence(QString("Ctrl+%1").arg(number++)), this,
                   [this, &kind] { pages_->showPage(kind.title); });
  }
  QMenu* beside = view.addMenu("Show &beside");
  beside->addAction("Nothing", Qt::CTRL | Qt::Key_0, this, [this] { pages_->showBeside({}); });
  for (int number = 1; const PageKind& kind : kinds_) {
    beside->addAction(kind.title, QKeySequence(QString("Alt+%1").arg(number++)), this,
                      [this, &kind] { pages_->showBeside(kind.title); });
  }
  view.addSeparator();
  addThemeChoices(*view.addMenu("&Theme"));

  menu("&Help").addAction("&Manual", Qt::Key_F1, this, [this] { showManual(*this); });
  menu("&Help").addAction("&About Cairn", this, [this] {
    QMessageBox::about(this, "About Cairn",
                       "<b>Cairn " CAIRN_VERSION
                       "</b><p>A workbench for landmark navigation with cheap sensors.</p>"
                       "<p>In any plot or picture the wheel zooms, a drag pans, and the right button exports. "
                       "Rest the pointer on a parameter to learn what it does.</p>"
                       "<p>This program uses Qt Charts, and so falls under the GPL-3.0.</p>");
  });
}

// On a small screen two pages need the room of the parameters. Each has its main slider, and View brings the rest back.
void MainWindow::makeRoom(bool is_split) {
  constexpr int kTwoPagesPx = 1200;
  auto* parameters = findChild<QDockWidget*>("Parameters");
  if (!is_split && std::exchange(hid_parameters_, false)) parameters->show();
  if (!is_split || pages_->width() >= kTwoPagesPx || !parameters->isVisible() || parameters->isFloating()) return;
  hid_parameters_ = true;
  parameters->hide();
}

void MainWindow::showTitle() {
  const Path& file = workspace_.storage().file();
  setWindowTitle((file.empty() ? "Untitled" : toQt(file.stem())) + "[*] — Cairn");
  setWindowModified(workspace_.document().isModified());
}

void MainWindow::askAndOpen() {
  QStringList filters = {"All files (*)", "Cairn project (*.cairn)"};
  for (const PageKind& kind : kinds_) {
    if (!kind.file_filter.isEmpty()) filters << kind.file_filter;
  }
  reportFailure(this, open(askWhatToOpen(this, "Open", filters.join(";;"))));
}

Result<void> MainWindow::open(const std::vector<Path>& paths) {
  return guarded([&] {
    std::vector<Path> data_files;
    for (const Path& path : paths) {
      if (!isProjectName(path)) {
        data_files.push_back(path);
        continue;
      }
      orThrow(project_actions_.open(path));
      if (!workspace_.project().items.empty()) workspace_.choose(workspace_.project().items.front().id);
    }
    if (data_files.empty()) return;
    openDataFiles(data_files, kinds_, states_, *pages_);
    if (data_files.size() == 1) ProjectActions::remember(data_files.front());
  });
}

Result<void> MainWindow::startDemo() {
  return guarded([&] {
    const PageKind& kind = kinds_.at(static_cast<size_t>(pages_->currentIndex()));
    if (kind.demo) kind.demo(states_);
  });
}

std::vector<QWidget*> MainWindow::views() const {
  std::vector<QWidget*> found;
  for (const Page* page : pages_->pagesInView()) {
    for (QWidget* widget : page->findChildren<QWidget*>()) {
      if (!page->isEmpty() && dynamic_cast<Exportable*>(widget) != nullptr) found.push_back(widget);
    }
  }
  return found;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!project_actions_.askToSave()) return event->ignore();
  makeRoom(false);
  QSettings().setValue(kGeometryKey, saveGeometry());
  QSettings().setValue(kDocksKey, saveState());
  Q_EMIT closing();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!filesIn(*event->mimeData()).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Later, so that no dialog holds up the program that the files were dragged from.
  QMetaObject::invokeMethod(
      this, [this, files = filesIn(*event->mimeData())] { reportFailure(this, open(files)); }, Qt::QueuedConnection);
}

}  // namespace cairn
