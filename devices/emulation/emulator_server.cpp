#include "devices/emulation/emulator_server.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <QEventLoop>
#include <QSocketNotifier>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>
#include <QWebSocket>
#include <QWebSocketServer>
#include <array>
#include <cstring>
#include <future>
#include <map>

#include "core/formats/text/qt_text.h"
#include "devices/link/serial_port.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kEmulatorPeriod(10);
// A client that has stopped reading loses data, as it would on a serial line.
constexpr qint64 kMostUnsentBytes = 4 << 20;

/// Carries bytes between an emulator and its clients.
class Endpoint {
 public:
  explicit Endpoint(Emulator& emulator) : emulator_(emulator) {}
  virtual ~Endpoint() = default;

  [[nodiscard]] virtual std::string port() const = 0;

  void setPlugged(bool plugged) { plugged_ = plugged; }

  virtual void tick() {
    emulator_.advanceTo(steadyS());
    flush();
  }

 protected:
  virtual void write(const Emulator::Output& output) = 0;

  void deliver(Emulator::Client client, std::string_view bytes) {
    emulator_.advanceTo(steadyS());
    if (plugged_) emulator_.receive(client, bytes);
    flush();
  }

  void flush() {
    for (const Emulator::Output& output : emulator_.takeOutput()) {
      if (plugged_) write(output);
    }
  }

  Emulator& emulator_;

 private:
  bool plugged_ = true;
};

class PseudoTerminal final : public Endpoint {
 public:
  // The slave side stays open here, as the master cannot be read while nobody has it open.
  explicit PseudoTerminal(Emulator& emulator) : Endpoint(emulator) {
    termios raw{};
    cfmakeraw(&raw);
    cfsetspeed(&raw, B9600);
    raw.c_cflag |= CREAD;
    std::array<char, 256> name{};
    if (openpty(&master_, &slave_, name.data(), &raw, nullptr) != 0) {
      throw Error("no pseudo-terminal can be made: {}", std::strerror(errno));
    }
    port_ = name.data();
    for (const int descriptor : {master_, slave_}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(master_, F_SETFL, O_NONBLOCK);
    markAsSimulated(slave_);
    notifier_.setSocket(master_);
    notifier_.setEnabled(true);
    QObject::connect(&notifier_, &QSocketNotifier::activated, [this] {
      std::array<char, 4096> bytes{};
      const ssize_t count = read(master_, bytes.data(), bytes.size());
      if (count > 0) deliver(0, {bytes.data(), static_cast<size_t>(count)});
    });
  }

  ~PseudoTerminal() override {
    notifier_.setEnabled(false);
    close(slave_);
    close(master_);
  }

  [[nodiscard]] std::string port() const override { return port_; }

  void tick() override {
    // A client that was killed would leave the terminal exclusive for good.
    ioctl(slave_, TIOCNXCL);
    Endpoint::tick();
  }

 private:
  void write(const Emulator::Output& output) override {
    [[maybe_unused]] const auto written = ::write(master_, output.bytes.data(), output.bytes.size());
  }

  int master_ = -1;
  int slave_ = -1;
  std::string port_;
  QSocketNotifier notifier_{QSocketNotifier::Read};
};

template <class Server, class Socket>
class Listener final : public Endpoint {
 public:
  static constexpr bool kIsWeb = std::is_same_v<Socket, QWebSocket>;

  Listener(Emulator& emulator, std::unique_ptr<Server> server, int network_port)
      : Endpoint(emulator), server_(std::move(server)) {
    if (!server_->listen(QHostAddress::LocalHost, static_cast<quint16>(network_port))) {
      throw Error("cannot listen on 127.0.0.1:{}: {}", network_port, server_->errorString().toStdString());
    }
    QObject::connect(server_.get(), &Server::newConnection, [this] {
      while (Socket* socket = server_->nextPendingConnection()) adopt(socket, ++last_client_);
    });
  }

  ~Listener() override {
    for (const auto& [client, socket] : sockets_) {
      socket->disconnect();
      emulator_.dismiss(client);
    }
  }

  [[nodiscard]] std::string port() const override {
    return fmt::format("{}127.0.0.1:{}", kIsWeb ? "ws://" : "", server_->serverPort());
  }

 private:
  void adopt(Socket* socket, Emulator::Client client) {
    socket->setParent(server_.get());
    sockets_[client] = socket;
    if constexpr (kIsWeb) {
      QObject::connect(socket, &Socket::textMessageReceived,
                       [this, client](const QString& text) { deliver(client, text.toStdString()); });
    } else {
      socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
      QObject::connect(socket, &Socket::readyRead,
                       [this, client, socket] { deliver(client, socket->readAll().toStdString()); });
    }
    QObject::connect(socket, &Socket::disconnected, [this, client, socket] {
      sockets_.erase(client);
      emulator_.dismiss(client);
      socket->deleteLater();
    });
    emulator_.welcome(client);
    flush();
  }

  void write(const Emulator::Output& output) override {
    const auto found = sockets_.find(output.client);
    if (found == sockets_.end() || found->second->bytesToWrite() > kMostUnsentBytes) return;
    if constexpr (kIsWeb) {
      found->second->sendTextMessage(toQt(output.bytes));
    } else {
      found->second->write(QByteArray::fromStdString(output.bytes));
    }
  }

  std::unique_ptr<Server> server_;
  std::map<Emulator::Client, Socket*> sockets_;
  Emulator::Client last_client_ = 0;
};

std::unique_ptr<Endpoint> makeEndpoint(Emulator& emulator, Transport transport, int network_port) {
  if (transport == Transport::kPseudoTerminal) return std::make_unique<PseudoTerminal>(emulator);
  if (transport == Transport::kTcp) {
    return std::make_unique<Listener<QTcpServer, QTcpSocket>>(emulator, std::make_unique<QTcpServer>(), network_port);
  }
  return std::make_unique<Listener<QWebSocketServer, QWebSocket>>(
      emulator, std::make_unique<QWebSocketServer>("Cairn", QWebSocketServer::NonSecureMode), network_port);
}

}  // namespace

EmulatorServer::EmulatorServer(Emulator& emulator, Transport transport, int network_port) {
  std::promise<Result<std::string>> opened;
  auto port = opened.get_future();
  thread_.reset(QThread::create([this, &emulator, transport, network_port, opened = std::move(opened)]() mutable {
    const auto endpoint = guarded([&] { return makeEndpoint(emulator, transport, network_port); });
    if (!endpoint) return opened.set_value(tl::unexpected(endpoint.error()));
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.callOnTimeout([&] {
      (*endpoint)->setPlugged(plugged_);
      (*endpoint)->tick();
    });
    timer.start(kEmulatorPeriod);
    QEventLoop loop;
    // Only a loop that already runs can be told to quit.
    QTimer::singleShot(0, &loop, [&] { opened.set_value((*endpoint)->port()); });
    loop.exec();
  }));
  thread_->setObjectName("emulator");
  thread_->start();
  const Result<std::string> found = port.get();
  if (!found) thread_->wait();
  port_ = orThrow(found);
}

EmulatorServer::~EmulatorServer() {
  thread_->quit();
  thread_->wait();
}

}  // namespace cairn::devices
