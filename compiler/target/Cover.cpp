// Covers a routine by dynamic programming: each node gets the row that makes it most cheaply, with
// its operands counted in. A value with several users is made once, so no pattern reaches past it.

#include "target/Cover.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

class Coverer {
public:
  Coverer(const Routine &routine, const Target &target, llvm::ArrayRef<unsigned> given)
      : nodes(routine.nodes), target(target), given(given), users(nodes.size()),
        best(nodes.size()) {
    for (const WordNode &node : nodes)
      for (const unsigned operand : node.operands)
        ++users[operand];
  }

  llvm::Expected<Cover> run() {
    for (unsigned node = 0; node < nodes.size(); ++node)
      for (const InstructionRow &row : target.instructions)
        if (row.pattern && row.pattern->op == nodes[node].op && isComputed(node))
          consider(row, node);

    Cover cover;
    std::vector<bool> needed(nodes.size());
    needed.back() = true;
    for (unsigned node = nodes.size(); node-- > 0;) {
      if (!needed[node] || !isComputed(node))
        continue;
      const Cover::Match &match = best[node].match;
      if (!match.row)
        return errorAt(
            nodes[node].loc,
            "'" + info(nodes[node].op).name + "' does not exist for words of " +
                llvm::Twine(nodes[node].type.bits) + " bits on " + target.name,
            "write it with other operations, or add a condition such as 'where bits == 16'");
      for (const unsigned operand : match.operands)
        needed[operand] = true;
      cover.cost += target.costOf(match.row->work);
      cover.matches.push_back(match);
    }
    std::reverse(cover.matches.begin(), cover.matches.end());
    return cover;
  }

private:
  static constexpr unsigned unbound = UINT_MAX;
  /// Dearer than any cover, and yet safe to add up.
  static constexpr uint64_t impossible = UINT32_MAX;

  struct Choice {
    Cover::Match match;
    /// With the operands that nothing else uses.
    uint64_t cost = impossible;
  };
  using Matches = llvm::SmallVector<Cover::Match, 2>;

  bool isComputed(unsigned node) const {
    return nodes[node].kind == WordNode::Operation && !llvm::is_contained(given, node);
  }

  void consider(const InstructionRow &row, unsigned node) {
    for (Cover::Match &match : extend({&row, node}, *row.pattern, node)) {
      uint64_t cost = target.costOf(row.work);
      for (const unsigned operand : match.operands)
        if (isComputed(operand) && (users[operand] == 1 || !best[operand].match.row))
          cost += best[operand].cost;
      if (!best[node].match.row || cost < best[node].cost)
        best[node] = {std::move(match), std::min(cost, impossible)};
    }
  }

  /// Every way to extend a match so that a part of its pattern lies on a node.
  Matches extend(Cover::Match match, const Pattern &pattern, unsigned node) const {
    if (nodes[node].type != match.row->word)
      return {};
    if (!pattern.op) {
      if (match.operands.size() <= pattern.operand)
        match.operands.resize(pattern.operand + 1, unbound);
      const unsigned before = std::exchange(match.operands[pattern.operand], node);
      return before == unbound || before == node ? Matches{match} : Matches{};
    }
    if (!isComputed(node) || nodes[node].op != pattern.op ||
        (node != match.result && users[node] > 1))
      return {};

    llvm::SmallVector<unsigned, 3> operands = nodes[node].operands;
    if (info(*pattern.op).family == WordOpInfo::Shift)
      match.distance = operands.pop_back_val();
    Matches found = extendAll(match, pattern.children, operands);
    if (info(*pattern.op).commutes) {
      std::swap(operands[0], operands[1]);
      found.append(extendAll(match, pattern.children, operands));
    }
    return found;
  }

  Matches extendAll(const Cover::Match &match, llvm::ArrayRef<Pattern> patterns,
                    llvm::ArrayRef<unsigned> operands) const {
    if (patterns.empty())
      return {match};
    Matches found;
    for (const Cover::Match &first : extend(match, patterns[0], operands[0]))
      found.append(extendAll(first, patterns.drop_front(), operands.drop_front()));
    return found;
  }

  const std::vector<WordNode> &nodes;
  const Target &target;
  llvm::ArrayRef<unsigned> given;
  /// For each node.
  std::vector<unsigned> users;
  std::vector<Choice> best;
};

} // namespace

llvm::Expected<Cover> cover(const Routine &routine, const Target &target,
                            llvm::ArrayRef<unsigned> given) {
  return Coverer(routine, target, given).run();
}

} // namespace bfly
