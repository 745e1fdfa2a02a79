// Compression and decompression are functions of one word. Code that should be one is run on every
// word that it can get, and compared with the definition.

#include "verify/encoding/Edge.h"

#include <map>
#include <set>

using namespace llvm;

namespace bfly::verify {
namespace {

/// No rounding takes more operations.
constexpr size_t maxSteps = 32;
constexpr size_t rowLength = 512;

/// A straight-line function of one word. Its value 0 is that word, and step i gives value i + 1.
class WordFunction {
public:
  /// Walks back from `result`, latest node first. Wherever all that it has passed depends on a
  /// single node, it offers that node and the function of it, until one is accepted.
  static std::optional<NodeId> find(const Graph &graph, NodeId result,
                                    function_ref<bool(NodeId, const WordFunction &)> accept) {
    std::set<NodeId> front{result}, passed;
    while (!front.empty() && passed.size() <= maxSteps) {
      const NodeId latest = *front.rbegin();
      if (front.size() == 1 && accept(latest, WordFunction(graph, latest, passed)))
        return latest;
      if (graph[latest].kind != Node::Compute)
        break;
      passed.insert(front.extract(latest));
      for (const NodeId operand : graph[latest].uses())
        if (!graph.constant(operand))
          front.insert(operand);
    }
    return std::nullopt;
  }

  explicit WordFunction(Word constant) : steps{{std::nullopt, constant}} {}

  /// Whether `isRight` holds of the result for each word of the range, in rising order.
  template <typename Test> bool holdsOn(Range range, Width width, Test isRight) const {
    return width.bits == 16 ? run<uint16_t>(range, isRight) : run<uint32_t>(range, isRight);
  }

  auto operator<=>(const WordFunction &) const = default;

private:
  struct Step {
    /// None for the constant x.
    std::optional<Op> op;
    Word x = 0;
    Word y = 0;

    auto operator<=>(const Step &) const = default;
  };

  WordFunction(const Graph &graph, NodeId leaf, const std::set<NodeId> &nodes) {
    std::map<NodeId, Word> values{{leaf, 0}};
    auto valueOf = [&](NodeId id) -> Word {
      if (const std::optional<Word> constant = graph.constant(id)) {
        steps.push_back({std::nullopt, *constant});
        return steps.size();
      }
      return values.at(id);
    };
    for (const NodeId id : nodes) {
      const Word x = valueOf(graph[id].operands[0]), y = valueOf(graph[id].operands[1]);
      steps.push_back({graph[id].op, x, y});
      values[id] = steps.size();
    }
  }

  template <typename T, typename Test> bool run(Range range, Test &isRight) const {
    if (range.lo > range.hi)
      return true;
    std::vector<std::array<T, rowLength>> rows(steps.size() + 1);
    for (const auto &[step, row] : zip(steps, drop_begin(rows)))
      row.fill(step.x);
    for (int64_t first = range.lo; first <= range.hi; first += rowLength) {
      const size_t count = std::min<int64_t>(rowLength, range.hi - first + 1);
      for (size_t at = 0; at < count; ++at)
        rows[0][at] = first + at;
      for (const auto &[step, row] : zip(steps, drop_begin(rows)))
        if (step.op)
          evaluateRow(*step.op, row.data(), rows[step.x].data(), rows[step.y].data(), count);
      if (!std::all_of(rows.back().begin(), rows.back().begin() + count, std::ref(isRight)))
        return false;
    }
    return true;
  }

  std::vector<Step> steps;
};

/// Runs each function once on each word, however many words of the array go through it.
class Trials {
public:
  Trials(const Argument &array, Field field) : array(array), field(field) {}

  bool decompresses(const WordFunction &function) {
    return holdsOn(array.range, function, 0, [&](Range range) {
      return function.holdsOn(range, array.width, [&, word = range.lo](Word result) mutable {
        return result == array.decompress(word++, field);
      });
    });
  }

  /// Whether it compresses the residue v, given any word of the range that is congruent to
  /// factor * v. That is round(2^D v / q) mod 2^D, where halves round up.
  bool compresses(const WordFunction &function, Range words, Residue factor) {
    const uint64_t q = field.q, step = field.inverse(factor);
    const unsigned bits = array.compressed;
    // Trying 2^32 words would take a minute, and a later word of the code has a narrower range.
    if (words.span() > std::max<int64_t>(2 * q, UINT16_MAX))
      return false;
    return holdsOn(words, function, factor, [&](Range range) {
      uint64_t next = field.multiply(field.reduce(range.lo), step);
      return function.holdsOn(range, array.width, [&](uint64_t result) {
        const uint64_t scaled = (next << (bits + 1)) + q;
        next = next + step >= q ? next + step - q : next + step;
        const bool wraps = result == 0 && scaled >= 2 * q << bits;
        return result >> bits == 0 && (wraps || scaled - 2 * q * result < 2 * q);
      });
    });
  }

private:
  /// Tries only the words outside the range on which the function last passed.
  bool holdsOn(Range range, const WordFunction &function, Residue factor,
               function_ref<bool(Range)> passes) {
    Range &passed = ranges.try_emplace({function, factor}, Range{0, -1}).first->second;
    if (passed.lo > range.hi || passed.hi < range.lo)
      passed = {range.lo, range.lo - 1};
    if (!passes({range.lo, passed.lo - 1}) || !passes({passed.hi + 1, range.hi}))
      return false;
    passed = {std::min(passed.lo, range.lo), std::max(passed.hi, range.hi)};
    return true;
  }

  const Argument &array;
  Field field;
  std::map<std::pair<WordFunction, Residue>, Range> ranges;
};

/// Finds the node that each word of a compressed output is rounded from. Code may round v, or
/// 2^D v, whose remainder mod q settles the quotient. It may take that as signed or as unsigned.
class ResidueFinder {
public:
  ResidueFinder(const Argument &output, Graph &graph, Field field, const Findings &findings)
      : output(output), graph(graph), field(field), findings(findings), trials(output, field) {}

  /// Replaces each word by its node, and gives the array that those make up.
  Expected<Argument> run(MutableArrayRef<NodeId> words, ArrayRef<Residue> expected);

private:
  std::optional<NodeId> find(NodeId word);
  bool accept(NodeId id, const WordFunction &function);

  const Argument &output;
  Graph &graph;
  Field field;
  const Findings &findings;
  Trials trials;
  /// The reading that is being tried: the factor on v, and the least word.
  Residue factor = 1;
  int64_t base = 0;
  /// The values of the current v at the points of the findings.
  ArrayRef<Residue> wanted;
};

bool ResidueFinder::accept(NodeId id, const WordFunction &function) {
  const Width width = output.width;
  if (id >= findings.facts.size() || findings.facts[id].kind < Fact::Constant)
    return false;
  const Fact &fact = findings.facts[id];
  const int64_t least = width.readFrom(base, fact.lo);
  // On a narrow range many nodes round alike. This only picks among them, and proves nothing.
  SmallVector<Residue, pointGranule> values;
  for (const Residue value : wanted)
    values.push_back(field.reduce(field.multiply(value, factor) + fact.lo - least));
  if (fact.kind == Fact::Constant ? count(values, field.reduce(fact.lo)) != pointGranule
                                  : findings.hashes[id] != Findings::hashOf(values))
    return false;
  if (least + fact.span < base + width.count())
    return trials.compresses(function, {least, least + fact.span}, factor);
  // Modulo a power of two, a word may wrap.
  return field.isPowerOfTwo() &&
         trials.compresses(function, {base, base + width.count() - 1}, factor);
}

std::optional<NodeId> ResidueFinder::find(NodeId word) {
  const std::optional<Word> constant = graph.constant(word);
  if (!constant)
    return WordFunction::find(
        graph, word, [&](NodeId id, const WordFunction &function) { return accept(id, function); });
  if (all_equal(wanted) && output.compress(wanted[0], field) == *constant)
    return graph.add(base + field.reduce(field.multiply(wanted[0], factor) - base));
  // All of its range rounds to one word.
  for (NodeId id = 0; id < findings.facts.size(); ++id)
    if (accept(id, WordFunction(*constant)))
      return id;
  return std::nullopt;
}

Expected<Argument> ResidueFinder::run(MutableArrayRef<NodeId> words, ArrayRef<Residue> expected) {
  size_t furthest = 0;
  for (const Residue eachFactor : {Residue{1}, field.power(2, output.compressed)})
    for (const int64_t eachBase : {output.width.leastSigned(), int64_t{0}}) {
      factor = eachFactor;
      base = eachBase;
      std::vector<NodeId> residues;
      while (field.isUnit(factor) && residues.size() < words.size()) {
        wanted = expected.slice(residues.size() * pointGranule, pointGranule);
        const std::optional<NodeId> found = find(words[residues.size()]);
        if (!found)
          break;
        residues.push_back(*found);
      }
      furthest = std::max(furthest, residues.size());
      if (residues.size() < words.size())
        continue;
      copy(residues, words.begin());
      Argument plain = output;
      plain.range = {base, base + output.width.count() - 1};
      plain.scale = field.multiply(output.scale, factor);
      plain.compressed = 0;
      return plain;
    }
  return createStringError("word " + Twine(furthest) + " of " + output.name +
                           " is not known to be the function's value, rounded to " +
                           Twine(output.compressed) + " bits");
}

} // namespace

Expected<Decoded> decompressInputs(const Decoded &compressed) {
  const Contract &contract = compressed.contract;
  std::vector<Trials> trials;
  trials.reserve(contract.inputs.size());
  for (const Argument &input : contract.inputs)
    trials.emplace_back(input, contract.field);

  Rewriter rewriter(compressed.trace);
  const Graph &graph = rewriter.from;
  auto isCompressed = [&](NodeId id) {
    return graph[id].kind == Node::Input && contract.inputs[graph[id].operands[0]].compressed;
  };
  for (const NodeId id : rewriter.live) {
    if (!isCompressed(id))
      rewriter.copy(id);
    if (rewriter.moved[id])
      continue;
    const std::optional<NodeId> word =
        WordFunction::find(graph, id, [&](NodeId leaf, const WordFunction &function) {
          return isCompressed(leaf) && trials[graph[leaf].operands[0]].decompresses(function);
        });
    if (word)
      rewriter.moved[id] = rewriter.to->intern(graph[*word]);
  }

  Decoded result = compressed;
  if (Error error = rewriter.finish("depends on a compressed word that is not decompressed exactly")
                        .moveInto(result.trace))
    return error;
  for (Argument &input : result.contract.inputs) {
    input.range = input.residues(contract.field);
    input.compressed = 0;
  }
  return result;
}

Expected<Decoded> decompressOutputs(const Decoded &compressed, const Findings &findings) {
  Decoded result = compressed;
  const auto graph = std::make_shared<Graph>(*compressed.trace.graph);
  result.trace.graph = graph;
  MutableArrayRef<NodeId> rest = result.trace.output;
  ArrayRef<Residue> expected = findings.expected;
  for (Argument &output : result.contract.outputs) {
    if (output.compressed)
      if (Error error = ResidueFinder(output, *graph, result.contract.field, findings)
                            .run(rest.take_front(output.words()), expected)
                            .moveInto(output))
        return error;
    rest = rest.drop_front(output.words());
    expected = expected.drop_front(residuesIn(output) * pointGranule);
  }
  return result;
}

} // namespace bfly::verify
