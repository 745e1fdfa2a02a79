#include "emit/schedule/Schedule.h"

#include "emit/schedule/FrontEnd.h"
#include "emit/schedule/Interleave.h"
#include "emit/schedule/Rewrite.h"
#include "emit/schedule/Simulate.h"

#include "llvm/ADT/STLExtras.h"

#include <random>

namespace bfly {
namespace {

/// The instructions that the search of one kernel may schedule, over all its trials.
constexpr size_t budget = 300'000;
constexpr size_t mostTrials = 320;
/// The model sees no cost in an instruction that finds a free slot, but the core's other thread
/// would have used it.
constexpr double cyclesPerSlot = 0.05;

/// How many instructions to simulate. Ports are bound chaotically, and a search that looked at few
/// would find lucky runs and not good schedules.
constexpr size_t roughly = 240;
constexpr size_t closely = 800;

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
  /// For the whole loop, as the mean over the cores.
  double cycles = 0;
  double cost = HUGE_VAL;
};

class Search {
public:
  Search(const Loop &loop, const Code &code, const Cpu &cpu, size_t footprint)
      : graph(loop, code), cpu(cpu), footprint(footprint) {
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
    const Pass &pass = graph.loop.pass;
    const llvm::ArrayRef<Move> moves = trial.allocation.moves;
    for (const Core *core : cpu.cores)
      trial.cycles +=
          passCycles(pass, simulate(graph, moves, *core, measured), moves.size(), footprint, *core);
    trial.cycles /= static_cast<double>(cpu.cores.size());
    trial.cost =
        trial.cycles + cyclesPerSlot * static_cast<double>(moves.size() * pass.iterations());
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
  const size_t footprint;
  /// The best first.
  std::vector<Trial> starts;
  std::mt19937_64 random;
};

/// The instructions that run before any runs again. Loads of constants stand in for the spills.
size_t footprintOf(const Code &code, unsigned phases) {
  size_t size = 0;
  for (const Loop &loop : code.loops)
    size += loop.body.size();
  return size * phases;
}

} // namespace

void schedule(Code &code, const Cpu &cpu, unsigned phases, uint64_t seed) {
  // On other targets and in part of a register, one operation may be any number of instructions.
  code.allocated = code.target->native && code.lanes == code.width();
  const size_t footprint = footprintOf(code, phases);
  int64_t work = 0;
  for (const Loop &loop : code.loops)
    work += std::ssize(loop.body) * loop.pass.iterations();

  Buffer slots{Buffer::Temporary, "spills"};
  for (Loop &loop : code.loops) {
    Search search(loop, code, cpu, footprint);
    if (!code.allocated) {
      loop.select(withLoads(search.graph, search.best().sequence));
      continue;
    }
    // Each loop has a share of the budget as large as its share of the time.
    const size_t share = budget * loop.pass.iterations() / std::max<int64_t>(work, 1);
    search.improve(std::min({share, mostTrials, loop.body.size()}), seed);
    loop.body =
        rewrite(search.graph, search.best().allocation, code.lanes, code.buffers.size(), slots);
  }
  if (slots.words > 0)
    code.buffers.push_back(slots);
}

double estimateCycles(const Code &code, const Cpu &cpu, unsigned phases) {
  double cycles = 0;
  for (const Loop &loop : code.loops)
    cycles += Search(loop, code, cpu, footprintOf(code, phases)).best().cycles;
  return cycles;
}

} // namespace bfly
