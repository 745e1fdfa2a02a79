// A kernel laid out on a machine: passes over memory, each a loop around a block of vector
// operations. The operations are exact mod q. Fitting them into words is left to the placement.

#pragma once

#include "ir/Program.h"

namespace bfly {

using NodeId = unsigned;

/// The outputs come first, the arguments follow, and the rest are on the stack.
struct Buffer {
  enum Kind { Output, Argument, Temporary };
  Kind kind = Temporary;
  std::string name;
  unsigned words = 0;
  WordType word = {};
  /// If not 0, each word that is loaded or stored has its companion this many words on. No node
  /// touches the companions.
  unsigned companionDistance = 0;
  /// The range that its words must be in when the kernel ends, if there is one.
  std::optional<Interval> required = {};
  /// Set for the norms of an inverse. The kernel returns whether any of these words is 0.
  bool testedForZero = false;
  /// How many words its addresses move on in each round. See `Pass::rounds`. If it is negative,
  /// the rounds go down from the last polynomials to the first.
  int64_t roundStride = 0;
  /// A network counts the words of a packed array as those of any other. Code counts its bytes.
  std::optional<Packing> packing = {};
  /// Whether it is a cache, which has fewer words than its polynomials have values.
  bool isCache = false;

  /// The bytes that a load or a store of a vector may touch, apart from its companions.
  Interval bytesAt(int64_t offset, unsigned lanes) const;
  int64_t bytes() const;
  /// Where the first of so many rounds starts.
  int64_t firstRound(unsigned rounds) const {
    return std::max<int64_t>(-roundStride, 0) * (rounds - 1);
  }
};

/// The outputs and the arguments.
std::vector<Buffer> buffersOf(const Kernel &kernel, const Ring &ring);

/// An address in words: the offset plus each loop's counter times its stride.
struct Access {
  unsigned buffer = 0;
  int64_t offset = 0;
  llvm::SmallVector<int64_t, 3> strides;
};

/// "a[16 + 32 i0]"
void print(llvm::raw_ostream &os, const Access &access, llvm::ArrayRef<Buffer> buffers);

/// One operation on vectors of residues.
struct Node {
  enum Kind {
    Load,
    /// Loads `period` words, and repeats them in all the lanes.
    Broadcast,
    Store,
    /// Its `factors` themselves.
    Constant,
    /// Picks lanes from its operands by `mask`.
    Shuffle,
    Copy,
    Add,
    Sub,
    /// Multiplies by `factors`.
    Scale,
    /// Multiplies two values, and leaves the factor of the kernel's product routine. A double
    /// product is exact, and gets that factor from the Narrow that its sum ends in.
    Mul,
    /// The running sum of its operand over the innermost loop.
    Accumulate,
    /// Reduces a double word to a word.
    Narrow,
    /// Its operand, which must be in 0..q-1, with 1 in place of 0.
    NonZero,
    /// Its first operand, but 0 where the second, which must be in 0..q-1, is 0.
    ZeroWhere,
  };
  /// What the layout may do with a multiply by constants.
  enum Role {
    /// Fold other factors into it, and drop it if they come to 1.
    Free,
    /// Fold nothing into it.
    Twiddle,
    /// Fold other factors into it, and keep it. A copy that is kept is a place for reductions.
    Rescale,
  };
  Kind kind = Copy;
  Role role = Free;
  /// The type of each lane. The network says how many lanes there are.
  WordType word;
  /// Whether each lane is a double word, made of two of that type. Its range is then that of its
  /// high word, and a reducer works on that word alone. Only products and their sums are double.
  bool isDouble = false;
  /// Set for a shuffle that only says which words a double product takes, and is no instruction.
  bool isView = false;
  uint8_t period = 1;
  llvm::SmallVector<NodeId, 2> operands;
  Access access;
  /// For a store, the loads of the same block whose words it may overwrite.
  llvm::SmallVector<NodeId, 2> after;
  std::vector<int> mask;
  /// One for each element.
  std::vector<int64_t> factors;
  /// The reducer that the program itself puts on this copy.
  std::optional<RoutineId> written;

  /// The step of the layout that made it, the pass that it runs in, and the stage that reports show
  /// it under.
  unsigned step = 0;
  unsigned pass = 0;
  unsigned stage = 0;
  /// For each element, its index within its polynomial. In a uniform pass, every index.
  std::vector<unsigned> indices;
  llvm::SMLoc loc;

  bool loads() const { return kind == Load || kind == Broadcast; }
  /// Whether it is arithmetic, and does not just move words.
  bool computes() const { return kind >= Add; }
};

/// An element of a node is one lane in one iteration, numbered iteration * lanes + lane.
struct Pass {
  /// Outermost first.
  llvm::SmallVector<unsigned, 3> trips;
  NodeId begin = 0;
  NodeId end = 0;
  /// Set where there are too many iterations to follow one by one. Such a pass uses the same
  /// constants throughout, and one range stands for all the elements of a node.
  bool uniform = false;
  /// The passes for a large array compute only its first polynomials, and then all run again for
  /// the next ones, in the same temporaries. Each such run is a round. Passes with one round come
  /// first, and compute what every round shares.
  unsigned rounds = 1;

  /// In one round.
  int64_t iterations() const;
  int64_t address(const Access &access, int64_t iteration) const;
};

/// A part of the kernel as its author sees it.
struct Stage {
  enum Kind { Input, Level, Product, Sum, Inverse };
  Kind kind = Input;
  /// For stages that are not levels, how many levels deep their basis is.
  unsigned level = 0;
  /// The argument or the transform.
  std::string name;
  /// The factor on its first value, which twiddles or a last multiply take out again.
  int64_t scale = 1;
};

/// "level 3 of forward", "input a"
std::string toString(const Stage &stage);

struct Network {
  unsigned lanes = 1;
  std::vector<Buffer> buffers;
  /// For each output and each argument, as the buffers are numbered. Each covers n values.
  std::vector<Order> orders;
  std::vector<Stage> stages;
  std::vector<Pass> passes;
  /// Operands come before their users.
  std::vector<Node> nodes;

  /// How many words a node computes in one round, and in one call.
  int64_t wordsPerRound(NodeId id) const { return passes[nodes[id].pass].iterations() * lanes; }
  int64_t words(NodeId id) const { return wordsPerRound(id) * passes[nodes[id].pass].rounds; }
  /// How often it runs in one call.
  int64_t runs(NodeId id) const { return words(id) / lanes; }
};

/// Prints one line for each node, and lets `annotate` add to it.
void print(llvm::raw_ostream &os, const Network &network,
           llvm::function_ref<void(NodeId)> annotate = nullptr);

} // namespace bfly
