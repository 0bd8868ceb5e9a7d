#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace hopper::test {

namespace fs = std::filesystem;

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = fs::temp_directory_path() / "hopper-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  directory_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(directory_, ignored);
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file(const std::string& path, const std::string& content) {
  if (!(std::ofstream(path, std::ios::binary) << content)) {
    throw std::runtime_error("cannot write " + path);
  }
}

std::string run_shell(const TemporaryDirectory& directory, const std::string& script) {
  if (fs::create_directory(directory.path("build"))) {
    fs::create_symlink(HOPPER_MODULE, directory.path("build/hopper.so"));
    fs::create_directory_symlink(source_path("sql"), directory.path("sql"));
  }
  write_file(directory.path("script.sql"), script);
  std::ostringstream command;
  // Programs that an example starts, such as iconv, inherit the sanitizer and may leak at exit.
  command << "cd " << fs::path(directory.path())
          << " && LSAN_OPTIONS=detect_leaks=0 LD_PRELOAD=" << HOPPER_SHELL_PRELOAD
          << " sqlite3 -init /dev/null < script.sql > output.txt 2>&1";
  // The shell exits with 1 after an error in the SQL, which the output shows.
  // NOLINTNEXTLINE(bugprone-command-processor)
  const int status = std::system(command.str().c_str());
  std::string output = read_file(directory.path("output.txt"));
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) {
    throw std::runtime_error("the shell crashed: " + output);
  }
  return output;
}

}  // namespace hopper::test
