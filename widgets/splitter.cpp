#include "widgets/splitter.h"

#include <QSettings>
#include <QSplitter>

namespace cairn {

QWidget* splitter(const QString& name, Qt::Orientation orientation, std::initializer_list<Pane> panes) {
  auto* made = new QSplitter(orientation);
  QList<int> sizes;
  for (const Pane& pane : panes) {
    made->addWidget(pane.widget);
    // Far more than there is, so that only the proportions count.
    sizes << 100 * pane.share;
  }
  made->setSizes(sizes);
  made->restoreState(QSettings().value("splitters/" + name).toByteArray());
  QObject::connect(made, &QSplitter::splitterMoved, made,
                   [made, name] { QSettings().setValue("splitters/" + name, made->saveState()); });
  return made;
}

}  // namespace cairn
