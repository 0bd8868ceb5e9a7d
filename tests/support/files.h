// Temporary directories, whole files, and the sqlite3 shell.
#pragma once

#include <filesystem>
#include <string>

namespace hopper::test {

/// A new, empty directory that the destructor removes.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] std::string path(const std::string& name = "") const { return directory_ / name; }

 private:
  std::filesystem::path directory_;
};

/// The path of a file of the project.
inline std::string source_path(const std::string& name) { return HOPPER_SOURCE_DIR "/" + name; }

std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& content);

/// What the sqlite3 shell on the PATH prints for `script`, errors included. It runs in `directory`,
/// where `sql/` and `build/hopper.so` are as in the project's root.
std::string run_shell(const TemporaryDirectory& directory, const std::string& script);

}  // namespace hopper::test
