// Tells a person at a terminal what a slow command is doing.

#pragma once

#include "llvm/ADT/Twine.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace bfly {

/// Once the process has run for a second, keeps one line up to date on standard error, and wipes
/// it at the end of its scope. Silent unless standard error is a terminal. Scopes do not nest.
class Progress {
public:
  explicit Progress(const llvm::Twine &activity);
  ~Progress();

private:
  void show(const std::string &activity);

  std::mutex mutex;
  std::condition_variable ended;
  bool over = false;
  std::thread ticker;
};

} // namespace bfly
