#include "app/workbench/appearance.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QSettings>

#include "core/common/resources.h"
#include "widgets/theme.h"

namespace cairn {
namespace {

constexpr const char* kThemeKey = "theme";

QString chosenTheme() { return QSettings().value(kThemeKey, "System").toString(); }

void applyTheme() {
  static const Theme kSystem = Theme::of(QApplication::palette());
  QApplication::setPalette((chosenTheme() == "System" ? kSystem : Theme{chosenTheme() == "Dark"}).palette());
}

}  // namespace

void applyAppearance() {
  QApplication::setStyle("Fusion");
  applyTheme();
  const std::string_view icon = resourceText("icons", "cairn");
  QApplication::setWindowIcon(QPixmap::fromImage(QImage::fromData(QByteArrayView(icon), "svg")));
}

void addThemeChoices(QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (const QString name : {"System", "Light", "Dark"}) {
    QAction* action = menu.addAction(name, &menu, [name] {
      QSettings().setValue(kThemeKey, name);
      applyTheme();
    });
    action->setCheckable(true);
    action->setChecked(name == chosenTheme());
    group->addAction(action);
  }
}

}  // namespace cairn
