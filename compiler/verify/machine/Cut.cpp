// A cut is a set of congruent words that separates an operation from the inputs. The search starts
// at the nearest cut and moves back. Which cuts it tries decides only what can be proved: soundness
// needs just that `Search::build` copies the computation faithfully.

#include "verify/machine/Cut.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

#include <array>

namespace bfly::verify {
namespace {

/// As many as the routines of the language have inputs. With more, the verifier would see ties
/// between words that the optimiser does not, and call its reductions needless.
constexpr unsigned maxLeaves = 2;
/// The longest routine of the prelude has a third as many.
constexpr unsigned maxGates = 64;
/// Bounds each walk, since open words can be reached along many paths.
constexpr unsigned maxVisits = 8 * maxGates;
/// How often the search moves back, and how wide a cut it will move back from.
constexpr unsigned maxRetreats = 5;
constexpr unsigned maxCutSize = 4;

using Cut = llvm::SmallVector<Place, maxCutSize + 2>;

/// Where the word was first made.
Place origin(Place place) {
  const Lane source = place.vector->originOf(place.lane);
  return {source.vector, source.lane, place.direct && !place.vector->isGathered()};
}

Lane wordAt(Place place) { return place.vector->originOf(place.lane); }

uint32_t familyOf(Place place) { return place.vector->families[place.lane]; }

/// Whether a word is added to a correction, such as 0 or q by a comparison. The correction depends
/// on the word, so their ranges taken apart are true but of little use.
bool hasCorrection(const Cut &cut) {
  return cut.size() > 1 && llvm::any_of(cut, [](Place member) {
           return member.fact().degree == 0 && member.fact().span != 0;
         });
}

uint64_t birth(Place place) { return origin(place).vector->serial; }

/// The family of a product of two variables that is too short to vary its high half, if the cut
/// has that half. The other parts of such a product may be congruent too, each in itself.
std::optional<uint32_t> findShortProduct(const Cut &cut) {
  for (const Place member : cut) {
    const auto [vector, lane] = wordAt(member);
    if (member.fact().span == 0 && (vector->op == Op::MulHighS || vector->op == Op::MulHighU) &&
        vector->x && vector->x->facts[lane].kind != Fact::Constant &&
        vector->y->facts[lane].kind != Fact::Constant)
      return familyOf(member);
  }
  return std::nullopt;
}

/// A part of that product, or else the later of two members that follow from one word.
std::optional<size_t> findRelative(const Cut &cut, std::optional<uint32_t> product) {
  for (size_t i = 0; i < cut.size(); ++i)
    if (familyOf(cut[i]) == product)
      return i;
  for (size_t i = 1; i < cut.size(); ++i)
    for (size_t j = 0; j < i; ++j)
      if (familyOf(cut[i]) == familyOf(cut[j]))
        return birth(cut[i]) > birth(cut[j]) ? i : j;
  return std::nullopt;
}

class Search {
public:
  Search(Vector &result, LaneSet lanes, Summariser &summariser)
      : top{&result, unsigned(llvm::countr_zero(lanes))}, summariser(summariser) {
    routine.lanes = lanes;
  }

  Routine run();

private:
  bool insert(Cut &cut, Place place);
  bool insertOperands(Cut &cut, Place place);
  bool retreat(Cut &cut, size_t member);
  bool attemptMerged(const Cut &cut);
  bool attempt(const Cut &cut);
  uint16_t append(const Gate &gate, Place place);
  std::optional<uint16_t> build(Place place);

  /// Drops the lanes whose fact differs here, before the search relies on it.
  const Fact &inspect(Place place) {
    if (place.direct)
      routine.lanes &= place.vector->lanesLike(place.lane);
    return place.fact();
  }
  void keepOneLane() { routine.lanes = LaneSet{1} << top.lane; }

  Place top;
  Summariser &summariser;
  Routine routine;
  unsigned visitsLeft = maxVisits;

  Cone cone;
  /// The word of each gate, and the vector where it was met.
  std::array<Lane, maxGates> words;
  std::array<const Vector *, maxGates> holders;
  /// Whether the cone is the same in every lane.
  bool lanewise = true;
};

/// Adds the nearest congruent words behind a place.
bool Search::insert(Cut &cut, Place place) {
  switch (inspect(place).kind) {
  case Fact::Constant:
    return true;
  case Fact::Congruent:
    if (llvm::none_of(cut, [&](Place member) { return wordAt(member) == wordAt(place); }))
      cut.push_back(place);
    return true;
  case Fact::Open:
    if (place.vector->isGathered())
      keepOneLane();
    return insertOperands(cut, place);
  default:
    return false;
  }
}

bool Search::insertOperands(Cut &cut, Place place) {
  const auto [vector, lane, direct] = origin(place);
  if (!vector->x || visitsLeft == 0)
    return false;
  --visitsLeft;
  return insert(cut, {vector->x.get(), lane, direct}) &&
         insert(cut, {vector->y.get(), lane, direct});
}

bool Search::retreat(Cut &cut, size_t member) {
  const Place place = cut[member];
  cut.erase(cut.begin() + member);
  return insertOperands(cut, place);
}

/// Tries the cut with related words moved back to the word they share, since their ranges taken
/// apart would lose that tie.
bool Search::attemptMerged(const Cut &cut) {
  const std::optional<uint32_t> product = findShortProduct(cut);
  std::optional<size_t> later = findRelative(cut, product);
  if (!later)
    return false;
  Cut merged = cut;
  while (later && merged.size() <= maxCutSize && retreat(merged, *later))
    later = findRelative(merged, product);
  visitsLeft = maxVisits;
  if (later || !attempt(merged))
    return false;
  // Algebra may bound a long cone less well than its last routine alone.
  if (!routine.summary->isExact && !hasCorrection(cut) && !product)
    attempt(cut);
  return true;
}

uint16_t Search::append(const Gate &gate, Place place) {
  const size_t position = cone.gates.size();
  cone.gates.push_back(gate);
  words[position] = wordAt(place);
  holders[position] = place.vector;
  return position;
}

/// Copies the computation of a place into the cone, and gives its position there.
std::optional<uint16_t> Search::build(Place place) {
  const bool isConstant = place.vector != top.vector && inspect(place).kind == Fact::Constant;
  Gate gate{Gate::Constant};
  if (isConstant) {
    const int64_t value = place.fact().width().asSigned(place.fact().lo);
    gate.range = {value, value};
  } else {
    const Lane word = wordAt(place);
    for (size_t position = 0; position < cone.gates.size(); ++position)
      if (words[position] == word) {
        // Two vectors that share this word need not share their other lanes.
        lanewise &= holders[position] == place.vector;
        return position;
      }
    const auto [vector, lane, direct] = origin(place);
    if (!vector->x || visitsLeft == 0)
      return std::nullopt;
    --visitsLeft;
    lanewise &= direct;
    const std::optional<uint16_t> x = build({vector->x.get(), lane, direct});
    const std::optional<uint16_t> y = x ? build({vector->y.get(), lane, direct}) : std::nullopt;
    if (!y)
      return std::nullopt;
    gate = {Gate::Operation, vector->op, *x, *y};
  }
  if (cone.gates.size() == maxGates)
    return std::nullopt;
  return append(gate, place);
}

/// Keeps the narrowest summary so far, and returns whether it is this one.
bool Search::attempt(const Cut &cut) {
  if (cut.empty() || cut.size() > maxLeaves)
    return false;
  cone.gates.clear();
  cone.leaves = cut.size();
  cone.width = cut[0].fact().width();

  lanewise = true;
  for (const Place leaf : cut) {
    append({Gate::Leaf, Op::Add, 0, 0, inspect(leaf).range()}, leaf);
    lanewise &= leaf.direct;
  }
  if (!build(top))
    return false;

  routine.hasCone = true;
  const std::optional<Summary> &summary = summariser.summarise(cone);
  if (!summary || (routine.summary && routine.summary->range.span() <= summary->range.span()))
    return false;
  routine.summary = summary;
  routine.leaves.assign(cut.begin(), cut.end());
  if (!lanewise)
    keepOneLane();
  return true;
}

Routine Search::run() {
  Cut cut;
  if (!insertOperands(cut, top))
    return routine;
  const Cut fallback = hasCorrection(cut) ? cut : Cut{};
  for (unsigned retreats = 0;; ++retreats) {
    if (attemptMerged(cut) || (!hasCorrection(cut) && attempt(cut)))
      return routine;
    if (retreats == maxRetreats || cut.empty() || cut.size() > maxCutSize)
      break;
    const Place *latest =
        llvm::max_element(cut, [](Place x, Place y) { return birth(x) < birth(y); });
    // A congruent word that has been shuffled or reloaded is hardly the middle of a routine, unless
    // it is half of a widened product.
    const bool hasMoved = latest->vector->isGathered() && !isMultiply(wordAt(*latest).vector->op);
    if (hasMoved || !retreat(cut, latest - cut.begin()))
      break;
  }
  attempt(fallback);
  return routine;
}

} // namespace

Routine findRoutine(Vector &result, LaneSet lanes, Summariser &summariser) {
  return Search(result, lanes, summariser).run();
}

} // namespace bfly::verify
