#include "app/workbench/devices/device_dialogs.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QSettings>
#include <QVBoxLayout>

#include "core/formats/text/qt_text.h"
#include "widgets/parameter_panel.h"

namespace cairn::devices {
namespace {

class ListedField final : public QComboBox {
 public:
  explicit ListedField(std::function<std::vector<std::string>()> list) : list_(std::move(list)) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
  }

  void showPopup() override {
    const QString typed = currentText();
    clear();
    for (const std::string& item : list_()) addItem(toQt(item));
    setEditText(typed);
    QComboBox::showPopup();
  }

 private:
  std::function<std::vector<std::string>()> list_;
};

}  // namespace

std::optional<Values> askForValues(QWidget* parent, const QString& title, const Declarations& declarations,
                                   Values values) {
  QDialog dialog(parent);
  dialog.setWindowTitle(title);
  auto* panel = new ParameterPanel(declarations);
  panel->setMinimumWidth(420);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* column = new QVBoxLayout(&dialog);
  column->addWidget(panel);
  column->addStretch();
  column->addWidget(buttons);
  panel->setValues(values);
  QObject::connect(panel, &ParameterPanel::edited, &dialog, [&](const std::string& name, const Value& value) {
    values[name] = value;
    panel->setValues(values);
  });
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  return dialog.exec() == QDialog::Accepted ? std::optional(values) : std::nullopt;
}

Values rememberedValues(const QString& key, const Declarations& declarations) {
  const QSettings stored;
  Values values;
  for (const Parameter& parameter : declarations.parameters) {
    const QVariant text = stored.value(key + '/' + toQt(parameter.name));
    const auto value = parameter.accept(text.toString().toStdString());
    if (text.isValid() && value) values[parameter.name] = *value;
  }
  return values;
}

void rememberValues(const QString& key, const Values& values) {
  QSettings stored;
  for (const auto& [name, value] : values) stored.setValue(key + '/' + toQt(name), toQt(toText(value)));
}

QComboBox* makeListedField(const QString& name, std::function<std::vector<std::string>()> list) {
  auto* field = new ListedField(std::move(list));
  field->setObjectName(name);
  field->setAccessibleName(name);
  return field;
}

QString asSentence(const QString& text) {
  // A first word with a colon, a dot or a slash in it is a name.
  const QString word = text.section(' ', 0, 0);
  const bool is_name = std::ranges::any_of(word, [](QChar c) { return QString(":./").contains(c); });
  return (is_name ? text : text.left(1).toUpper() + text.mid(1)) +
         (text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? "" : ".");
}

}  // namespace cairn::devices
