#include "devices/emulation/emulator_server.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <QEventLoop>
#include <QNetworkProxy>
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
// Nor does a stalled link hold more messages than this.
constexpr size_t kMostWaiting = 100'000;

/// Carries bytes between an emulator and its clients.
class Endpoint {
 public:
  explicit Endpoint(Emulator& emulator) : emulator_(emulator) {}
  virtual ~Endpoint() = default;

  [[nodiscard]] virtual std::string port() const = 0;

  virtual void setLink(bool plugged, const LinkFaults& faults) {
    plugged_ = plugged;
    faults_ = faults;
  }

  virtual void tick() { flush(); }

 protected:
  virtual void write(const Emulator::Output& output) = 0;

  void deliver(Emulator::Client client, std::string_view bytes) {
    if (plugged_) inward([this, client, copy = std::string(bytes)] { emulator_.receive(client, copy); });
  }

  void inward(std::function<void()> event) {
    if (to_robot_.size() < kMostWaiting) to_robot_.add(steadyS(), faults_, std::move(event));
    flush();
  }

  void flush() {
    emulator_.advanceTo(steadyS());
    if (!faults_.stalled_to_robot) to_robot_.deliverUntil(steadyS());
    for (Emulator::Output& output : emulator_.takeOutput()) {
      if (plugged_ && from_robot_.size() < kMostWaiting)
        from_robot_.add(steadyS(), faults_, [this, late = std::move(output)] { write(late); });
    }
    if (!faults_.stalled_from_robot) from_robot_.deliverUntil(steadyS());
  }

  Emulator& emulator_;

 private:
  bool plugged_ = true;
  LinkFaults faults_;
  DelayLine to_robot_;
  DelayLine from_robot_;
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
class Listener : public Endpoint {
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

  [[nodiscard]] quint16 number() const { return server_->serverPort(); }
  [[nodiscard]] std::string port() const override { return fmt::format("127.0.0.1:{}", number()); }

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
      inward([this, client] { emulator_.dismiss(client); });
      socket->deleteLater();
    });
    inward([this, client] { emulator_.welcome(client); });
  }

  void write(const Emulator::Output& output) override {
    const auto found = sockets_.find(output.client);
    if (found == sockets_.end() || found->second->bytesToWrite() > kMostUnsentBytes) return;
    if constexpr (kIsWeb) {
      if (output.bytes.starts_with('{')) {
        found->second->sendTextMessage(toQt(output.bytes));
      } else {
        found->second->sendBinaryMessage(QByteArray::fromStdString(output.bytes));
      }
    } else {
      found->second->write(QByteArray::fromStdString(output.bytes));
    }
  }

  std::unique_ptr<Server> server_;
  std::map<Emulator::Client, Socket*> sockets_;
  Emulator::Client last_client_ = 0;
};

using TcpListener = Listener<QTcpServer, QTcpSocket>;

/// Passes each client's bytes on to a port on loopback, and back.
class Relay final : public Emulator {
 public:
  explicit Relay(quint16 port) : port_(port) {}

  void welcome(Client client) override {
    auto* socket = sockets_[client] = new QTcpSocket(&owner_);
    socket->setProxy(QNetworkProxy::NoProxy);
    QObject::connect(socket, &QTcpSocket::connected,
                     [socket] { socket->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    QObject::connect(socket, &QTcpSocket::readyRead,
                     [this, client, socket] { send(client, socket->readAll().toStdString()); });
    QObject::connect(
        socket, &QTcpSocket::disconnected, socket,
        [this, client, socket] {
          sockets_.erase(client);
          socket->deleteLater();
        },
        Qt::QueuedConnection);
    socket->connectToHost(QHostAddress::LocalHost, port_);
  }
  void dismiss(Client client) override {
    if (sockets_.contains(client)) sockets_[client]->disconnectFromHost();
  }
  void receive(Client client, std::string_view bytes) override {
    if (sockets_.contains(client)) sockets_[client]->write(bytes.data(), static_cast<qint64>(bytes.size()));
  }
  void advanceTo(double /*time_s*/) override {}

 private:
  quint16 port_;
  std::map<Client, QTcpSocket*> sockets_;
  QObject owner_;
};

/// Qt answers pings by itself. For them to suffer the link's faults too, these act on the bytes in front of its server.
class WebEndpoint final : public Endpoint {
 public:
  WebEndpoint(Emulator& emulator, int network_port)
      : Endpoint(emulator),
        inner_(emulator, std::make_unique<QWebSocketServer>("Cairn", QWebSocketServer::NonSecureMode), 0),
        relay_(inner_.number()),
        outer_(relay_, std::make_unique<QTcpServer>(), network_port) {}

  [[nodiscard]] std::string port() const override { return "ws://" + outer_.port(); }

  // A stream cannot lose bytes, so without its cable it stalls.
  void setLink(bool plugged, const LinkFaults& faults) override {
    inner_.setLink(plugged, {});
    outer_.setLink(true, plugged ? faults : LinkFaults{.stalled_from_robot = true});
  }

  void tick() override {
    inner_.tick();
    outer_.tick();
  }

 private:
  void write(const Emulator::Output& /*output*/) override {}

  Listener<QWebSocketServer, QWebSocket> inner_;
  Relay relay_;
  TcpListener outer_;
};

std::unique_ptr<Endpoint> makeEndpoint(Emulator& emulator, Transport transport, int network_port) {
  if (transport == Transport::kPseudoTerminal) return std::make_unique<PseudoTerminal>(emulator);
  if (transport == Transport::kWebSocket) return std::make_unique<WebEndpoint>(emulator, network_port);
  return std::make_unique<TcpListener>(emulator, std::make_unique<QTcpServer>(), network_port);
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
      {
        const std::scoped_lock lock(mutex_);
        (*endpoint)->setLink(plugged_, faults_);
      }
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

void EmulatorServer::setPlugged(bool plugged) {
  const std::scoped_lock lock(mutex_);
  plugged_ = plugged;
}

bool EmulatorServer::isPlugged() const {
  const std::scoped_lock lock(mutex_);
  return plugged_;
}

void EmulatorServer::setFaults(const LinkFaults& faults) {
  const std::scoped_lock lock(mutex_);
  faults_ = faults;
}

EmulatorServer::~EmulatorServer() {
  thread_->quit();
  thread_->wait();
}

}  // namespace cairn::devices
