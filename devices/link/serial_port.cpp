#include "devices/link/serial_port.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <QFileInfo>
#include <QSerialPort>

#include "core/formats/text/qt_text.h"

namespace cairn::devices {
namespace {

// A size in pixels that no terminal has.
constexpr winsize kSimulatedSize{0, 0, 0xCA12, 0x5133};
// About what a driver sends in one round, which may still be leaving the UART.
constexpr int kUsualQueueBytes = 24;

// Locks go by the name, so a port must have one name however it was reached.
QString realPathOf(const std::string& port) {
  return QFileInfo(toQt(port.find('/') == std::string::npos ? "/dev/" + port : port)).canonicalFilePath();
}

class SerialLink final : public Link {
 public:
  SerialLink(std::string port, SerialFormat format) : port_(std::move(port)), format_(format) {}

  void open(Listener& listener) override {
    serial_ = std::make_unique<QSerialPort>();
    if (const auto opened = openSerialPort(*serial_, port_, format_); !opened) {
      return listener.onFailed(opened.error().what());
    }
    if (format_.clears_dtr) serial_->setDataTerminalReady(false);
    QObject::connect(serial_.get(), &QSerialPort::readyRead,
                     [this, &listener] { listener.onReceived(serial_->readAll().toStdString()); });
    // Qt's own text for these is left over from some earlier call.
    QObject::connect(serial_.get(), &QSerialPort::errorOccurred, [this, &listener](QSerialPort::SerialPortError error) {
      if (error == QSerialPort::ReadError || error == QSerialPort::WriteError || error == QSerialPort::ResourceError) {
        listener.onFailed(port_ + " has gone away");
      }
    });
    listener.onOpened();
  }

  void close() override {
    if (serial_) serial_->disconnect();
    if (format_.clears_dtr && isOpen()) serial_->setDataTerminalReady(true);
    serial_.reset();
  }

  void send(std::string_view bytes) override {
    if (!isOpen()) return;
    serial_->write(bytes.data(), static_cast<qint64>(bytes.size()));
    serial_->flush();
  }

  [[nodiscard]] bool isClear() const override {
    int queued_bytes = 0;
    return isOpen() && serial_->bytesToWrite() == 0 &&
           (ioctl(serial_->handle(), TIOCOUTQ, &queued_bytes) != 0 || queued_bytes <= kUsualQueueBytes);
  }

  [[nodiscard]] Nature nature() const override {
    const int descriptor = isOpen() ? serial_->handle() : -1;
    return {.simulated = isMarkedAsSimulated(descriptor),
            .reopenable = !port_.starts_with("/dev/pts/"),
            .descriptor = descriptor};
  }

 private:
  [[nodiscard]] bool isOpen() const { return serial_ && serial_->isOpen(); }

  std::string port_;
  SerialFormat format_;
  std::unique_ptr<QSerialPort> serial_;
};

}  // namespace

Result<void> openSerialPort(QSerialPort& serial, const std::string& port, SerialFormat format) {
  return guarded([&] {
    const QString path = realPathOf(port);
    if (path.isEmpty()) throw Error("{}: not found; is it plugged in?", port);
    serial.setPortName(path);
    serial.setBaudRate(format.baud);
    serial.setStopBits(format.stop_bits == 2 ? QSerialPort::TwoStop : QSerialPort::OneStop);
    if (serial.open(QIODevice::ReadWrite)) {
      serial.clear(QSerialPort::Input);
    } else if (serial.error() == QSerialPort::PermissionError) {
      throw Error("{}", whyDenied(port, access(path.toUtf8().constData(), R_OK | W_OK) == 0, "dialout"));
    } else {
      throw Error("{}: not a working serial port ({})", port, serial.errorString().toStdString());
    }
  });
}

std::string whyDenied(const std::string& port, bool may_access, std::string_view group) {
  if (may_access) return port + ": in use by another program or another connection";
  return fmt::format("{0}: not permitted; join the {1} group (sudo adduser $USER {1}) and log in again", port, group);
}

void markAsSimulated(int descriptor) { ioctl(descriptor, TIOCSWINSZ, &kSimulatedSize); }

bool isMarkedAsSimulated(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_xpixel == kSimulatedSize.ws_xpixel &&
         size.ws_ypixel == kSimulatedSize.ws_ypixel;
}

std::unique_ptr<Link> makeSerialLink(std::string port, SerialFormat format) {
  return std::make_unique<SerialLink>(std::move(port), format);
}

}  // namespace cairn::devices
