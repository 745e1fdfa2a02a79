// The search over recipes for one loop, and the share of the budget that each loop gets.

#include "codegen/schedule/Schedule.h"

#include "codegen/schedule/FrontEnd.h"
#include "codegen/schedule/Recipe.h"
#include "codegen/schedule/Rewrite.h"
#include "codegen/schedule/Simulate.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// The instructions that the search of one kernel may schedule, over all its trials.
constexpr size_t budget = 300'000;
/// The trials that one loop gets at most, however small it is.
constexpr size_t mostTrials = 320;
/// The phases of a kernel share the trials of at most this many.
constexpr unsigned fullyTriedPhases = 6;
/// The model sees no cost in an instruction that finds a free slot, but the core's other thread
/// would have used it.
constexpr double cyclesPerSlot = 0.05;

/// How many instructions to simulate. Ports are bound chaotically, and a search that looked at few
/// would find lucky runs and not good schedules.
constexpr size_t roughly = 240;
constexpr size_t closely = 800;

struct Trial {
  Recipe recipe;
  Sequence sequence;
  Allocation allocation;
  /// For the whole loop, as the mean over the cores.
  double cycles = 0;
  double cost = HUGE_VAL;
};

class Search {
public:
  Search(const Loop &loop, const Code &code, llvm::ArrayRef<const Core *> cores, size_t footprint)
      : graph(loop, code), cores(cores), footprint(footprint) {
    addStarts(false);
  }

  /// Improves every start a little, and then the better half further, until one is left.
  void improve(size_t trials, uint64_t seed) {
    std::mt19937_64 random(seed);
    // It matters which words straight-line code finishes first, since what follows waits for them.
    if (graph.loop.pass.iterations() == 1)
      addStarts(true);
    measured = closely;
    for (Trial &trial : starts)
      trial = evaluate(trial.recipe);
    rank();
    const size_t rounds = llvm::Log2_64_Ceil(starts.size()) + 1;
    for (size_t round = 0; round < rounds && !best().sequence.empty(); ++round) {
      for (Trial &trial : starts)
        for (size_t count = trials / rounds / starts.size(); count > 0; --count)
          if (Trial next = evaluate(mutate(trial.recipe, graph.registers, *cores[0], random));
              next.cost <= trial.cost)
            trial = std::move(next);
      rank();
      starts.resize(llvm::divideCeil(starts.size(), 2));
    }
  }

  const Trial &best() const { return starts.front(); }

  const Graph graph;

private:
  void addStarts(bool descending) {
    for (Recipe &recipe :
         plainRecipes(tilers.emplace_back(graph, descending), graph.registers, *cores[0])) {
      recipe.descending = descending;
      starts.push_back(evaluate(std::move(recipe)));
    }
    rank();
  }

  void rank() {
    llvm::sort(starts, [](const Trial &a, const Trial &b) {
      return std::tie(a.cost, a.sequence) < std::tie(b.cost, b.sequence);
    });
  }

  Trial evaluate(Recipe recipe) const {
    const Tiler &tiler = tilers[recipe.descending];
    Trial trial;
    trial.sequence = interleave(graph, tiler, tiler.order(recipe.tiling), recipe.paces, *cores[0]);
    trial.allocation = allocate(graph, trial.sequence, recipe.reserved);
    trial.recipe = std::move(recipe);
    const Pass &pass = graph.loop.pass;
    const llvm::ArrayRef<Move> moves = trial.allocation.moves;
    for (const Core *core : cores)
      trial.cycles +=
          passCycles(pass, simulate(graph, moves, *core, measured), moves.size(), footprint, *core);
    trial.cycles /= static_cast<double>(cores.size());
    trial.cost =
        trial.cycles + cyclesPerSlot * static_cast<double>(moves.size() * pass.iterations());
    return trial;
  }

  std::vector<Tiler> tilers;
  size_t measured = roughly;
  const llvm::ArrayRef<const Core *> cores;
  const size_t footprint;
  /// The best first.
  std::vector<Trial> starts;
};

llvm::ArrayRef<const Core *> coresFor(const Code &code, const Cpu &cpu) {
  return code.type.bits() < cpu.wideBits ? cpu.cores : cpu.wideCores;
}

/// The instructions that run before any runs again. Loads of constants stand in for the spills.
size_t footprintOf(const Code &code, unsigned phases) {
  size_t size = 0;
  for (const Loop &loop : code.loops)
    size += loop.body.size();
  // The last of several phases only recombines, and the others are alike.
  return size * std::max(phases - 1, 1U);
}

} // namespace

void schedule(Code &code, const Cpu &cpu, unsigned phases, uint64_t seed) {
  // In part of a register, one load or shuffle may be any number of instructions.
  code.allocated = code.target->plansRegisters && code.target->registerFor(code.type) == code.type;
  const size_t footprint = footprintOf(code, phases);
  int64_t work = 0;
  for (const Loop &loop : code.loops)
    work += std::ssize(loop.body) * loop.pass.iterations();

  Buffer slots{Buffer::Temporary, "spills", 0, code.type.word};
  for (Loop &loop : code.loops) {
    Search search(loop, code, coresFor(code, cpu).take_front(2), footprint);
    if (!code.allocated) {
      loop.select(withLoads(search.graph, search.best().sequence));
      continue;
    }
    // Each loop has a share of the budget as large as its share of the time.
    const size_t share = budget * loop.pass.iterations() / std::max<int64_t>(work, 1);
    const size_t trials = std::min({share, mostTrials, loop.body.size()});
    search.improve(trials * fullyTriedPhases / std::max(phases, fullyTriedPhases), seed);

    loop.body = rewrite(search.graph, search.best().allocation, code.type.lanes,
                        code.buffers.size(), slots);
  }
  if (slots.words > 0)
    code.buffers.push_back(slots);
}

double estimateCycles(const Code &code, const Cpu &cpu, unsigned phases) {
  double cycles = 0;
  for (const Loop &loop : code.loops)
    cycles += Search(loop, code, coresFor(code, cpu), footprintOf(code, phases)).best().cycles *
              loop.pass.rounds;
  return cycles;
}

} // namespace bfly
