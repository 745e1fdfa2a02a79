#include "harness/Process.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace harness {
namespace {

int checked(int result, const char *call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), call);
  return result;
}

/// Takes a child's stream. Unlike a pipe it never fills, so nobody has to read while waiting.
struct Capture {
  Capture() = default;
  Capture(const Capture &) = delete;
  Capture &operator=(const Capture &) = delete;
  ~Capture() { close(descriptor); }

  std::string text() const { return readFile("/proc/self/fd/" + std::to_string(descriptor)); }

  int descriptor = checked(memfd_create("capture", MFD_CLOEXEC), "memfd_create");
};

} // namespace

Command operator+(Command head, const Command &tail) {
  head.insert(head.end(), tail.begin(), tail.end());
  return head;
}

std::string toString(const Command &command) {
  std::string text;
  for (const std::string &word : command)
    text += (text.empty() ? "" : " ") + word;
  return text;
}

Outcome runIsolated(const std::function<int()> &body) {
  Capture out, err;
  std::fflush(nullptr);
  pid_t child = checked(fork(), "fork");
  if (child == 0) {
    dup2(out.descriptor, STDOUT_FILENO);
    dup2(err.descriptor, STDERR_FILENO);
    rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    int status = 125;
    // An exception must not unwind into the child's copy of the caller.
    try {
      status = body();
    } catch (const std::exception &error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    std::fflush(nullptr);
    _exit(status);
  }

  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.text(), err.text()};
}

Outcome run(const Command &command) {
  std::vector<char *> words;
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  return runIsolated([&] {
    execvp(words[0], words.data());
    std::perror(words[0]);
    return 127;
  });
}

std::string outputOf(const Command &command) {
  Outcome outcome = run(command);
  if (outcome.status != 0)
    throw std::runtime_error("exit status " + std::to_string(outcome.status) +
                             " from: " + toString(command) + "\n" + outcome.err);
  return outcome.out;
}

std::vector<Command> tableOf(const Command &command) {
  std::vector<Command> rows;
  std::istringstream lines(outputOf(command));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    Command row;
    for (std::string word; words >> word;)
      row.push_back(word);
    if (!row.empty())
      rows.push_back(row);
  }
  return rows;
}

std::string readFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void writeFile(const std::string &path, const std::string &text) {
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
    throw std::runtime_error("cannot write " + path);
}

Scratch::Scratch() : folder(std::filesystem::temp_directory_path() / "bfly-test-XXXXXX") {
  if (!mkdtemp(folder.data()))
    throw std::system_error(errno, std::generic_category(), folder);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

} // namespace harness
