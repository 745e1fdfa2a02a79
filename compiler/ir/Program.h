// A program at the level of the ring: what the front end makes, with every name resolved.

#pragma once

#include "ir/Butterfly.h"
#include "ir/Routine.h"

#include "llvm/Support/MathExtras.h"

namespace bfly {

/// The version of the language that this compiler reads and `bfly new` writes.
constexpr unsigned languageVersion = 1;

/// x^n + 1, x^n - 1, x^n - x^(n/2) + 1 and x^n - x - 1.
enum class RingKind { Negacyclic, Cyclic, Trinomial, Prime };

llvm::StringRef toString(RingKind kind);

struct Ring {
  RingKind kind = RingKind::Negacyclic;
  int64_t q = 0;
  unsigned n = 0;

  unsigned indexBits() const { return llvm::Log2_32(n); }
  /// The order of the root that a split into `levels` levels needs.
  int64_t rootOrder(unsigned levels) const;
  /// How many levels q has the roots for, however large n is.
  unsigned levelsOfModulus() const;
  unsigned maxLevels() const { return std::min(levelsOfModulus(), indexBits()); }
};

/// "Z_3329[x]/(x^256 + 1)"
std::string toString(const Ring &ring);

/// A way to write ring elements: as residues modulo 2^levels factors of the ring's polynomial.
/// With no levels these are the coefficients, and the root is 1.
struct Basis {
  unsigned levels = 0;
  int64_t root = 1;

  friend auto operator<=>(Basis, Basis) = default;
};

/// For each block after `levels` levels, the c in its modulus x^d - c.
std::vector<int64_t> blockConstants(const Ring &ring, Basis basis, unsigned levels);

/// For each leaf, the e in its modulus x^d - root^e. Empty for the coefficients.
std::vector<int64_t> leafExponents(const Ring &ring, Basis basis);
unsigned leafDegree(const Ring &ring, Basis basis);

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

  unsigned polynomials() const;
  unsigned wordsPerPolynomial(const Ring &ring) const;
  unsigned words(const Ring &ring) const { return polynomials() * wordsPerPolynomial(ring); }
};

struct TransformStep {
  enum Kind { Level, Reduce };
  Kind kind = Level;
  llvm::SMLoc loc;

  unsigned level = 0;
  /// An index into Program::butterflies.
  unsigned butterfly = 0;
  /// For each block, the factors of the butterfly's nodes.
  std::vector<std::vector<int64_t>> factors;
  /// The factor that the butterfly leaves on both results.
  int64_t gain = 1;

  RoutineId reducer = 0;
  /// Which indices the reducer applies to.
  std::vector<bool> selected;
};

struct Transform {
  std::string name;
  Basis from;
  Basis to;
  std::vector<TransformStep> steps;
};

/// An expression whose value is a ring element.
struct RingExpr {
  enum Kind { Argument, Apply, Reduce, Add, Sub, Mul, Times, Inverse };
  Kind kind = Argument;
  llvm::SMLoc loc;
  Basis basis;
  /// The argument, transform or reducer, by index, or the factor of Times.
  int64_t value = 0;
  std::vector<RingExpr> operands;
  /// Which polynomial of an argument.
  unsigned element = 0;

  bool contains(Kind wanted) const;
};

struct Argument {
  std::string name;
  Type type;
};

struct Kernel {
  std::string name;
  std::string symbol;
  llvm::SMLoc loc;
  std::vector<Argument> arguments;
  Type result;
  /// One for each polynomial of the result.
  std::vector<RingExpr> body;
  /// Whether the program places every reduction itself.
  bool byHand = false;

  bool contains(RingExpr::Kind kind) const;
  /// Whether its function returns an int, which is 1 if some leaf had no inverse.
  bool returnsFlag() const { return contains(RingExpr::Inverse); }
};

/// The element that a kernel returns, such as "a * b". Changes of basis do not show.
std::string describeFunction(const Kernel &kernel);

struct Program {
  /// The prefix of every symbol.
  std::string name = "ring";
  WordType word;
  Ring ring;
  std::vector<Routine> routines;
  std::vector<Butterfly> butterflies;
  std::vector<Transform> transforms;
  std::vector<Kernel> kernels;
};

/// 1/q modulo the size of a word.
int64_t companionFactor(const Program &program);

void print(llvm::raw_ostream &os, const Program &program);

} // namespace bfly
