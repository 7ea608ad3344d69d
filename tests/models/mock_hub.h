#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>

namespace httplib {
class Server;
}

namespace foodtrack {

/// Serves one file on loopback, through a redirect as the hub does.
class MockHub {
 public:
  MockHub(const std::string& path, std::string initial_content);
  ~MockHub();
  std::string Endpoint() const { return "http://127.0.0.1:" + std::to_string(port_); }

  std::string content;
  std::atomic<int> status = 200;
  std::atomic<bool> cut_short = false;
  std::atomic<bool> paused = false;  ///< Holds a download half way while it is set.
  std::atomic<int> requests = 0;

 private:
  std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
  int port_ = 0;
};

}  // namespace foodtrack
