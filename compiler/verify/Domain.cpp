#include "verify/Domain.h"

#include "verify/Cut.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

#include <cstring>

namespace bfly::verify {
namespace {

/// A finished result keeps its operands for this many later ones, in case it turns out to be the
/// middle of a routine. Forgetting them then bounds the memory of a long run.
constexpr size_t historyLength = 256;
constexpr unsigned maxKeptDepth = 64;

unsigned lowest(LaneSet lanes) { return llvm::countr_zero(lanes); }

bool isFixed(const Vector &vector) {
  return !vector.has(Fact::Congruent) && !vector.has(Fact::Open);
}

/// Sums up the facts, once they are all known.
void finish(Vector &vector) {
  vector.uniform = vector.uniform || llvm::all_equal(vector.facts);
  for (const Fact &fact : llvm::ArrayRef(vector.facts).take_front(vector.uniform ? 1 : laneCount))
    vector.kinds |= 1 << fact.kind;
}

/// 0 unless each operand is the same in all lanes.
uint64_t signatureOf(const Vector &result) {
  uint64_t hash = 1 + uint64_t(result.op);
  for (const Vector *operand : {result.x.get(), result.y.get()}) {
    const uint64_t part =
        operand->has(Fact::Open) ? operand->signature : std::bit_cast<uint64_t>(operand->facts[0]);
    if (!operand->uniform || part == 0)
      return 0;
    hash = (std::rotl(hash, 29) ^ part) * 0x9e3779b97f4a7c15;
  }
  return hash;
}

/// The fact of a lane where the operands' facts settle it.
std::optional<Fact> settle(Op op, const Fact &x, const Fact &y) {
  const bool badCount = isShift(op) && (y.kind != Fact::Constant || y.lo >= wordBits);
  if (x.kind == Fact::Poison || y.kind == Fact::Poison || badCount)
    return Fact{};
  if (x.kind == Fact::Lost || y.kind == Fact::Lost)
    return x.kind == Fact::Lost ? x : y;
  if (x.kind == Fact::Constant && y.kind == Fact::Constant)
    return Fact::constant(evaluate(op, x.lo, y.lo));
  return std::nullopt;
}

/// The fact of a lane with no summary. The blame goes to the first sum on the way that may wrap,
/// which a width of 1 marks, or else to the last step that had a cone.
Fact unproved(const Vector &result, unsigned lane, bool hasCone) {
  const Fact &x = result.x->facts[lane];
  const Fact &y = result.y->facts[lane];
  const bool wraps = (result.op == Op::Add || result.op == Op::Sub) && x.kind == Fact::Congruent &&
                     y.kind == Fact::Congruent;
  Fact fact{int32_t(*result.step), wraps};
  for (const Fact *operand : {&x, &y})
    if (operand->kind == Fact::Open && fact.width == 0 && (operand->width != 0 || !hasCone))
      fact = *operand;
  fact.kind = hasCone ? Fact::Open : Fact::Lost;
  return fact;
}

Fact proved(const Routine &routine) {
  const Summary &summary = *routine.summary;
  auto degreeOf = [&](int8_t leaf) -> unsigned {
    return leaf == Term::absent ? 0 : routine.leaves[leaf].fact().degree;
  };
  unsigned degree = 0;
  for (const Term &term : summary.terms)
    degree = std::max(degree, degreeOf(term.x) + degreeOf(term.y));
  return {summary.range.lo, uint16_t(summary.range.width()), Fact::Congruent,
          uint8_t(std::min(degree, unboundedDegree))};
}

} // namespace

VectorRef Domain::create() {
  VectorRef vector(new Vector);
  vector->family = vector->serial = ++serials;
  return vector;
}

Residue *Domain::pointsFor(Vector &vector, unsigned lane) const {
  if (!vector.points)
    vector.points = std::make_unique_for_overwrite<Residue[]>(laneCount * pointCount);
  return &vector.points[lane * pointCount];
}

VectorRef Domain::constants(llvm::ArrayRef<std::optional<Word>> words) {
  VectorRef result = create();
  for (const auto &[lane, word] : llvm::enumerate(words))
    if (word)
      result->facts[lane] = Fact::constant(*word);
  finish(*result);
  return result;
}

VectorRef Domain::inputs(Range range, llvm::ArrayRef<Residue> points) {
  VectorRef result = create();
  const Fact fact = range.width() == 0
                        ? Fact::constant(range.lo)
                        : Fact{range.lo, uint16_t(range.width()), Fact::Congruent, 1};
  std::fill_n(result->facts.begin(), points.size() / pointCount, fact);
  llvm::copy(points, pointsFor(*result, 0));
  finish(*result);
  return result;
}

VectorRef Domain::gather(llvm::ArrayRef<Lane> lanes) {
  bool isWhole = lanes.size() == laneCount && lanes[0].vector;
  for (unsigned lane = 0; isWhole && lane < laneCount; ++lane)
    isWhole = lanes[lane] == Lane{lanes[0].vector, lane};
  if (isWhole)
    return lanes[0].vector;

  VectorRef result = create();
  result->isGathered = true;
  result->sources.fill({});
  for (const auto &[lane, from] : llvm::enumerate(lanes)) {
    if (!from.vector || from.vector->facts[from.lane].kind == Fact::Poison)
      continue;
    result->facts[lane] = from.vector->facts[from.lane];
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
  }
  finish(*result);
  return result;
}

/// Derives the lowest of the given lanes and all that go with it, and returns those.
LaneSet Domain::derive(Vector &result, LaneSet lanes) {
  const unsigned first = lowest(lanes);
  std::optional<Fact> fact = settle(result.op, result.x->facts[first], result.y->facts[first]);
  Routine routine;
  if (fact) {
    lanes &= result.x->lanesLike(first) & result.y->lanesLike(first);
  } else {
    routine = findRoutine(result, lanes, summariser);
    lanes = routine.lanes;
    fact = routine.summary ? proved(routine) : unproved(result, first, routine.hasCone);
  }

  // Neighbouring lanes have neighbouring points, so each run of lanes is one row.
  for (LaneSet rest = lanes; rest != 0;) {
    const unsigned start = lowest(rest);
    const unsigned length = llvm::countr_one(rest >> start);
    rest &= ~(allLanes >> (laneCount - length) << start);
    std::fill_n(&result.facts[start], length, *fact);
    if (fact->kind != Fact::Congruent)
      continue;

    auto rowOf = [&](int8_t leaf) {
      const Place place = routine.leaves[leaf];
      return pointsOf(*place.vector, place.lane + start - first).data();
    };
    const size_t count = length * pointCount;
    Residue *row = pointsFor(result, start);
    std::fill_n(row, count, routine.summary->constant);
    for (const Term &term : routine.summary->terms) {
      if (term.y == Term::absent)
        field.addMultiple(row, term.coefficient, rowOf(term.x), count);
      else
        field.addProduct(row, term.coefficient, rowOf(term.x), rowOf(term.y), count);
    }
  }
  return lanes;
}

void Domain::deriveAll(Vector &result) {
  // A loop meets the middle of the same routine again and again, and need not search each time.
  // Calling a word open claims nothing, so a collision could cost a proof but never forge one.
  if (*result.step >= lastOpen.size())
    lastOpen.resize(*result.step + 1);
  auto &[lastSignature, lastFact] = lastOpen[*result.step];
  const uint64_t signature = signatureOf(result);
  if (signature != 0 && signature == lastSignature) {
    result.facts.fill(lastFact);
    result.uniform = true;
  } else {
    LaneSet pending = allLanes & ~derive(result, allLanes);
    result.uniform = pending == 0;
    while (pending != 0)
      pending &= ~derive(result, pending);
  }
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
  VectorRef result = create();
  result->op = op;
  result->x = x;
  result->y = y;
  result->step = step;
  const bool hasFixedOperand = isFixed(*x) || isFixed(*y);
  if (hasFixedOperand || x->family == y->family)
    result->family = isFixed(*x) ? y->family : x->family;

  deriveAll(*result);
  finish(*result);

  // An open word means nothing without its operands. Nor does a companion such as q - b, which
  // is congruent in itself, but may be made long before the routines that need its tie to b.
  const unsigned depth = std::max(x->keptDepth, y->keptDepth) + 1;
  if (depth <= maxKeptDepth && (hasFixedOperand || result->has(Fact::Open)))
    result->keptDepth = depth;
  else
    remember(result);
  return result;
}

} // namespace bfly::verify
