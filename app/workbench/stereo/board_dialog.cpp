#include "app/workbench/stereo/board_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include "widgets/dialogs.h"

namespace cairn::stereo {

std::optional<Chessboard> askForBoard(QWidget* parent, const QString& explanation,
                                      const std::optional<Chessboard>& suggested) {
  QDialog dialog(parent);
  dialog.setWindowTitle("The chessboard");
  const Chessboard usual = suggested.value_or(Chessboard());
  auto* corners = new QLineEdit(QString("%1x%2").arg(usual.columns).arg(usual.rows));
  corners->setObjectName("corners");
  auto* square = new QLineEdit(suggested ? QString("%1mm").arg(1000 * suggested->square_m) : QString());
  square->setObjectName("square");
  square->setPlaceholderText("with its unit, such as 25mm");
  QLabel* introduction = plainLabel(explanation);
  QLabel* complaint = plainLabel();
  complaint->setObjectName("complaint");
  for (QLabel* label : {introduction, complaint}) label->setWordWrap(true);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

  auto* form = new QFormLayout(&dialog);
  form->addRow(introduction);
  corners->setToolTip("Where four squares meet: a board of 10 x 7 squares has 9x6");
  form->addRow("Inner corners", corners);
  form->addRow("Side of a square", square);
  form->addRow(complaint);
  form->addRow(buttons);

  const auto typed = [&] { return Chessboard::parse(corners->text().toStdString(), square->text().toStdString()); };
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
    const Result<Chessboard> board = typed();
    if (board) return dialog.accept();
    complaint->setText(square->text().isEmpty() ? "Measure a square, and give its side." : board.error().what());
  });
  if (!suggested) square->setFocus();
  dialog.resize(440, dialog.sizeHint().height());
  return dialog.exec() == QDialog::Accepted ? std::optional(*typed()) : std::nullopt;
}

}  // namespace cairn::stereo
