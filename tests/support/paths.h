#pragma once

#include <filesystem>
#include <string>

namespace kakomi::testing {

// A path within the checkout.
std::filesystem::path SourcePath(const std::string& relative);
// A path within ../shared, the outside data that a checkout may lack.
std::filesystem::path SharedPath(const std::string& relative);
// A built program, such as "kakomi-tool".
std::filesystem::path ProgramPath(const std::string& name);

std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, const std::string& contents);

// A new empty folder, removed with its contents at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace kakomi::testing

#define SKIP_WITHOUT_SHARED(relative)                                    \
  if (!std::filesystem::exists(::kakomi::testing::SharedPath(relative))) \
  GTEST_SKIP() << "../shared/" << (relative) << " is absent"
