#include "models/mock_hub.h"

#include <httplib.h>

namespace foodtrack {

MockHub::MockHub(const std::string& path, std::string initial_content)
    : content(std::move(initial_content)), server_(std::make_unique<httplib::Server>()) {
  server_->Get(path, [this](const httplib::Request&, httplib::Response& response) {
    ++requests;
    if (status == 200) return response.set_redirect("/storage");
    response.status = status;
    response.set_content("an error page", "text/plain");
  });
  server_->Get("/storage", [this](const httplib::Request&, httplib::Response& response) {
    const auto send = [this](std::size_t, std::size_t size, httplib::DataSink& sink) {
      sink.write(content.data(), size / 2);
      while (paused) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      return !cut_short && sink.write(content.data() + size / 2, size - size / 2);
    };
    response.set_content_provider(content.size(), "application/octet-stream", send);
  });
  port_ = server_->bind_to_any_port("127.0.0.1");
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  server_->wait_until_ready();
}

MockHub::~MockHub() {
  paused = false;
  server_->stop();
  thread_.join();
}

}  // namespace foodtrack
