#include <linux/sockios.h>
#include <sys/ioctl.h>

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>
#include <QWebSocket>

#include "core/formats/text/qt_text.h"
#include "devices/link/link.h"

namespace cairn::devices {
namespace {

constexpr quint64 kLongestMessageBytes = 64 << 20;
constexpr std::chrono::milliseconds kBetweenHeartbeats(500);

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

/// rosbridge acknowledges nothing, so a ping follows each message: its pong shows that the message has arrived.
class WebSocketLink final : public Link {
 public:
  explicit WebSocketLink(QUrl url) : url_(std::move(url)) {}
  ~WebSocketLink() override { close(); }

  void open(Listener& listener) override {
    socket_ = std::make_unique<QWebSocket>();
    socket_->setProxy(QNetworkProxy::NoProxy);
    socket_->setMaxAllowedIncomingMessageSize(kLongestMessageBytes);
    answered_ = true;
    answers_pings_ = false;
    auto* heartbeat = new QTimer(socket_.get());
    heartbeat->callOnTimeout([this] { socket_->ping(QByteArray::number(sent_)); });
    QObject::connect(socket_.get(), &QWebSocket::connected, [heartbeat, &listener] {
      heartbeat->start(kBetweenHeartbeats);
      listener.onOpened();
    });
    QObject::connect(socket_.get(), &QWebSocket::textMessageReceived, [this, &listener](const QString& text) {
      if (!answers_pings_) answered_ = true;
      listener.onReceived(text.toStdString());
    });
    QObject::connect(socket_.get(), &QWebSocket::pong, [this, &listener](quint64, const QByteArray& payload) {
      answers_pings_ = true;
      answered_ = payload.toULongLong() == sent_;
      listener.onReceived({});
    });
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
    answered_ = false;
    socket_->sendTextMessage(toQt(bytes));
    socket_->ping(QByteArray::number(++sent_));
    socket_->flush();
  }

  [[nodiscard]] bool isClear() const override { return socket_ && socket_->isValid() && answered_; }
  [[nodiscard]] Nature nature() const override { return {.network = true}; }

 private:
  QUrl url_;
  std::unique_ptr<QWebSocket> socket_;
  qulonglong sent_ = 0;
  bool answered_ = true;
  bool answers_pings_ = false;
};

}  // namespace

std::unique_ptr<Link> makeTcpLink(const std::string& address, int usual_port) {
  return std::make_unique<TcpLink>(urlOf(address, "tcp://", usual_port));
}

std::unique_ptr<Link> makeWebSocketLink(const std::string& address, int usual_port) {
  return std::make_unique<WebSocketLink>(urlOf(address, "ws://", usual_port));
}

}  // namespace cairn::devices
