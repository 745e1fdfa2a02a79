// A program at the level of the ring: what the front end makes, with every name resolved.

#pragma once

#include "ir/Butterfly.h"
#include "ir/Packing.h"
#include "ir/Ring.h"
#include "ir/Routine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <memory>

namespace bfly {

/// The version of the language that this compiler reads and `bfly new` writes.
constexpr unsigned languageVersion = 1;

/// Word p holds value order[p] of the standard order.
using Order = std::vector<unsigned>;

bool isStandard(const Order &order);

/// What an argument or a result promises.
struct Type {
  enum Form {
    Plain,
    /// Each polynomial is followed by the low half of each word times `companionFactor`.
    WithCompanions,
    /// Each coefficient of a leaf but the first, times the constant of the leaf's modulus.
    Cache,
  };

  Basis basis;
  Interval range;
  int64_t scale = 1;
  /// Whether the compiler chooses the order. All such types of one basis share one order.
  bool anyOrder = false;
  /// The order that the program spells out, if it does.
  Order order = {};
  /// The extents of a vector or a matrix, whose polynomials are contiguous, row by row.
  llvm::SmallVector<unsigned, 2> shape = {};
  Form form = Plain;
  /// For an argument that is a cache, the argument that it is the cache of.
  unsigned cacheOf = 0;
  WordType word = {};
  /// Whether a cache has one constant for both leaves of a pair: that of the first.
  bool isPaired = false;
  /// If not 0, each word is a residue that is rounded to so many bits.
  unsigned compressed = 0;
  /// If not 0, memory holds only so many bits of each word.
  unsigned packed = 0;

  /// The words that the arithmetic takes from an argument, or must give for a result.
  struct Residues {
    Interval range;
    int64_t scale = 1;
  };
  /// Set where they are not those of the type itself: behind compressed words, and for a result
  /// whose range has fewer than q values.
  std::optional<Residues> inner = {};
  Residues residues() const { return inner.value_or(Residues{range, scale}); }

  unsigned polynomials() const;
  unsigned wordsPerPolynomial(const Ring &ring) const;
  unsigned words(const Ring &ring) const { return polynomials() * wordsPerPolynomial(ring); }

  /// The elements of its C array are words, or bytes if it is packed.
  WordType unit() const { return packed ? WordType{8} : word; }
  Interval unitRange() const { return packed ? unit().unsignedRange() : range; }
  std::string cType() const { return unit().cType(unitRange()); }
  unsigned units(const Ring &ring) const {
    return packed ? polynomials() * Packing{packed, ring.n}.bytes() : words(ring);
  }
  unsigned bytes(const Ring &ring) const { return units(ring) * unit().bits / 8; }
};

struct TransformStep {
  enum Kind { Level, Reduce, Rescale };
  Kind kind = Level;
  llvm::SMLoc loc;

  unsigned level = 0;
  /// A butterfly takes indices that are this far apart.
  unsigned distance = 0;
  /// An index into Program::butterflies.
  unsigned butterfly = 0;
  /// For each block, the factors of the butterfly's nodes.
  std::vector<std::vector<int64_t>> factors;
  /// The factor that the butterfly leaves on all its results.
  int64_t gain = 1;
  /// Set for a butterfly of the other direction, which then runs with a twiddle of 1. For each
  /// block, the twiddle whose powers its inputs owe going into a basis, or its results leaving it.
  std::vector<int64_t> twists;

  RoutineId reducer = 0;
  /// Which indices the reducer applies to.
  std::vector<bool> selected;
};

struct Transform {
  std::string name;
  /// The program's ring, or a cyclic one that is long enough for a product not to wrap. Going into
  /// such a ring pads with zeros, and leaving it divides by the program's polynomial.
  Ring ring;
  Basis from;
  Basis to;
  bool forward = true;
  std::vector<TransformStep> steps;

  /// Whether it says where to multiply by 1/n and the like, and so keeps its twiddles as written.
  bool rescales() const;
};

/// An expression whose value is a ring element.
struct RingExpr {
  enum Kind { Argument, Apply, Reduce, Add, Sub, Mul, Times, Inverse, Monomial, Shift };
  Kind kind = Argument;
  llvm::SMLoc loc;
  Basis basis = {};
  std::vector<RingExpr> operands = {};
  /// For Argument: which one, and which of its polynomials.
  unsigned argument = 0;
  unsigned element = 0;
  /// For Apply.
  std::shared_ptr<const Transform> transform = nullptr;
  /// For Reduce.
  RoutineId reducer = 0;
  /// For Times. A Monomial is factor * x^power, and a Shift multiplies by x^power.
  int64_t factor = 0;
  unsigned power = 0;
};

/// An argument or a result.
struct Argument {
  std::string name;
  Type type;
};

/// One argument of a kernel's C function.
struct Parameter {
  enum Kind {
    Output,
    Input,
    /// One array that holds an argument, and then a result.
    InPlace,
    /// The address of `symbol`, and the number `value`. bfly's own code needs neither.
    Table,
    Integer,
  };
  Kind kind = Output;
  unsigned argument = 0;
  std::string symbol = {};
  int64_t value = 0;
  unsigned result = 0;

  bool isResult() const { return kind == Output || kind == InPlace; }
  bool isArgument() const { return kind == Input || kind == InPlace; }
  bool operator==(const Parameter &) const = default;
};

struct Kernel {
  std::string name;
  std::string symbol;
  llvm::SMLoc loc;
  std::vector<Argument> arguments;
  std::vector<Argument> results;
  /// One for each polynomial of each result.
  std::vector<RingExpr> body;
  /// Whether the program places every reduction itself.
  bool byHand = false;
  /// Empty for the plain call, which passes the results and then the arguments.
  std::vector<Parameter> call = {};
  /// In bytes, of each array, if the caller promises more than that of a word.
  std::optional<unsigned> alignment = {};

  /// The results and then the arguments. Buffers and orders are numbered in the same way.
  auto arrays() const { return llvm::concat<const Argument>(results, arguments); }
  unsigned arrayCount() const { return results.size() + arguments.size(); }
  unsigned bufferOf(unsigned argument) const { return results.size() + argument; }
  const Argument &array(unsigned buffer) const {
    return buffer < results.size() ? results[buffer] : arguments[buffer - results.size()];
  }
  /// The array that a parameter is declared as, if it is one.
  const Argument &arrayOf(const Parameter &parameter) const {
    return parameter.isResult() ? results[parameter.result] : arguments[parameter.argument];
  }
  llvm::ArrayRef<RingExpr> bodyOf(unsigned result) const;
  /// The constant of a reducer that aims at a result's range. None if the kernel has no use for it.
  std::optional<int64_t> aimOf(const Routine &reducer) const;

  /// Those of the call, plain or not.
  std::vector<Parameter> parameters() const;
  /// As a program writes it, such as "out = a".
  std::string spell(const Parameter &parameter) const;
  /// Visits every part of its body.
  void forEachExpr(llvm::function_ref<void(const RingExpr &)> visit) const;
  bool contains(RingExpr::Kind kind) const;
  /// Whether some array is compressed or packed.
  bool isEncoded() const;
  /// Whether its function returns an int, which is 1 if some leaf had no inverse.
  bool returnsFlag() const { return contains(RingExpr::Inverse); }
};

/// The element that a kernel returns, such as "a * b". Changes of basis do not show.
std::string describeFunction(const Kernel &kernel, unsigned result = 0);

struct Program {
  /// The prefix of every symbol.
  std::string name = "ring";
  WordType word;
  Ring ring;
  /// What it calls the ring's variable.
  std::string variable = "x";
  std::vector<Routine> routines;
  std::vector<Butterfly> butterflies;
  std::vector<std::shared_ptr<const Transform>> transforms;
  std::vector<Kernel> kernels;
  /// Whether it says `use`, and so has chosen its own methods.
  bool choosesMethods = false;
  /// The parameters that the command line has replaced, with their values.
  std::vector<std::pair<std::string, Integer>> definitions;
};

/// Whether it has only the prelude's butterflies, and leaves every reduction to the compiler.
bool hasStandardLevels(const Transform &transform, const Program &program);

void print(llvm::raw_ostream &os, const Program &program);

} // namespace bfly
