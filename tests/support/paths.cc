#include "tests/support/paths.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace kakomi::testing {

std::filesystem::path SourcePath(const std::string& relative) {
  return std::filesystem::path(KAKOMI_SOURCE_DIR) / relative;
}

std::filesystem::path SharedPath(const std::string& relative) {
  return (SourcePath("../shared") / relative).lexically_normal();
}

std::filesystem::path ProgramPath(const std::string& name) {
  // So that the same tests can run against another build's server, such as one with TSan.
  const char* server = std::getenv("KAKOMI_TEST_SERVER");
  if (server != nullptr && name == "kakomi-server") return server;
  return std::filesystem::path(KAKOMI_BIN_DIR) / name;
}

std::string ReadFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void WriteFile(const std::filesystem::path& path, const std::string& contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents).flush()) throw std::runtime_error("cannot write " + path.string());
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "kakomi-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace kakomi::testing
