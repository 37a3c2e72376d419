#pragma once

#include <QMainWindow>

#include "app/workbench/page.h"
#include "app/workbench/project_actions.h"

namespace cairn {

class PageStack;

/// The project tree, the page, its parameters and the transport bar.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] PageStates& states() { return states_; }
  [[nodiscard]] PageStack& pages() { return *pages_; }
  [[nodiscard]] ProjectActions& projectActions() { return project_actions_; }
  /// The menu of this title, which is added before Help if there is none yet.
  QMenu& menu(const QString& title);

  /// A project replaces the open one; anything else is added to it.
  [[nodiscard]] Result<void> open(const std::vector<Path>& paths);
  /// That of the page in view.
  [[nodiscard]] Result<void> startDemo();
  /// Those of the pages in view that can be exported.
  [[nodiscard]] std::vector<QWidget*> views() const;

 Q_SIGNALS:
  /// The user has agreed to close, and the window is still whole.
  void closing();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addDock(const QString& title, Qt::DockWidgetArea side, QWidget* content, int width);
  void addFileMenu();
  void addOtherMenus();
  void askAndOpen();
  void makeRoom(bool is_split);
  void showTitle();

  Workspace workspace_;
  PageStates states_{workspace_};
  std::vector<PageKind> kinds_ = registeredPages();
  ProjectActions project_actions_;
  PageStack* pages_ = nullptr;
  bool hid_parameters_ = false;
};

}  // namespace cairn
