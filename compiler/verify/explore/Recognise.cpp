// Each word of a forward transform is a row of the matrix that splits the ring, and each word into
// an inverse one gives a column of the matrix that joins it. Matching them up gives the order.

#include "verify/explore/Recognise.h"

#include "verify/spec/Transform.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/MathExtras.h"

#include <map>
#include <numeric>

using namespace llvm;

namespace bfly::verify {
namespace {

/// Row by row, n by n.
using Matrix = Samples;

Matrix transposed(const Matrix &matrix, unsigned n) {
  Matrix result(matrix.size());
  for (size_t entry = 0; entry < matrix.size(); ++entry)
    result[entry % n * n + entry / n] = matrix[entry];
  return result;
}

/// Row j is how the output moves with input word j. The output words count from `base`.
Matrix respond(const Trace &trace, const Contract &contract, int64_t base) {
  const Graph &graph = *trace.graph;
  const Range range = contract.inputs[0].range;
  const int64_t rest = std::clamp<int64_t>(0, range.lo, range.hi), step = rest < range.hi ? 1 : -1;
  std::vector<Word> input(contract.ring.n, graph.width.wrap(rest));
  const std::vector<Word> still = graph.evaluate(input);
  Matrix matrix;
  for (Word &word : input) {
    word = graph.width.wrap(rest + step);
    const std::vector<Word> moved = graph.evaluate(input);
    word = graph.width.wrap(rest);
    for (const NodeId id : trace.output)
      matrix.push_back(contract.field.reduce(
          step * (graph.width.readFrom(base, moved[id]) - graph.width.readFrom(base, still[id]))));
  }
  return matrix;
}

struct Match {
  std::vector<unsigned> order;
  Residue scale = 0;
};

/// Whether each row of `seen`, with its entries taken from `positions`, is one multiple of a
/// different row of `known`.
std::optional<Match> matchRows(const Matrix &seen, ArrayRef<unsigned> positions,
                               const Matrix &known, Field field) {
  const size_t n = positions.size();
  // A row by its first entry that is not 0, and a hash of the row over that.
  auto describe = [&](auto entryAt) {
    Samples row(n), scaled(n);
    for (size_t column = 0; column < n; ++column)
      row[column] = entryAt(column);
    const auto first = find_if(row, [&](Residue entry) { return field.isUnit(entry); });
    const Residue lead = first == row.end() ? 0 : *first;
    if (lead != 0)
      field.addMultiple(scaled.data(), field.inverse(lead), row.data(), n);
    return std::pair(lead, size_t(hash_value(ArrayRef(scaled))));
  };
  std::map<size_t, std::pair<unsigned, Residue>> rows;
  for (size_t row = 0; row < n; ++row) {
    const auto [lead, hash] = describe([&](size_t column) { return known[row * n + column]; });
    rows[hash] = {row, lead};
  }
  Match match;
  for (size_t row = 0; row < n; ++row) {
    const auto [lead, hash] =
        describe([&](size_t column) { return seen[row * n + positions[column]]; });
    const auto same = rows.extract(hash);
    const Residue scale = same ? field.multiply(lead, field.inverse(same.mapped().second)) : 0;
    if (scale == 0 || (row != 0 && scale != match.scale))
      return std::nullopt;
    match.scale = scale;
    match.order.push_back(same.mapped().first);
  }
  return match;
}

/// In rising order.
std::vector<Residue> rootsOfOrder(unsigned order, Field field) {
  auto isPrimitive = [&](Residue root) {
    return none_of(std::array{2U, 3U}, [&](unsigned prime) {
      return order % prime == 0 && field.power(root, order / prime) == 1;
    });
  };
  Residue one = 1;
  for (Residue base = 2; !isPrimitive(one); ++base)
    one = field.power(base, (field.q - 1) / order);
  std::vector<Residue> roots;
  for (unsigned exponent = 1; exponent <= order; ++exponent)
    if (std::gcd(exponent, order) == 1)
      roots.push_back(field.power(one, exponent));
  sort(roots);
  return roots;
}

/// Every root gives the same leaves in another order. This takes the one with the plainest order.
void chooseRoot(Argument &values, Ring ring, Field field) {
  const std::vector<Residue> leaves = values.basis.constants(ring, field).back();
  const std::vector<unsigned> given = values.order;
  const unsigned degree = ring.n / leaves.size();
  size_t fewestDigits = SIZE_MAX;
  for (const Residue root : rootsOfOrder(values.basis.rootOrder(ring), field)) {
    const std::vector<Residue> constants =
        Basis{values.basis.radices, root}.constants(ring, field).back();
    DenseMap<Residue, unsigned> places;
    for (const auto &[place, constant] : enumerate(constants))
      places[constant] = place;
    std::vector<unsigned> order = given;
    for (unsigned &index : order)
      index = places.lookup(leaves[index / degree]) * degree + index % degree;
    if (const auto digits = digitsOf(order);
        digits && 2 * digits->size() + (order[0] != 0) < fewestDigits) {
      fewestDigits = 2 * digits->size() + (order[0] != 0);
      values.basis.root = root;
      values.order = std::move(order);
    }
  }
}

/// Those that coefficients are tried in: the standard one, and by reversed bits. Each is its own
/// inverse.
std::vector<std::vector<unsigned>> coefficientOrders(unsigned n) {
  std::vector<std::vector<unsigned>> orders(isPowerOf2_32(n) ? 2 : 1);
  for (uint32_t position = 0; position < n; ++position) {
    orders[0].push_back(position);
    if (orders.size() > 1)
      orders[1].push_back(reverseBits(position) >> (32 - Log2_32(n)));
  }
  return orders;
}

bool recogniseMatrix(const Matrix &byInput, Contract &contract) {
  const Ring ring = contract.ring;
  const Field field = contract.field;
  const Matrix byOutput = transposed(byInput, ring.n);
  const std::vector<std::vector<unsigned>> orders = coefficientOrders(ring.n);
  Matrix identity(byInput.size());
  for (size_t entry = 0; entry < identity.size(); entry += ring.n + 1)
    identity[entry] = 1;
  if (std::optional<Match> match = matchRows(byOutput, orders[0], identity, field)) {
    contract.outputs[0].order = std::move(match->order);
    contract.outputs[0].scale = match->scale;
    return true;
  }

  for (Basis basis{ring.radices(field)}; !basis.radices.empty(); basis.radices.pop_back()) {
    basis.root = rootsOfOrder(basis.rootOrder(ring), field)[0];
    const Transform transform(basis, ring, field);
    for (const bool isForward : {true, false}) {
      const Matrix known =
          isForward ? transform.split(identity) : transposed(transform.join(identity), ring.n);
      for (const std::vector<unsigned> &order : orders) {
        std::optional<Match> match = matchRows(isForward ? byOutput : byInput, order, known, field);
        if (!match)
          continue;
        Argument &values = isForward ? contract.outputs[0] : contract.inputs[0];
        (isForward ? contract.inputs[0] : contract.outputs[0]).order = order;
        values.basis = basis;
        values.order = std::move(match->order);
        contract.outputs[0].scale = match->scale;
        chooseRoot(values, ring, field);
        return true;
      }
    }
  }
  return false;
}

} // namespace

std::optional<std::vector<Digit>> digitsOf(ArrayRef<unsigned> order) {
  const unsigned n = order.size();
  std::vector<Digit> digits;
  for (unsigned stride = 1; stride < n; stride *= digits.back().radix) {
    Digit digit{stride, 1, int64_t{order[stride]} - order[0]};
    for (unsigned next = 1;
         next * stride < n && order[next * stride] == order[0] + next * digit.weight; ++next)
      digit.radix = n % ((next + 1) * stride) == 0 ? next + 1 : digit.radix;
    if (digit.radix == 1)
      return std::nullopt;
    digits.push_back(digit);
  }
  for (unsigned position = 0; position < n; ++position) {
    int64_t index = order[0];
    for (const Digit &digit : digits)
      index += digit.weight * (position / digit.stride % digit.radix);
    if (index != order[position])
      return std::nullopt;
  }
  return digits;
}

bool recognise(const Trace &trace, Contract &contract) {
  return any_of(std::array{trace.graph->width.leastSigned(), int64_t{0}}, [&](int64_t base) {
    contract.outputs[0].range = {base, base + trace.graph->width.count() - 1};
    return recogniseMatrix(respond(trace, contract, base), contract);
  });
}

} // namespace bfly::verify
