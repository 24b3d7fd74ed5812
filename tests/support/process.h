#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace kakomi::testing {

struct ProcessResult {
  int exit_code = 0;  // 128 plus the signal, for a process that one ended.
  std::string out;
  std::string err;
};

// A child process. It is killed if it outlives this object or the test.
class Process {
 public:
  // A command that starts with "kakomi-" is one of the built programs; any other is found on PATH.
  // `environment` holds NAME=VALUE entries to add.
  explicit Process(std::vector<std::string> command, const std::string& input = "",
                   std::vector<std::string> environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  // Waits for the next line of stdout. It is empty once the process has closed that.
  std::string ReadLine();
  std::string ErrorsSoFar() const { return ReadFile(files_ / "stderr"); }
  void Signal(int signal) const;
  ProcessResult Wait();

 private:
  TempDir files_;
  pid_t pid_ = 0;
  int stdout_ = -1;
};

inline ProcessResult RunProcess(std::vector<std::string> command, const std::string& input = "") {
  return Process(std::move(command), input).Wait();
}

}  // namespace kakomi::testing
