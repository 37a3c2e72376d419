#include <linux/sockios.h>
#include <sys/ioctl.h>

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>
#include <QWebSocket>

#include "core/formats/text/qt_text.h"
#include "devices/link/bytes.h"
#include "devices/link/clock.h"
#include "devices/link/link.h"

namespace cairn::devices {
namespace {

constexpr quint64 kLongestMessageBytes = 64 << 20;
constexpr std::chrono::milliseconds kBetweenPings(100);

QUrl urlOf(const std::string& address, const char* scheme, int usual_port) {
  QUrl url(toQt(address.find("://") == std::string::npos ? scheme + address : address));
  if (url.port() < 0 && url.scheme() != "wss") url.setPort(usual_port);
  return url;
}

std::string failureAt(const QUrl& url, const QString& cause) {
  return fmt::format("{}:{}: {}", url.host().toStdString(), url.port(443), cause.toStdString());
}

class TcpLink final : public Link {
 public:
  explicit TcpLink(QUrl url) : url_(std::move(url)) {}
  ~TcpLink() override { close(); }

  void open(Listener& listener) override {
    socket_ = std::make_unique<QTcpSocket>();
    socket_->setProxy(QNetworkProxy::NoProxy);
    QObject::connect(socket_.get(), &QTcpSocket::connected, [this, &listener] {
      socket_->setSocketOption(QAbstractSocket::LowDelayOption, 1);
      listener.onOpened();
    });
    QObject::connect(socket_.get(), &QTcpSocket::readyRead,
                     [this, &listener] { listener.onReceived(socket_->readAll().toStdString()); });
    QObject::connect(socket_.get(), &QTcpSocket::errorOccurred,
                     [this, &listener] { listener.onFailed(failureAt(url_, socket_->errorString())); });
    socket_->connectToHost(url_.host(), static_cast<quint16>(url_.port()));
  }

  void close() override {
    if (socket_) socket_->disconnect();
    socket_.reset();
  }

  void send(std::string_view bytes) override {
    if (!isConnected()) return;
    socket_->write(bytes.data(), static_cast<qint64>(bytes.size()));
    socket_->flush();
  }

  [[nodiscard]] bool isClear() const override {
    int unsent_bytes = 0;
    return isConnected() && socket_->bytesToWrite() == 0 &&
           (ioctl(nature().descriptor, SIOCOUTQNSD, &unsent_bytes) != 0 || unsent_bytes == 0);
  }

  [[nodiscard]] Nature nature() const override {
    return {.network = true, .descriptor = isConnected() ? static_cast<int>(socket_->socketDescriptor()) : -1};
  }

 private:
  [[nodiscard]] bool isConnected() const { return socket_ && socket_->state() == QAbstractSocket::ConnectedState; }

  QUrl url_;
  std::unique_ptr<QTcpSocket> socket_;
};

/// Each ping holds the time of its sending, so that its pong shows how far the far end has read.
class WebSocketLink final : public Link {
 public:
  explicit WebSocketLink(QUrl url) : url_(std::move(url)) {}
  ~WebSocketLink() override { close(); }

  void open(Listener& listener) override {
    socket_ = std::make_unique<QWebSocket>();
    socket_->setProxy(QNetworkProxy::NoProxy);
    socket_->setMaxAllowedIncomingMessageSize(kLongestMessageBytes);
    auto* pings = new QTimer(socket_.get());
    pings->callOnTimeout([this] { ping(); });
    QObject::connect(socket_.get(), &QWebSocket::connected, [this, pings, &listener] {
      if (QTcpSocket* tcp = tcpSocket()) tcp->setSocketOption(QAbstractSocket::LowDelayOption, 1);
      pings->start(kBetweenPings);
      ping();
      listener.onOpened();
    });
    QObject::connect(socket_.get(), &QWebSocket::textMessageReceived,
                     [&listener](const QString& text) { listener.onReceived(text.toStdString()); });
    QObject::connect(socket_.get(), &QWebSocket::binaryMessageReceived,
                     [&listener](const QByteArray& bytes) { listener.onReceived(bytes.toStdString()); });
    QObject::connect(socket_.get(), &QWebSocket::pong,
                     [&listener](quint64, const QByteArray& payload) { listener.onAnswered(payload.toDouble()); });
    QObject::connect(socket_.get(), qOverload<QAbstractSocket::SocketError>(&QWebSocket::error),
                     [this, &listener] { listener.onFailed(failureAt(url_, socket_->errorString())); });
    QObject::connect(socket_.get(), &QWebSocket::disconnected,
                     [this, &listener] { listener.onFailed(failureAt(url_, socket_->errorString())); });
    socket_->open(url_);
  }

  void close() override {
    if (socket_) socket_->disconnect();
    socket_.reset();
  }

  void send(std::string_view bytes) override {
    if (!socket_ || !socket_->isValid()) return;
    socket_->sendTextMessage(toQt(bytes));
    socket_->flush();
  }

  [[nodiscard]] bool isClear() const override { return socket_ && socket_->isValid() && socket_->bytesToWrite() == 0; }

  [[nodiscard]] Nature nature() const override {
    const QTcpSocket* tcp = url_.scheme() == "ws" ? tcpSocket() : nullptr;
    return {.network = true, .descriptor = tcp != nullptr ? static_cast<int>(tcp->socketDescriptor()) : -1};
  }

  // One masked text frame of RFC 6455, of up to 65,535 bytes.
  [[nodiscard]] std::string onTheWire(std::string_view bytes) const override {
    constexpr std::string_view kMask = "stop";
    const auto size = static_cast<int>(bytes.size());
    std::string frame = byteOf(0x81) + byteOf(0x80 | std::min(size, 126));
    if (size >= 126) frame += byteOf(size >> 8) + byteOf(size);
    frame += kMask;
    for (size_t at = 0; at < bytes.size(); ++at) frame += byteOf(bytes[at] ^ kMask[at % kMask.size()]);
    return frame;
  }

 private:
  [[nodiscard]] QTcpSocket* tcpSocket() const { return socket_ ? socket_->findChild<QTcpSocket*>() : nullptr; }

  void ping() {
    socket_->ping(QByteArray::number(steadyS(), 'f', 6));
    socket_->flush();
  }

  QUrl url_;
  std::unique_ptr<QWebSocket> socket_;
};

}  // namespace

std::unique_ptr<Link> makeTcpLink(const std::string& address, int usual_port) {
  return std::make_unique<TcpLink>(urlOf(address, "tcp://", usual_port));
}

std::unique_ptr<Link> makeWebSocketLink(const std::string& address, int usual_port) {
  return std::make_unique<WebSocketLink>(urlOf(address, "ws://", usual_port));
}

}  // namespace cairn::devices
