// Child processes and scratch files. Here and in the rest of the harness, a step that cannot go on
// throws std::runtime_error, which fails the test in hand with its text.

#ifndef BFLY_TEST_HARNESS_PROCESS_H
#define BFLY_TEST_HARNESS_PROCESS_H

#include <functional>
#include <string>
#include <vector>

namespace harness {

using Command = std::vector<std::string>;

Command operator+(Command head, const Command &tail);
std::string toString(const Command &command);

struct Outcome {
  /// As a shell gives it: 128 plus the signal for a process that was killed.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs `body` in a forked child, where it is free to crash. Its result is the exit status.
Outcome runIsolated(const std::function<int()> &body);

Outcome run(const Command &command);

/// The standard output of a command that must succeed.
std::string outputOf(const Command &command);

/// The same as the words of each line.
std::vector<Command> tableOf(const Command &command);

std::string readFile(const std::string &path);
void writeFile(const std::string &path, const std::string &text);

/// A fresh folder that goes, with its files, when this object does.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  std::string operator/(const std::string &name) const { return folder + "/" + name; }

private:
  std::string folder;
};

} // namespace harness

#endif
