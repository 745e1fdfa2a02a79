// Settles by timing what the cost model can only estimate: first the strategy, then the schedule.

#include "output/llvm/Module.h"
#include "plan/Search.h"
#include "tool/Files.h"
#include "tool/Progress.h"
#include "tool/Proved.h"
#include "tool/Table.h"
#include "tool/Timing.h"
#include "tool/commands/Commands.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

/// A lead of less than this share is noise, and the cost model's choice stands.
constexpr double leastGain = 0.005;

struct Candidate {
  uint64_t seed;
  Build build;
  Jit jit;
  double cycles = 0;

  const Plan &plan() const { return *build.plans()[0]; }
};

class Tuner {
public:
  Tuner(Pipeline &pipeline, const Kernel &kernel, const Target &target)
      : pipeline(pipeline), kernel(kernel), target(target),
        planning(pipeline.settings.planOptions(target)) {}

  /// Returns the fastest, once it is proved. The first of `candidates` is the cost model's choice.
  Expected<const Candidate *> run(const TuneOptions &options) {
    BFLY_TRY(std::vector<std::string> strategies, rank());
    BFLY_TRY(const Plan *first, pipeline.place(kernel, planning, strategies[0]));
    BFLY_CHECK(add(*first, 0));
    for (const std::string &strategy : llvm::drop_begin(strategies)) {
      if (candidates.size() == options.candidates)
        break;
      // A strategy may not suit the reductions that the program places by hand.
      if (auto plan = llvm::expectedToOptional(pipeline.place(kernel, planning, strategy)))
        BFLY_CHECK(add(**plan, 0));
    }
    const Plan &best = race().plan();
    for (uint64_t seed = 1; seed < options.schedules; ++seed)
      BFLY_CHECK(add(best, seed));
    const Candidate &winner = race();
    BFLY_CHECK(emitProved(pipeline, winner.build).takeError());
    return &winner;
  }

  std::deque<Candidate> candidates;

private:
  /// The file will hold a spelling, so each candidate is made from its spelling too.
  Expected<std::vector<std::string>> rank() {
    const Progress progress("ranking the strategies of " + kernel.name);
    BFLY_TRY(const auto ranked, rankStrategies(kernel, pipeline.moduli, planning));
    std::vector<std::string> spelled;
    spelled.reserve(ranked.size());
    for (const Strategy &strategy : ranked)
      spelled.push_back(toString(strategy));
    return spelled;
  }

  /// Candidates are only timed, so only the winner needs a proof.
  Error add(const Plan &plan, uint64_t seed) {
    const Cpu *cpu = pipeline.settings.cpu;
    const LowerOptions lowering{&target, cpu, {}, seed};
    Build build{&pipeline.program, cpu, {{&target, {lower(plan, lowering)}}}};
    BFLY_TRY(std::string ir, emitIR(build));
    BFLY_TRY(Jit jit, Jit::load(ir, build));
    candidates.push_back({seed, std::move(build), std::move(jit)});
    return Error::success();
  }

  const Candidate &race() {
    const Progress progress("timing " + kernel.name);
    std::vector<Jit::Entry> entries;
    entries.reserve(candidates.size());
    for (const Candidate &candidate : candidates)
      entries.push_back(candidate.jit.entries[0]);
    for (auto [candidate, timing] :
         llvm::zip(candidates, timeRivals(pipeline.program, kernel, entries)))
      candidate.cycles = timing.cycles;
    const Candidate &fastest = *llvm::min_element(
        candidates, [](const Candidate &a, const Candidate &b) { return a.cycles < b.cycles; });
    return fastest.cycles < (1 - leastGain) * candidates[0].cycles ? fastest : candidates[0];
  }

  Pipeline &pipeline;
  const Kernel &kernel;
  const Target &target;
  const PlanOptions planning;
};

Expected<std::string> outputPath(const TuneOptions &options) {
  if (options.output)
    return *options.output;
  if (options.file == "-")
    return usageError("a program on standard input gives the tuning file no name", "add -o FILE");
  llvm::SmallString<128> path(options.file);
  llvm::sys::path::replace_extension(path, "tuning");
  return path.str().str();
}

} // namespace

Error tuneCommand(Session &session, const TuneOptions &options) {
  BFLY_TRY(const std::string path, outputPath(options));
  ProgramOptions forThisMachine = options;
  forThisMachine.cpu = options.cpu.value_or("native");
  BFLY_TRY(auto pipeline, Pipeline::open(session, forThisMachine));
  BFLY_TRY(const auto kernels, pipeline->wantedKernels());
  const Settings &settings = pipeline->settings;
  BFLY_TRY(const Target *target, hostTarget(settings.targets));

  Tuning tuning{.compiler = BFLY_VERSION,
                .module = pipeline->program.name,
                .fingerprint = fingerprintOf(pipeline->program),
                .target = settings.targetName,
                .cpu = settings.cpu->name.str(),
                .goal = settings.goal,
                .variant = target->name.str(),
                .kernels = {}};
  Table table{{"kernel", "tried", "cycles before", "cycles after", "seed", "strategy"}};
  for (const Kernel &kernel : llvm::make_pointee_range(kernels)) {
    Tuner tuner(*pipeline, kernel, *target);
    BFLY_TRY(const Candidate *winner, tuner.run(options));
    tuning.kernels[kernel.name] = {winner->plan().strategy, winner->seed};
    table.push_back({kernel.name, std::to_string(tuner.candidates.size()),
                     formatv("{0:F0}", tuner.candidates[0].cycles),
                     formatv("{0:F0}", winner->cycles), std::to_string(winner->seed),
                     winner->plan().strategy});
  }
  std::vector<OutputFile> files{{path, toJson(tuning)}};
  if (path != "-")
    files.push_back({"-", toString(table) + "To repeat these, add --tuning " + path + "\n"});
  return writeFiles(files, session.inputs);
}

} // namespace bfly
