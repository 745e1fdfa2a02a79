// Shows the current task once a command has run for a while, and clears it afterwards.

#include "tool/Progress.h"

#include "llvm/Support/Process.h"

#include <cstdio>

namespace bfly {
namespace {

using Clock = std::chrono::steady_clock;

const Clock::time_point started = Clock::now();

} // namespace

Progress::Progress(const llvm::Twine &activity) {
  if (llvm::sys::Process::StandardErrIsDisplayed())
    ticker = std::thread([this, text = activity.str()] { show(text); });
}

Progress::~Progress() {
  if (!ticker.joinable())
    return;
  {
    const std::lock_guard lock(mutex);
    over = true;
  }
  ended.notify_one();
  ticker.join();
}

void Progress::show(const std::string &activity) {
  std::unique_lock lock(mutex);
  int width = 0;
  std::chrono::seconds seconds;
  do {
    seconds = std::chrono::floor<std::chrono::seconds>(Clock::now() - started);
    // A line that wraps could not be overwritten.
    if (seconds.count() > 0)
      width = std::fprintf(stderr, "\rbfly: %.60s (%d s)", activity.c_str(),
                           static_cast<int>(seconds.count()));
  } while (
      !ended.wait_until(lock, started + seconds + std::chrono::seconds(1), [&] { return over; }));
  if (width > 0)
    std::fprintf(stderr, "\r%*s\r", width, "");
}

} // namespace bfly
