// The effect of each kind of step on the registers and on memory.

#include "verify/machine/Machine.h"

#include "verify/machine/Counter.h"
#include "verify/machine/Regroup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class Machine {
public:
  Machine(const Program &program, Domain &domain, ArrayRef<std::vector<Cell>> inputs,
          std::optional<unsigned> inPlace);

  Run run(uint64_t budget, Observer observe);

private:
  /// Returns false, for the caller to pass on.
  bool stop(Obstacle::Kind kind, std::string reason) {
    obstacle = {kind, std::move(reason), current};
    return false;
  }

  bool perform(const Step &step);
  bool reveal(const Step &step);
  bool requireZero(const Step &step);
  void shuffle(const Step &step);
  void gather(const Step &step);
  void spreadPoison(const Step &step);
  bool checkAccess(const Step &step);
  bool load(const Step &step);
  bool store(const Step &step);
  void follow(const Edge &edge);
  void runStraight(Observer observe);

  uint64_t wordAt(Scalar address) const {
    return address.value / program.regions[address.region].width.bytes();
  }
  /// The words from an address on.
  Cell *cellsAt(Scalar address) {
    const bool isShared = address.region == 0 && inPlace;
    return &memory[isShared ? *inPlace + 1 : address.region][wordAt(address)];
  }

  const Program &program;
  Domain &domain;
  std::optional<unsigned> inPlace;
  std::vector<Scalar> scalars;
  std::vector<VectorRef> vectors;
  std::vector<std::vector<Cell>> memory;
  std::vector<bool> outputWritten;
  Cell tested;
  uint32_t current = 0;
  uint32_t next = 0;
  std::optional<Obstacle> obstacle;
};

Machine::Machine(const Program &program, Domain &domain, ArrayRef<std::vector<Cell>> inputs,
                 std::optional<unsigned> inPlace)
    : program(program), domain(domain), inPlace(inPlace), scalars(program.scalars),
      outputWritten(program.regions[0].words) {
  for (const auto &[width, words] : program.vectors)
    vectors.push_back(words.empty() ? nullptr : domain.constants(words, width));
  const unsigned lanes = program.lanes();
  for (const auto &[index, region] : enumerate(program.regions)) {
    std::vector<Cell> &cells = memory.emplace_back();
    if (region.kind == Region::Input)
      cells = inputs[index - 1];
    for (size_t at = 0; at < region.contents.size(); at += lanes)
      appendCells(cells,
                  domain.constants(ArrayRef(region.contents).drop_front(at).take_front(lanes),
                                   region.width));
    cells.resize(region.words);
  }
}

bool Machine::reveal(const Step &step) {
  uint64_t value = 0;
  for (unsigned lane = 0; lane < step.lanes; ++lane) {
    const Fact &fact = vectors[step.x]->facts[lane];
    if (fact.kind != Fact::Constant)
      return stop(Obstacle::Unsupported, "a branch or an address may depend on data");
    value |= uint64_t(fact.lo) << (lane * fact.bits);
  }
  scalars[step.result] = {value};
  return true;
}

bool Machine::requireZero(const Step &step) {
  for (const Fact &fact : ArrayRef(vectors[step.x]->facts).take_front(step.lanes))
    if (fact.kind != Fact::Poison && fact.value() != 0)
      return stop(Obstacle::Unsupported, "a flag may make a word poison");
  return true;
}

void Machine::shuffle(const Step &step) {
  SmallVector<Lane, maxLanes> lanes;
  for (const int lane : program.masks[step.mask])
    lanes.push_back({lane < 0 ? nullptr : vectors[lane < int{maxLanes} ? step.x : step.y].get(),
                     lane % maxLanes});
  vectors[step.result] = domain.gather(lanes);
}

void Machine::gather(const Step &step) {
  SmallVector<Lane, maxLanes> lanes;
  for (const Origin origin : ArrayRef(program.origins).slice(step.mask, step.lanes))
    lanes.push_back({vectors[origin.vector].get(), origin.lane});
  vectors[step.result] = domain.gather(lanes);
}

void Machine::spreadPoison(const Step &step) {
  const VectorRef words = vectors[step.x];
  if (step.lanes == 1 || !words->has(Fact::Poison)) {
    vectors[step.result] = words;
    return;
  }
  SmallVector<Lane, maxLanes> lanes;
  for (unsigned start = 0; start + step.lanes <= words->size(); start += step.lanes) {
    const bool poison = any_of(ArrayRef(words->facts).slice(start, step.lanes),
                               [](const Fact &fact) { return fact.kind == Fact::Poison; });
    for (unsigned lane = start; lane < start + step.lanes; ++lane)
      lanes.push_back({poison ? nullptr : words.get(), lane});
  }
  vectors[step.result] = domain.gather(lanes);
}

bool Machine::checkAccess(const Step &step) {
  const Scalar address = scalars[step.x];
  const Region &region = program.regions[address.region];
  const bool isLoad = step.kind == Step::Load;
  const uint64_t size = region.bytes();
  const uint64_t length = step.lanes * step.width.bytes();
  auto fail = [&](Obstacle::Kind kind, StringRef problem) {
    return stop(kind,
                formatv("a {0} of {1} bytes at byte {2} of {3} {4}", isLoad ? "load" : "store",
                        length, int64_t(address.value), region.name, problem));
  };
  if (address.value > size || length > size - address.value)
    return fail(Obstacle::Fault, "is out of bounds");
  if (!(isLoad ? region.readable : region.writable))
    return fail(Obstacle::Fault, "is not allowed");
  if (step.alignment > region.alignment || address.value % step.alignment != 0)
    return fail(Obstacle::Fault, "claims more alignment than it has");
  if (step.width != region.width || address.value % region.width.bytes() != 0)
    return fail(Obstacle::Unsupported, "splits words");
  return true;
}

bool Machine::load(const Step &step) {
  if (!checkAccess(step))
    return false;
  const Scalar address = scalars[step.x];
  const Region &region = program.regions[address.region];
  const Cell *cells = cellsAt(address);
  SmallVector<Lane, maxLanes> lanes;
  for (unsigned lane = 0; lane < step.lanes; ++lane) {
    const uint64_t word = wordAt(address) + lane;
    if (!cells[lane].vector)
      return stop(Obstacle::Fault,
                  formatv("word {0} of {1} is read before it is written", word, region.name));
    if (region.kind == Region::Input && !inPlace && word < outputWritten.size() &&
        outputWritten[word])
      return stop(Obstacle::Doubt,
                  formatv("word {0} of {1} is read after that word of the output is written, "
                          "and they may be one array",
                          word, region.name));
    lanes.push_back({cells[lane].vector.get(), cells[lane].lane});
  }
  vectors[step.result] = domain.gather(lanes);
  return true;
}

bool Machine::store(const Step &step) {
  if (!checkAccess(step))
    return false;
  const Scalar address = scalars[step.x];
  Cell *cells = cellsAt(address);
  for (unsigned lane = 0; lane < step.lanes; ++lane) {
    cells[lane] = {vectors[step.y], lane};
    if (address.region == 0)
      outputWritten[wordAt(address) + lane] = true;
  }
  return true;
}

void Machine::follow(const Edge &edge) {
  moveAll(edge.scalars, scalars);
  moveAll(edge.vectors, vectors);
  next = edge.target;
}

/// Returns whether to go on.
bool Machine::perform(const Step &step) {
  switch (step.kind) {
  case Step::Count:
  case Step::Offset:
    if (const auto result = evaluate(step, scalars[step.x], scalars[step.y], program)) {
      scalars[step.result] = *result;
      return true;
    }
    return stop(Obstacle::Unsupported,
                "a counter or an address is poison, or depends on where the arrays lie");
  case Step::Choose:
    scalars[step.result] = scalars[scalars[step.condition].value != 0 ? step.x : step.y];
    return true;
  case Step::Reveal:
    return reveal(step);
  case Step::Compute:
    vectors[step.result] = domain.apply(step.op, vectors[step.x], vectors[step.y], current);
    return true;
  case Step::Sum: {
    SmallVector<SignedVector> terms;
    for (const Addend term : program.sums[step.sum])
      terms.push_back({vectors[term.vector], term.negated});
    vectors[step.result] = addRegrouped(domain, std::move(terms), current);
    return true;
  }
  case Step::AddDoubles:
    vectors[step.result] = domain.addDoubles(step.op, vectors[step.x], vectors[step.y], current);
    return true;
  case Step::MultiplyPairs:
    vectors[step.result] = domain.multiplyPairs(vectors[step.x], vectors[step.y], current);
    return true;
  case Step::RequireZero:
    return requireZero(step);
  case Step::Shuffle:
    shuffle(step);
    return true;
  case Step::Gather:
    gather(step);
    return true;
  case Step::SpreadPoison:
    spreadPoison(step);
    return true;
  case Step::Load:
    return load(step);
  case Step::Store:
    return store(step);
  case Step::Branch:
    follow(program.edges[step.edgeFor(scalars[step.condition])]);
    return true;
  case Step::ReturnIsZero:
    tested = {vectors[step.x], 0};
    return false;
  case Step::Return:
    return false;
  }
  llvm_unreachable("unknown step");
}

/// Such a program may be long, so each vector is let go after its last use.
void Machine::runStraight(Observer observe) {
  std::vector<unsigned> uses = program.countUses();
  for (; perform(program.steps[current]); ++current) {
    const Step &step = program.steps[current];
    if (observe && step.kind != Step::Store)
      observe(step, *vectors[step.result]);
    for (const uint32_t operand : program.operandsOf(step))
      if (--uses[operand] == 0)
        vectors[operand] = nullptr;
  }
}

Run Machine::run(uint64_t budget, Observer observe) {
  uint64_t steps = program.steps.size();
  if (program.isStraight()) {
    runStraight(observe);
  } else {
    steps = overruns(program, budget) ? budget : 0;
    do {
      current = next++;
      if (++steps > budget)
        stop(Obstacle::Unsupported, formatv("it has not returned after {0} steps", budget));
    } while (!obstacle && perform(program.steps[current]));
  }

  if (const auto gap = find(outputWritten, false); !obstacle && gap != outputWritten.end())
    obstacle = {Obstacle::Fault,
                formatv("output word {0} is never written", gap - outputWritten.begin())};
  const Cell *output = cellsAt({0, 0});
  return {obstacle, {output, output + outputWritten.size()}, tested, steps};
}

} // namespace

uint64_t stepBudget(const Contract &contract) {
  const uint64_t n = contract.ring.n;
  constexpr uint64_t forAnyKernel = 1 << 18, forEachOutputWord = 256, forEachValue = 512;
  uint64_t budget = forAnyKernel + forEachOutputWord * contract.output.words();
  for (const Formula &formula : contract.function)
    budget += forEachValue * n + (formula.kind == Formula::Product ? 2 * n * n : 0);
  return budget;
}

void appendCells(std::vector<Cell> &cells, const VectorRef &vector) {
  for (unsigned lane = 0; lane < vector->size(); ++lane)
    cells.push_back({vector, lane});
}

Run execute(const Program &program, Domain &domain, ArrayRef<std::vector<Cell>> inputs,
            uint64_t budget, std::optional<unsigned> inPlace, Observer observe) {
  return Machine(program, domain, inputs, inPlace).run(budget, observe);
}

} // namespace bfly::verify
