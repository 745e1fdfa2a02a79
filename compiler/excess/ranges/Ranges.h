// The excess analysis: an interval for every lane of every node in every iteration.
//
// The search changes a few reductions at a time, so the analysis recomputes only what a change
// reaches, stops at the first fault, and can be rolled back.

#pragma once

#include "arith/Arithmetic.h"
#include "excess/ranges/Flow.h"
#include "ir/Placement.h"

#include "llvm/ADT/BitVector.h"

namespace bfly {

/// A place where a value may be outside what its use allows.
struct Fault {
  enum Kind {
    /// A sum fits neither a signed nor an unsigned word, or a double one no signed double word.
    Overflow,
    /// Operand `position` is outside what the node, or its routine, takes.
    Operand,
    /// Link `position` of the node's chain gets a value outside its domain.
    Link,
    /// A stored value is outside the range that its buffer requires.
    Output,
  };
  Kind kind = Overflow;
  NodeId node = 0;
  /// The element that is farthest out.
  unsigned element = 0;
  unsigned position = 0;
  Interval value;
  Interval allowed;
};

class Ranges {
public:
  enum Precision {
    Exact,
    /// A few of the constants stand in for the rest. Quick, and good only for comparing methods.
    Sampled,
  };

  /// Starts with the reductions that the program writes. Null if the methods refuse a constant.
  static llvm::Expected<std::unique_ptr<Ranges>>
  create(Arithmetic &arithmetic, const Kernel &kernel, std::shared_ptr<const Flow> flow,
         Methods methods, Precision precision = Exact);

  /// The routine behind a node, with the constant that suits its settled operands.
  std::optional<Method> method(NodeId id) const;
  std::optional<RoutineId> routine(NodeId id) const { return bindings[id].routine; }
  /// Gives one node another routine, or none for a plain sum. False if that refuses a constant.
  llvm::Expected<bool> setRoutine(NodeId id, std::optional<RoutineId> routine);

  const Chain &chain(NodeId id) const { return chains[id]; }
  const std::vector<Chain> &allChains() const { return chains; }
  void setChain(NodeId id, const Chain &chain);
  /// Brings nodes up to date, in order, as far as `last` or the first fault.
  std::optional<Fault> settle(NodeId last = UINT_MAX);

  using Mark = size_t;
  Mark mark() const { return log.size(); }
  void rollBack(Mark mark);
  /// Gives up every mark.
  void commit();

  /// What a settled node's users see.
  llvm::ArrayRef<Interval> values(NodeId id) const {
    return llvm::ArrayRef(results).slice(flow.offset(id), flow.elements(id));
  }
  Interval hullOf(NodeId id) const;
  /// An element of a settled node, or their hull, after only its first `links` reducers.
  Interval before(Element element, unsigned links = 0) const;
  Interval hullBefore(NodeId id, unsigned links = 0) const;

  /// Null for reducers that the kernel cannot use.
  const Summary *reducer(RoutineId id) const { return reducers[id]; }
  /// The routine behind one element of a settled node. Null for moves and plain sums.
  const Summary *summary(Element element) const;

  /// All that the rule for an element's range depends on, apart from its operands.
  struct Operation {
    Node::Kind kind = Node::Copy;
    unsigned inputs = 0;
    unsigned bits = 0;
    bool isDouble = false;
    const Summary *routine = nullptr;
    std::optional<Interval> required;

    friend auto operator<=>(const Operation &, const Operation &) = default;
  };
  Operation operationOf(Element element) const;
  /// Adds the range that an element would have, before its reducers, if its operands had these:
  /// one for each variant of its routine that has no fault. A running sum takes its total so far
  /// and then its term.
  void tryOperation(Element element, llvm::ArrayRef<Interval> operands,
                    llvm::SmallVectorImpl<Interval> &results) const;

  /// How many elements it has computed: a clock that reads the same on every machine.
  uint64_t work() const { return elementsComputed; }

  Arithmetic &arithmetic;
  const Program &program;
  const Kernel &kernel;
  const Network &network;
  const Flow &flow;
  /// What every node starts with.
  const Methods methods;

private:
  struct Binding {
    std::optional<RoutineId> routine;
    /// For a multiply by constants, one for each element.
    std::vector<const Summary *> multipliers;
    /// For any other node, as `Arithmetic::variants`. It takes the first that suits its operands.
    std::vector<const Summary *> variants;
  };

  Ranges(Arithmetic &arithmetic, const Kernel &kernel, std::shared_ptr<const Flow> shared,
         Methods methods, Precision precision);
  llvm::Expected<bool> bindAll();
  llvm::Expected<bool> bind(NodeId id, Binding &binding);
  int64_t standIn(int64_t factor);
  std::optional<Fault> checkStore(NodeId id, unsigned first, llvm::ArrayRef<Interval> stored) const;

  /// Computes a stretch of a node's elements, up to and including `links` reducers.
  std::optional<Fault> compute(NodeId id, unsigned first, llvm::MutableArrayRef<Interval> out,
                               unsigned links) const;
  std::optional<Fault> operate(NodeId id, unsigned first,
                               llvm::MutableArrayRef<Interval> out) const;
  std::optional<Fault> calculate(Element first, const Summary *routine,
                                 llvm::ArrayRef<llvm::ArrayRef<Interval>> operands,
                                 llvm::MutableArrayRef<Interval> out) const;
  std::optional<Fault> combine(NodeId id, const Summary *routine,
                               llvm::ArrayRef<llvm::ArrayRef<Interval>> operands,
                               llvm::MutableArrayRef<Interval> out) const;
  std::optional<Fault> combineDoubles(NodeId id, llvm::ArrayRef<Interval> a,
                                      llvm::ArrayRef<Interval> b,
                                      llvm::MutableArrayRef<Interval> out) const;
  std::optional<Fault> reduce(NodeId id, llvm::MutableArrayRef<Interval> values,
                              unsigned links) const;
  std::optional<Fault> accumulate(NodeId id, Interval &out, unsigned links) const;
  void setStale(NodeId id, bool value);

  struct Change {
    enum Kind { Staleness, Values, Reducers, Routine };
    Kind kind;
    NodeId node;
    Chain chain;
  };

  std::shared_ptr<const Flow> sharedFlow;
  Precision precision;
  llvm::SmallVector<int64_t, 16> standIns;
  std::vector<const Summary *> reducers;

  std::vector<Binding> bindings;
  std::vector<Chain> chains;
  std::vector<Interval> results;
  llvm::BitVector stale;
  /// No node before this one is stale.
  NodeId firstStale = 0;
  std::vector<Change> log;
  /// What the log's changes overwrote, as stacks.
  std::vector<Interval> overwritten;
  std::vector<Binding> unbound;
  uint64_t elementsComputed = 0;
};

/// The high word of a sum or a difference of double words, which may get a carry or a borrow.
constexpr Interval highOfSum(Interval a, Interval b, bool subtracts) {
  return subtracts ? a - b - Interval{0, 1} : a + b + Interval{0, 1};
}

} // namespace bfly
