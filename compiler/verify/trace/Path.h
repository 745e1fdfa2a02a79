// One way through a function. Where the code depends on something public that is not known, such as
// the alignment of the stack, the function is run again for each answer.

#pragma once

#include "verify/machine/Machine.h"

namespace bfly::verify {

class Path {
public:
  /// The answer to the next open question.
  bool choose() {
    if (asked == answers.size())
      answers.push_back(false);
    return answers[asked++];
  }
  /// Starts on the next path, if there is one.
  bool advance() {
    while (!answers.empty() && answers.back())
      answers.pop_back();
    if (!answers.empty())
      answers.back() = true;
    asked = 0;
    return !answers.empty();
  }

  /// The instruction goes on with junk, and the run ends after it. The first reason counts.
  void stop(Obstacle::Kind kind, const llvm::Twine &reason) {
    if (!obstacle)
      obstacle = {kind, reason.str()};
  }

  std::optional<Obstacle> obstacle;

private:
  std::vector<bool> answers;
  size_t asked = 0;
};

} // namespace bfly::verify
