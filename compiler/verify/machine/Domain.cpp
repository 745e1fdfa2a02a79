// The fact of each lane: settled by its operands, proved by a routine, or left open.

#include "verify/machine/Domain.h"

#include "verify/machine/Cut.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

#include <bit>
#include <cstring>
#include <numeric>

namespace bfly::verify {
namespace {

/// A finished result keeps its operands for this many later ones, in case it turns out to be the
/// middle of a routine. Forgetting them then bounds the memory of a long run.
constexpr size_t historyLength = 256;
/// A chain of operands is never kept longer than a cone can be.
constexpr unsigned maxKeptDepth = 64;
/// 2^64 over the golden ratio, the usual multiplier for a quick hash.
constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;

unsigned lowest(LaneSet lanes) { return llvm::countr_zero(lanes); }

bool isFixed(const Fact &fact) { return fact.kind != Fact::Congruent && fact.kind != Fact::Open; }

bool isFixed(const Vector &vector) {
  return !vector.has(Fact::Congruent) && !vector.has(Fact::Open);
}

uint32_t scatter(uint32_t family) {
  const uint64_t spread = family * goldenRatio;
  return (spread ^ spread >> 31) * goldenRatio >> 32;
}

/// The products of two families make a new one. That keeps the halves of a product together, and
/// the links of a chain of powers apart.
void inheritFamilies(Vector &result) {
  for (unsigned lane = 0; lane < result.size(); ++lane) {
    const uint32_t x = result.x->families[lane];
    const uint32_t y = result.y->families[lane];
    if (isFixed(result.x->facts[lane]))
      result.families[lane] = y;
    else if (isFixed(result.y->facts[lane]) || (x == y && !isMultiply(result.op)))
      result.families[lane] = x;
    else if (isMultiply(result.op))
      result.families[lane] = scatter(x) + scatter(y);
  }
}

/// 0 unless each operand is the same in all lanes.
uint64_t signatureOf(const Vector &result) {
  uint64_t hash = 1 + uint64_t(result.op);
  auto mix = [&](uint64_t part) { hash = (std::rotl(hash, 29) ^ part) * goldenRatio; };
  for (const Vector *operand : {result.x.get(), result.y.get()}) {
    const Fact &fact = operand->facts[0];
    if (!operand->uniform || (fact.kind == Fact::Open && operand->signature == 0))
      return 0;
    mix(fact.kind == Fact::Open ? operand->signature : fact.lo ^ fact.blame ^ fact.tested);
    mix(uint64_t{fact.span} << 32 | fact.mayWrap << 24 | fact.bits << 16 | fact.kind << 8 |
        fact.degree);
  }
  return hash;
}

/// The fact of a lane where the operands' facts settle it.
std::optional<Fact> settle(const Vector &result, unsigned lane) {
  const Fact &x = result.x->facts[lane];
  const Fact &y = result.y->facts[lane];
  const bool badCount = isShift(result.op) && (y.kind != Fact::Constant || y.lo >= x.bits);
  if (x.kind == Fact::Poison || y.kind == Fact::Poison || badCount)
    return Fact{};
  if (x.bits != y.bits)
    return Fact{.kind = Fact::Lost, .blame = *result.step};
  if (x.kind == Fact::Lost || y.kind == Fact::Lost)
    return x.kind == Fact::Lost ? x : y;
  if (x.kind == Fact::Constant && y.kind == Fact::Constant)
    return Fact::constant(x.width().evaluate(result.op, x.lo, y.lo), x.width());
  return std::nullopt;
}

/// The fact of a lane with no summary. The blame goes to the first sum on the way that may wrap, or
/// else to the last step that had a cone.
Fact unproved(const Vector &result, unsigned lane, bool hasCone) {
  const Fact &x = result.x->facts[lane];
  const Fact &y = result.y->facts[lane];
  const bool wraps = (result.op == Op::Add || result.op == Op::Sub) && x.kind == Fact::Congruent &&
                     y.kind == Fact::Congruent;
  Fact fact{.bits = x.bits, .mayWrap = wraps, .blame = *result.step};
  for (const Fact *operand : {&x, &y})
    if (operand->kind == Fact::Open && !fact.mayWrap && (operand->mayWrap || !hasCone))
      fact = *operand;
  fact.kind = hasCone ? Fact::Open : Fact::Lost;
  return fact;
}

Fact proved(const Routine &routine) {
  const Summary &summary = *routine.summary;
  auto degreeOf = [&](int8_t leaf) -> unsigned {
    return leaf == LeafProduct::absent ? 0 : routine.leaves[leaf].fact().degree;
  };
  unsigned degree = 0;
  for (const LeafProduct &term : summary.terms)
    degree = std::max(degree, degreeOf(term.x) + degreeOf(term.y));
  return Fact::congruent(summary.range, std::min(degree, unboundedDegree),
                         routine.leaves[0].fact().width());
}

} // namespace

/// Sums up the facts, once they are all known.
void Domain::finish(Vector &vector) {
  vector.uniform = llvm::all_equal(vector.facts);
  for (const Fact &fact : llvm::ArrayRef(vector.facts).take_front(vector.uniform ? 1 : maxLanes))
    vector.kinds |= 1 << fact.kind;
}

VectorRef Domain::create(unsigned size) {
  VectorRef vector(new Vector);
  vector->serial = ++serials;
  vector->facts.resize(size);
  vector->families.resize_for_overwrite(size);
  std::iota(vector->families.begin(), vector->families.end(), uint32_t(serials * maxLanes));
  if (inversion)
    vector->powers.resize(size);
  return vector;
}

Residue *Domain::pointsFor(Vector &vector, unsigned lane) const {
  if (!vector.points)
    vector.points = std::make_unique_for_overwrite<Residue[]>(vector.size() * pointCount);
  return &vector.points[lane * pointCount];
}

VectorRef Domain::constants(llvm::ArrayRef<std::optional<Word>> words, Width width) {
  VectorRef result = create(words.size());
  for (const auto &[lane, word] : llvm::enumerate(words))
    if (word)
      result->facts[lane] = Fact::constant(*word, width);
  finish(*result);
  return result;
}

VectorRef Domain::inputs(Range range, Width width, llvm::ArrayRef<Residue> points) {
  VectorRef result = create(points.size() / pointCount);
  llvm::copy(points, pointsFor(*result, 0));
  for (unsigned lane = 0; lane < result->size(); ++lane) {
    result->facts[lane] = range.span() == 0 ? Fact::constant(width.wrap(range.lo), width)
                                            : Fact::congruent(range, 1, width);
    if (inversion)
      startPower(*result, lane);
  }
  finish(*result);
  return result;
}

VectorRef Domain::gather(llvm::ArrayRef<Lane> lanes) {
  bool isWhole = lanes[0].vector && lanes.size() == lanes[0].vector->size();
  for (unsigned lane = 0; isWhole && lane < lanes.size(); ++lane)
    isWhole = lanes[lane] == Lane{lanes[0].vector, lane};
  if (isWhole)
    return lanes[0].vector;

  VectorRef result = create(lanes.size());
  result->sources.resize(lanes.size());
  for (const auto &[lane, from] : llvm::enumerate(lanes)) {
    if (!from.vector || from.vector->facts[from.lane].kind == Fact::Poison)
      continue;
    result->facts[lane] = from.vector->facts[from.lane];
    result->families[lane] = from.vector->families[from.lane];
    Vector *maker = (result->sources[lane] = from.vector->originOf(from.lane)).vector;
    if (!llvm::is_contained(result->keptAlive, maker)) {
      result->keptAlive.emplace_back(maker);
      result->keptDepth = std::max(result->keptDepth, maker->keptDepth);
    }
    if (result->facts[lane].kind != Fact::Congruent)
      continue;
    const Residue *values = pointsOf(*from.vector, from.lane).data();
    Residue *copies = pointsFor(*result, lane);
    for (unsigned point = 0; point < pointCount; point += pointGranule)
      std::memcpy(copies + point, values + point, pointGranule * sizeof(Residue));
    if (inversion)
      result->powers[lane] = from.vector->powers[from.lane];
  }
  finish(*result);
  return result;
}

void Domain::derivePoints(Vector &result, const Routine &routine) {
  // Neighbouring lanes have neighbouring points, so each run of lanes is one row.
  const unsigned first = lowest(routine.lanes);
  for (LaneSet rest = routine.lanes; rest != 0;) {
    const unsigned start = lowest(rest);
    const unsigned length = llvm::countr_one(rest >> start);
    rest &= ~(firstLanes(length) << start);

    auto rowOf = [&](int8_t leaf) {
      const Place place = routine.leaves[leaf];
      return pointsOf(*place.vector, place.lane + start - first).data();
    };
    const size_t count = length * pointCount;
    Residue *row = pointsFor(result, start);
    std::fill_n(row, count, routine.summary->constant);
    for (const LeafProduct &term : routine.summary->terms) {
      if (term.y == LeafProduct::absent)
        field.addMultiple(row, term.coefficient, rowOf(term.x), count);
      else
        field.addProduct(row, term.coefficient, rowOf(term.x), rowOf(term.y), count);
    }
    for (unsigned lane = start; inversion && lane < start + length; ++lane)
      derivePower(result, lane, routine, first);
  }
}

/// Derives the lowest of the given lanes and all that go with it, and returns those.
LaneSet Domain::derive(Vector &result, LaneSet lanes) {
  const unsigned first = lowest(lanes);
  std::optional<Fact> fact = settle(result, first);
  Routine routine;
  if (fact) {
    lanes &= result.x->lanesLike(first) & result.y->lanesLike(first);
  } else {
    routine = findRoutine(result, lanes, summariser);
    lanes = routine.lanes;
    fact = routine.summary ? proved(routine) : unproved(result, first, routine.hasCone);
  }
  for (LaneSet rest = lanes; rest != 0; rest &= rest - 1)
    result.facts[lowest(rest)] = *fact;
  if (routine.summary)
    derivePoints(result, routine);
  return lanes;
}

void Domain::deriveAll(Vector &result) {
  // A loop meets the middle of the same routine again and again, and need not search each time.
  // Calling a word open claims nothing, so a collision could cost a proof but never forge one.
  // An open shift does claim that its count is valid.
  if (*result.step >= lastOpen.size())
    lastOpen.resize(*result.step + 1);
  auto &[lastSignature, lastFact] = lastOpen[*result.step];
  const uint64_t signature = signatureOf(result);
  if (signature != 0 && signature == lastSignature && !isShift(result.op))
    result.facts.assign(result.size(), lastFact);
  else
    for (LaneSet pending = firstLanes(result.size()); pending != 0;)
      pending &= ~derive(result, pending);
  if (inversion && result.op == Op::MinU)
    deriveZeroTests(result);
  for (unsigned lane = 0; inversion && lane < result.size(); ++lane)
    if (result.op == Op::MaxU)
      deriveGuard(result, lane);
    else if (result.op == Op::And)
      deriveClearing(result, lane);

  finish(result);
  if (result.uniform && result.facts[0].kind == Fact::Open) {
    result.signature = lastSignature = signature;
    lastFact = result.facts[0];
  }
}

void Domain::remember(const VectorRef &vector) {
  if (recent.size() < historyLength) {
    recent.push_back(vector);
    return;
  }
  recent[oldest]->x = recent[oldest]->y = nullptr;
  recent[oldest] = vector;
  oldest = (oldest + 1) % historyLength;
}

VectorRef Domain::apply(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) {
  VectorRef result = create(std::min(x->size(), y->size()));
  result->op = op;
  result->x = x;
  result->y = y;
  result->step = step;
  inheritFamilies(*result);
  deriveAll(*result);

  // An open word means nothing without its operands. Nor does a companion such as q - b, which
  // is congruent in itself, but may be made long before the routines that need its tie to b.
  const unsigned depth = std::max(x->keptDepth, y->keptDepth) + 1;
  if (depth <= maxKeptDepth && (isFixed(*x) || isFixed(*y) || result->has(Fact::Open)))
    result->keptDepth = depth;
  else
    remember(result);
  return result;
}

} // namespace bfly::verify
