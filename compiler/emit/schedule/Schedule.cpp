#include "emit/schedule/Schedule.h"

#include "emit/schedule/Interleave.h"
#include "emit/schedule/Rewrite.h"
#include "emit/schedule/Simulate.h"

#include "llvm/ADT/STLExtras.h"

#include <random>

namespace bfly {
namespace {

/// The instructions that the search of one kernel may schedule, over all its trials.
constexpr double budget = 300'000;
constexpr size_t mostTrials = 320;
/// The model sees no cost in an instruction that finds a free slot, but the core's other thread
/// would have used it.
constexpr double cyclesPerSlot = 0.05;

/// How many instructions to simulate. Ports are bound chaotically, and a search that looked at few
/// would find lucky runs and not good schedules.
constexpr size_t roughly = 240;
constexpr size_t closely = 800;

/// Between two passes the core drains a little, and the end of a long loop is mispredicted.
constexpr double passCycles = 6;
constexpr unsigned longestPredicted = 32;
constexpr double mispredictionCycles = 16;
constexpr double bytesPerInstruction = 6;
/// A loop that has left the cache of decoded instructions takes this many rounds to get back in.
constexpr double coldIterations = 2;

struct Recipe {
  bool descending = false;
  Tiling tiling;
  /// For each layer.
  std::vector<Pace> paces;
  unsigned reserved = 0;
};

/// A recipe for any body. Its widths are for 16 registers.
struct Start {
  unsigned width;
  bool fromLast;
  unsigned abreast;
  unsigned staggered;
  bool breadthFirst;
  Pace pace;
};

/// The first three together came within 2% of the best of 576, on transforms and products. The
/// last is for bodies that hold many polynomials.
constexpr Start plainStarts[] = {
    {4, false, 8, 20, true, {4, 24, 0}},
    {4, false, 0, 14, true, {4, 24, 3}},
    {8, true, 0, 20, true, {4, 24, 0}},
    {8, false, 4, 14, false, {2, 16, 2}},
};

struct Trial {
  Recipe recipe;
  Sequence sequence;
  Allocation allocation;
  /// For each core.
  llvm::SmallVector<double, 2> cycles;
  double cost = HUGE_VAL;
};

class Search {
public:
  Search(const Loop &loop, const Code &code, const Cpu &cpu) : graph(loop, code), cpu(cpu) {
    addStarts(false);
  }

  /// Improves every start a little, and then the better half further, until one is left.
  void improve(size_t trials, uint64_t seed) {
    random.seed(seed);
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
          if (Trial next = evaluate(mutate(trial.recipe)); next.cost <= trial.cost)
            trial = std::move(next);
      rank();
      starts.resize(llvm::divideCeil(starts.size(), 2));
    }
  }

  const Trial &best() const { return starts.front(); }

  const Graph graph;

private:
  void addStarts(bool descending) {
    const Tiler &tiler = tilers.emplace_back(graph, descending);
    for (const Start &start : plainStarts) {
      auto scaled = [&](unsigned sixteenths) { return sixteenths * graph.registers / 16; };
      Tiling tiling = tiler.tilingFor(scaled(start.width), start.fromLast);
      tiling.breadthFirst = start.breadthFirst;
      for (Tiling::Layer &layer : tiling.layers)
        layer = {layer.endsBand, scaled(start.abreast), scaled(start.staggered)};
      std::vector<Pace> paces(tiling.layers.size(), start.pace);
      starts.push_back(evaluate({descending, std::move(tiling), std::move(paces)}));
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
    trial.sequence = interleave(graph, tiler, tiler.order(recipe.tiling), recipe.paces);
    trial.allocation = allocate(graph, trial.sequence, recipe.reserved);
    trial.recipe = std::move(recipe);
    trial.cost = cyclesPerSlot * static_cast<double>(trial.allocation.moves.size());
    for (const Core *core : cpu.cores)
      trial.cost +=
          trial.cycles.emplace_back(simulate(graph, trial.allocation.moves, *core, measured)) /
          static_cast<double>(cpu.cores.size());
    return trial;
  }

  /// The standard's distributions differ between libraries, and its engines do not.
  unsigned below(size_t bound) { return random() % bound; }
  template <typename T> T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Recipe mutate(Recipe recipe) {
    std::vector<Tiling::Layer> &layers = recipe.tiling.layers;
    // A change is to one band, or to all.
    size_t begin = below(layers.size()), end = begin + 1;
    const size_t layer = begin;
    const bool everywhere = below(3) == 0;
    while (begin > 0 && (everywhere || !layers[begin].endsBand))
      --begin;
    while (end < layers.size() && (everywhere || !layers[end].endsBand))
      ++end;
    auto set = [&](auto &rows, auto field, auto value) {
      for (size_t row = begin; row < end; ++row)
        rows[row].*field = value;
    };
    auto width = [&] {
      return oneOf({0U, 4U, 5U, 6U, 7U, 8U, 10U, 12U, 16U}) * graph.registers / 8;
    };

    switch (below(12)) {
    case 0:
      layers[layer].endsBand ^= true;
      break;
    case 1:
      // Moves the nearest cut.
      layers[std::min(end, layers.size() - 1)].endsBand = false;
      layers[layer].endsBand = true;
      break;
    case 2:
      set(layers, &Tiling::Layer::abreast, width() / 2);
      break;
    case 3:
      set(layers, &Tiling::Layer::abreast, width() / 4);
      [[fallthrough]];
    case 4:
      set(layers, &Tiling::Layer::staggered, width());
      break;
    case 5:
      set(recipe.paces, &Pace::latency, 1 + below(5));
      break;
    case 6:
      set(recipe.paces, &Pace::lookahead, oneOf({4U, 8U, 12U, 16U, 24U, 32U}));
      [[fallthrough]];
    case 7:
      set(recipe.paces, &Pace::spare, static_cast<int>(below(graph.registers / 2)));
      break;
    case 8:
      if (everywhere)
        recipe.tiling.breadthFirst ^= true;
      else
        recipe.reserved = below(4);
      break;
    default:
      recipe.tiling.delays[below(recipe.tiling.delays.size())] += static_cast<int>(below(61)) - 30;
    }
    return recipe;
  }

  std::vector<Tiler> tilers;
  size_t measured = roughly;
  const Cpu &cpu;
  /// The best first.
  std::vector<Trial> starts;
  std::mt19937_64 random;
};

/// What some instructions take at least, if `total` run before they run again.
double decodingCycles(double instructions, double total, const Core &core) {
  // Code that runs in a cycle loses nearly all of a cache that is a little too small.
  const double missing = std::clamp((total / core.opCache - 1) * 5, 0.0, 1.0);
  const bool near = total * bytesPerInstruction <= instructionCacheBytes;
  return instructions * missing / (near ? core.nearRate : core.farRate);
}

} // namespace

void schedule(Code &code, const Cpu &cpu, uint64_t seed) {
  // On other targets and in part of a register, one operation may be any number of instructions.
  code.allocated = code.target->native && code.lanes == code.width();
  double work = 0;
  for (const Loop &loop : code.loops)
    work += static_cast<double>(loop.body.size() * loop.pass.iterations());

  Buffer slots{Buffer::Temporary, "spills"};
  for (Loop &loop : code.loops) {
    Search search(loop, code, cpu);
    if (!code.allocated) {
      loop.select(withLoads(search.graph, search.best().sequence));
      continue;
    }
    // Each loop has a share of the budget as large as its share of the time.
    const auto share =
        static_cast<size_t>(budget * static_cast<double>(loop.pass.iterations()) / work);
    search.improve(std::min({share, mostTrials, loop.body.size() * mostTrials / 400}), seed);
    loop.body =
        rewrite(search.graph, search.best().allocation, code.lanes, code.buffers.size(), slots);
  }
  if (slots.words > 0)
    code.buffers.push_back(slots);
}

double estimateCycles(const Code &code, const Cpu &cpu, unsigned phases) {
  std::vector<Trial> trials;
  double total = 0;
  for (const Loop &loop : code.loops)
    total += static_cast<double>(
        trials.emplace_back(Search(loop, code, cpu).best()).allocation.moves.size());

  double sum = 0;
  for (auto [loop, trial] : llvm::zip(code.loops, trials))
    for (auto [core, running] : llvm::zip(cpu.cores, trial.cycles)) {
      const auto iterations = static_cast<double>(loop.pass.iterations());
      const auto size = static_cast<double>(trial.allocation.moves.size());
      const double cold = std::min(iterations, coldIterations);
      sum += passCycles + cold * std::max(running, decodingCycles(size, total * phases, *core)) +
             (iterations - cold) * std::max(running, decodingCycles(size, size, *core));
      if (!loop.pass.trips.empty() && loop.pass.trips.back() > longestPredicted)
        sum += mispredictionCycles * iterations / loop.pass.trips.back();
    }
  return sum / static_cast<double>(cpu.cores.size());
}

} // namespace bfly
