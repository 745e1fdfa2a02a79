// Compiles, verifies and runs the kernels of `bfly new` for every 16-bit modulus, and some wider.
// `scripts/sweep` starts it.
//
// Each case runs in a process of its own, so a kernel that crashes is one failure and not the end.
// A case that passes is appended to the state file, and a later run tries only the others.

#include "harness/Program.h"
#include "harness/Samples.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace harness;

namespace {

struct Options {
  int jobs = 1;
  /// 0 for every case.
  int sample = 0;
  std::string state;
};

Options parseOptions(const Command &words) {
  auto count = [](const std::string &word) {
    if (word.empty() || word.size() > 6 || word.find_first_not_of("0123456789") != word.npos ||
        std::stoi(word) == 0)
      throw std::invalid_argument("'" + word + "' is not a positive number");
    return std::stoi(word);
  };

  Options options;
  for (size_t i = 0; i < words.size(); i += 2) {
    std::string option = i + 1 < words.size() ? words[i] : "";
    if (option == "--jobs")
      options.jobs = count(words[i + 1]);
    else if (option == "--sample")
      options.sample = count(words[i + 1]);
    else if (option == "--state")
      options.state = words[i + 1];
    else
      throw std::invalid_argument("usage: bfly-sweep [--jobs N] [--sample N] [--state FILE]");
  }
  return options;
}

/// Shuffled, so that any prefix is a fair sample and the pace so far predicts the rest.
std::vector<Parameters> allCases() {
  std::vector<Parameters> cases;
  auto add = [&](Ring ring, int bits = 16) { cases.push_back({.ring = ring, .bits = bits}); };
  auto otherRings = [](int q) {
    return std::vector<Ring>{{q, 48, Trinomial}, {q, 47, Prime}, {q, 36, Cyclic}, {q, 45}};
  };
  Random random(1);
  for (int q = 2; q < 1 << 16; ++q) {
    if (oracle::isPrime(q)) {
      add({q, 64});
      add(random.pick(otherRings(q)));
    } else if ((q & (q - 1)) == 0) {
      for (const Ring &ring : otherRings(q))
        add(ring);
    }
    if (oracle::isPrime(q) && q % 256 == 1)
      for (int n : {256, 1024})
        add({q, n});
  }
  for (int length = 16; length <= 30; ++length)
    for (int step : {-1, 1})
      if (int q = nearestPrime((1 << length) + step, step, 128, 32))
        add({q, 64}, 32);
  random.shuffle(cases);
  return cases;
}

std::string describe(const Parameters &set) { return toString(set.options()); }

/// Starts a case, whose process exits with 0 if it passes and otherwise says why not.
pid_t start(const Parameters &set) {
  std::fflush(nullptr);
  pid_t child = fork();
  if (child < 0)
    throw std::runtime_error("cannot start a process");
  if (child > 0)
    return child;

  // Far beyond any honest case. It turns an endless loop into a failure.
  rlimit seconds{600, 600};
  setrlimit(RLIMIT_CPU, &seconds);
  std::string fault;
  try {
    fault = Program(set).findFault();
  } catch (const std::exception &error) {
    fault = error.what();
  }
  if (!fault.empty())
    std::fprintf(stderr, "\nbfly new %s\n  %s\n", describe(set).c_str(), fault.c_str());
  _exit(!fault.empty());
}

class Progress {
public:
  Progress(size_t total, size_t resumed) : total(total), resumed(resumed) {}

  /// A terminal has one line redrawn, and a log gets a new one every hundred cases.
  void advance(size_t failed) {
    size_t done = resumed + ++finished;
    bool redraw = isatty(STDERR_FILENO);
    if (!redraw && done % 100 != 0 && done != total)
      return;
    long elapsed = std::chrono::duration<double>(Clock::now() - begin).count();
    long left = elapsed * (total - done) / finished;
    std::fprintf(stderr, "%zu of %zu, %zu failed, %ld:%02ld spent, about %ld:%02ld left   %c", done,
                 total, failed, elapsed / 60, elapsed % 60, left / 60, left % 60,
                 redraw && done != total ? '\r' : '\n');
  }

private:
  using Clock = std::chrono::steady_clock;
  size_t total, resumed, finished = 0;
  Clock::time_point begin = Clock::now();
};

bool sweep(const Options &options) {
  std::vector<Parameters> cases = allCases();
  if (options.sample && size_t(options.sample) < cases.size())
    cases.resize(options.sample);
  size_t total = cases.size();

  std::ofstream state;
  if (!options.state.empty()) {
    std::set<std::string> passed;
    std::ifstream earlier(options.state);
    for (std::string line; std::getline(earlier, line);)
      passed.insert(line);
    std::erase_if(cases, [&](const Parameters &set) { return passed.contains(describe(set)); });
    state.open(options.state, std::ios::app);
    if (!state)
      throw std::runtime_error("cannot write " + options.state);
  }
  if (cases.size() < total)
    std::fprintf(stderr, "Resuming: %zu cases passed earlier\n", total - cases.size());

  Progress progress(total, total - cases.size());
  std::map<pid_t, Parameters> running;
  std::vector<std::string> failures;
  for (size_t next = 0; next < cases.size() || !running.empty();) {
    for (; next < cases.size() && running.size() < size_t(options.jobs); ++next)
      running[start(cases[next])] = cases[next];

    int status = 0;
    auto ended = running.extract(wait(&status));
    if (!ended)
      continue;
    std::string name = describe(ended.mapped());
    if (status == 0)
      state << name << '\n' << std::flush;
    else if (WIFSIGNALED(status))
      failures.push_back(name + " (signal " + std::to_string(WTERMSIG(status)) + ")");
    else
      failures.push_back(name);
    progress.advance(failures.size());
  }

  for (const std::string &failure : failures)
    std::printf("FAILED: bfly new %s\n", failure.c_str());
  std::printf("%zu of %zu parameter sets compiled, verified and matched the oracle\n",
              total - failures.size(), total);
  return failures.empty();
}

} // namespace

int main(int argc, char **argv) {
  try {
    return sweep(parseOptions({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bfly-sweep: error: %s\n", error.what());
    return 2;
  }
}
