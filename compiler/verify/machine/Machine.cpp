// The effect of each kind of step on the registers and on memory.

#include "verify/machine/Machine.h"

#include "verify/machine/Counter.h"
#include "verify/machine/Regroup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class Machine {
public:
  Machine(const Program &program, Values &domain, ArrayRef<std::vector<Cell>> inputs,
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
    return &memory[isShared ? outputs + *inPlace : address.region][wordAt(address)];
  }
  /// Whether some output has been written at that offset in bytes.
  bool isOverwritten(uint64_t offset) const {
    return any_of(written,
                  [&](const auto &bytes) { return offset < bytes.size() && bytes[offset]; });
  }
  VectorRef withConstant(Op op, const VectorRef &x, Word constant) {
    return domain.apply(op, x, domain.constants(Words(x->size(), constant), x->facts[0].width()),
                        current);
  }
  VectorRef joinBytes(ArrayRef<Lane> bytes, const Step &step);

  const Program &program;
  Values &domain;
  std::optional<unsigned> inPlace;
  std::vector<Scalar> scalars;
  std::vector<VectorRef> vectors;
  std::vector<std::vector<Cell>> memory;
  /// How many of the regions are outputs, and which bytes of each are written.
  size_t outputs = 0;
  std::vector<std::vector<bool>> written;
  Cell tested;
  uint32_t current = 0;
  uint32_t next = 0;
  std::optional<Obstacle> obstacle;
};

Machine::Machine(const Program &program, Values &domain, ArrayRef<std::vector<Cell>> inputs,
                 std::optional<unsigned> inPlace)
    : program(program), domain(domain), inPlace(inPlace), scalars(program.scalars) {
  for (const auto &[width, words] : program.vectors)
    vectors.push_back(words.empty() ? nullptr : domain.constants(words, width));
  const unsigned lanes = program.lanes();
  for (const auto &[index, region] : enumerate(program.regions)) {
    std::vector<Cell> &cells = memory.emplace_back();
    if (region.kind == Region::Output) {
      ++outputs;
      written.emplace_back(region.bytes());
    }
    if (region.kind == Region::Input)
      cells = inputs[index - outputs];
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
  const uint64_t length = step.bytes;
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
  if (address.value % region.width.bytes() != 0 || length % region.width.bytes() != 0 ||
      (step.width != region.width && region.width.bits != 8))
    return fail(Obstacle::Unsupported, "splits words");
  return true;
}

/// Each byte of a packed array has a word to itself.
VectorRef Machine::joinBytes(ArrayRef<Lane> bytes, const Step &step) {
  const VectorRef zero = domain.constants(Words{0}, step.width);
  VectorRef words;
  for (unsigned place = 0; place < step.width.bytes(); ++place) {
    SmallVector<Lane, maxLanes> lanes(step.lanes, {zero.get(), 0});
    for (unsigned at = place; at < bytes.size(); at += step.width.bytes())
      lanes[at / step.width.bytes()] = bytes[at];
    const VectorRef part = domain.gather(lanes);
    words =
        words ? domain.apply(Op::Or, words, withConstant(Op::Shl, part, 8 * place), current) : part;
  }
  return words;
}

bool Machine::load(const Step &step) {
  if (!checkAccess(step))
    return false;
  const Scalar address = scalars[step.x];
  const Region &region = program.regions[address.region];
  const Cell *cells = cellsAt(address);
  SmallVector<Lane, maxLanes> lanes;
  const unsigned size = region.width.bytes();
  for (unsigned lane = 0; lane < step.bytes / size; ++lane) {
    const uint64_t word = wordAt(address) + lane;
    if (!cells[lane].vector)
      return stop(Obstacle::Fault,
                  formatv("word {0} of {1} is read before it is written", word, region.name));
    if (region.kind == Region::Input && !inPlace &&
        any_of(seq(word * size, (word + 1) * size), [&](uint64_t at) { return isOverwritten(at); }))
      return stop(Obstacle::Doubt,
                  formatv("word {0} of {1} is read after that word of the output is written, "
                          "and they may be one array",
                          word, region.name));
    lanes.push_back({cells[lane].vector.get(), cells[lane].lane});
  }
  vectors[step.result] = region.width == step.width ? domain.gather(lanes) : joinBytes(lanes, step);
  return true;
}

bool Machine::store(const Step &step) {
  if (!checkAccess(step))
    return false;
  const Scalar address = scalars[step.x];
  Cell *cells = cellsAt(address);
  const unsigned size = program.regions[address.region].width.bytes();
  const unsigned parts = step.width.bytes() / size;
  for (unsigned part = 0; part < parts; ++part) {
    const VectorRef words =
        parts == 1
            ? vectors[step.y]
            : withConstant(Op::And, withConstant(Op::ShrU, vectors[step.y], 8 * part), UINT8_MAX);
    for (unsigned at = part; at < step.bytes / size; at += parts)
      cells[at] = {words, at / parts};
  }
  if (size_t(address.region) < outputs)
    std::fill_n(written[address.region].begin() + address.value, step.bytes, true);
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

  std::vector<Cell> output;
  for (const auto &[index, bytes] : enumerate(written)) {
    const Region &region = program.regions[index];
    if (const auto gap = find(bytes, false); !obstacle && gap != bytes.end())
      obstacle = {Obstacle::Fault,
                  formatv("output word {0} is never written",
                          output.size() + (gap - bytes.begin()) / region.width.bytes())};
    append_range(output, ArrayRef(cellsAt({0, int32_t(index)}), region.words));
  }
  return {obstacle, std::move(output), tested, steps};
}

} // namespace

uint64_t stepBudget(const Contract &contract) {
  const uint64_t n = contract.ring.n;
  constexpr uint64_t forAnyKernel = 1 << 18, forEachOutputWord = 256, forEachValue = 512;
  uint64_t budget = forAnyKernel;
  for (const Argument &output : contract.outputs)
    budget += forEachOutputWord * output.words();
  for (const Formula &formula : contract.function)
    budget += forEachValue * n + (formula.kind == Formula::Product ? 2 * n * n : 0);
  return budget;
}

void appendCells(std::vector<Cell> &cells, const VectorRef &vector) {
  for (unsigned lane = 0; lane < vector->size(); ++lane)
    cells.push_back({vector, lane});
}

Run execute(const Program &program, Values &domain, ArrayRef<std::vector<Cell>> inputs,
            uint64_t budget, std::optional<unsigned> inPlace, Observer observe) {
  return Machine(program, domain, inputs, inPlace).run(budget, observe);
}

} // namespace bfly::verify
