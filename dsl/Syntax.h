// The syntax tree. Its strings point into the source text.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SMLoc.h"

#include <optional>
#include <variant>
#include <vector>

namespace bfly::syntax {

/// A piece of the source, which is its own location.
struct Token {
  llvm::StringRef text;

  llvm::SMLoc loc() const { return llvm::SMLoc::getFromPointer(text.begin()); }
};

struct Expr {
  enum Kind { Integer, Name, Call, Negate, Binary, Tuple, Index };
  Kind kind = Integer;
  /// The digits, the name, the callee, the operator or the opening bracket.
  Token token;
  /// Where the whole expression begins.
  llvm::SMLoc start;
  std::vector<Expr> operands;
  /// The longest path to a leaf. The parser bounds it, so that later stages may recurse.
  unsigned height = 0;
};

struct Range {
  llvm::SMLoc start;
  /// The two ends, or nothing for `any`.
  std::vector<Expr> ends;
};

struct Type {
  Token base;
  std::optional<Range> range;
  std::optional<Expr> scale;
  std::optional<Token> order;
  /// The extents of a vector or a matrix.
  std::vector<Expr> shape;
  /// `with` for companions, or `cache`.
  std::optional<Token> form;
  std::optional<Token> cacheOf;
  std::optional<Token> paired;
  /// The numbers of bits.
  std::optional<Expr> compressed;
  std::optional<Expr> packed;
};

struct Version {
  Token number;
};

/// Whoever reads files puts that file's declarations in its place.
struct Import {
  /// With its quotes.
  Token path;
};

struct Module {
  Token name;
};

struct Word {
  Token bits;
};

struct Param {
  Token name;
  Expr value;
  /// Whether the value is from the command line.
  bool isReplaced = false;
};

struct Use {
  std::vector<Token> names;
};

struct Parameter {
  Token name;
  bool isConstant = false;
  bool isDouble = false;
  std::optional<Range> domain;
};

struct Binding {
  Token name;
  bool isConstant = false;
  Expr value;
};

/// A definition from word operations, or a butterfly.
struct Routine {
  Token kind;
  Token name;
  std::vector<Parameter> parameters;
  std::optional<Expr> scale;
  std::optional<Range> claim;
  std::optional<Expr> condition;
  std::vector<Binding> bindings;
  Expr result;
  /// The whole declaration, as it is written.
  llvm::StringRef text;
};

struct Ring {
  Token name;
  Expr modulus;
  Token variable;
  Expr polynomial;
};

struct Basis {
  Token name;
  Token ring;
  std::vector<std::pair<Token, Expr>> options;
};

struct Order {
  Token name;
  /// With a position, `indices` is one formula in it. Without, it is the whole list.
  std::optional<Token> position;
  std::vector<Expr> indices;
};

struct LevelStep {
  Token butterfly;
  /// One level, or the first and the last.
  std::vector<Expr> levels;
};

struct ReduceStep {
  Token reducer;
  std::optional<Expr> condition;
};

struct RescaleStep {
  Token keyword;
};

using Step = std::variant<LevelStep, ReduceStep, RescaleStep>;

struct Transform {
  Token name;
  Token from;
  Token to;
  std::vector<Step> steps;
};

struct Alias {
  Token name;
  Type type;
};

/// One argument of a C function: `&table`, `out = a`, or else an expression.
struct Passed {
  std::optional<Token> table;
  std::vector<Token> inPlace;
  std::optional<Expr> value;
};

struct Kernel {
  Token name;
  std::vector<std::pair<Token, Type>> arguments;
  /// A lone type has an empty name.
  std::vector<std::pair<Token, Type>> results;
  std::vector<Binding> bindings;
  Expr body;
  bool byHand = false;
  std::optional<Token> symbol;
  std::vector<Passed> call;
  std::optional<Expr> alignment;
};

using Declaration = std::variant<Version, Import, Module, Word, Param, Use, Routine, Ring, Basis,
                                 Order, Transform, Alias, Kernel>;

struct File {
  llvm::SMLoc start;
  std::vector<Declaration> declarations;
};

} // namespace bfly::syntax
