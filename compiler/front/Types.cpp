// Applies each part of a type in turn: shape, range, scale, order, form and packing.

#include "front/Types.h"

#include "front/Constants.h"
#include "front/Rules.h"
#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr unsigned maxPolynomials = 256;
constexpr unsigned maxValues = 1U << 18;
constexpr size_t maxExtents = 4;
/// As many as q can have.
constexpr unsigned maxCompressedBits = 30;

/// Extents that are written go outside any that the type has: Row[2] is two rows.
Error addShape(Type &type, llvm::ArrayRef<Expr> extents, const Scope &scope, const Ring &ring) {
  const unsigned most = std::min(maxPolynomials, maxValues / ring.n);
  for (const Expr &written : llvm::reverse(extents)) {
    BFLY_TRY(Integer extent, evaluateConstant(written, scope));
    if (extent < 1)
      return errorAt(written.start, "an extent is at least 1, not " + toString(extent));
    if (extent > most / type.polynomials() || type.shape.size() == maxExtents)
      return errorAt(written.start, formatv("this array is past the limit of {0} extents and {1} "
                                            "polynomials of this length",
                                            maxExtents, most));
    type.shape.insert(type.shape.begin(), static_cast<unsigned>(extent));
  }
  return Error::success();
}

Error setScale(Type &type, const Expr &written, const Scope &scope, int64_t q) {
  BFLY_TRY(Integer value, evaluateConstant(written, scope));
  type.scale = modulo(static_cast<int64_t>(value % q), q);
  if (std::gcd(type.scale, q) == 1)
    return Error::success();
  return errorAt(written.start,
                 formatv("the factor {0} {1} q = {2}, and would erase the value", toString(value),
                         type.scale == 0 ? "is a multiple of" : "shares a factor with", q));
}

/// The leaves by rising exponent of the root.
Order naturalOrder(const Ring &ring, Basis basis) {
  const std::vector<int64_t> exponents = leafExponents(ring, basis);
  const unsigned degree = leafDegree(ring, basis);
  Order order(ring.n);
  std::iota(order.begin(), order.end(), 0);
  if (!exponents.empty())
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(exponents[a / degree], a) < std::pair(exponents[b / degree], b);
    });
  return order;
}

/// An order of the program's own hides the natural one.
Error setOrder(Type &type, syntax::Token name, const Scope &scope, const Ring &ring) {
  type.anyOrder = name.text == "any";
  type.order.clear();
  if (type.anyOrder || name.text == "standard")
    return Error::success();
  if (const Symbol *own = scope.find(name.text);
      name.text == "natural" && (!own || own->kind != Symbol::Order)) {
    type.order = naturalOrder(ring, type.basis);
    return Error::success();
  }
  BFLY_TRY(Symbol order,
           scope.lookup(name, Symbol::Order, "an order", {"any", "natural", "standard"}));
  type.order = std::move(order.type.order);
  return Error::success();
}

Error setForm(Type &type, syntax::Token key, const Ring &ring) {
  type.form = key.text == "cache" ? Type::Cache : Type::WithCompanions;
  if (type.form == Type::WithCompanions && ring.q % 2 == 0)
    return errorAt(key.loc(), formatv("companions need an odd q, not {0}", ring.q));
  if (type.form == Type::Cache && (type.basis.levels == 0 || leafDegree(ring, type.basis) == 1))
    return errorAt(key.loc(), "a cache needs a basis whose leaves have degree 2 or more",
                   "for leaves of degree 1, write 'with companions'");
  return Error::success();
}

Expected<unsigned> bitsIn(const Expr &written, const Scope &scope, unsigned most,
                          llvm::StringRef what) {
  BFLY_TRY(const Integer bits, evaluateConstant(written, scope));
  if (bits < 1 || bits > most)
    return errorAt(written.start,
                   formatv("a {0} word has 1 to {1} bits, not {2}", what, most, toString(bits)));
  return static_cast<unsigned>(bits);
}

Error checkEncoding(const Type &type, llvm::SMLoc loc) {
  if ((type.compressed || type.packed) && type.form != Type::Plain)
    return errorAt(loc, "companions and caches can be neither compressed nor packed");
  const Interval held{0, (int64_t{1} << type.packed) - 1};
  if (!type.packed || type.range.empty() || held.contains(type.range))
    return Error::success();
  return errorAt(loc,
                 formatv("the range {0} does not fit {1} packed bits, which hold {2}",
                         toString(type.range), type.packed, toString(held)),
                 type.range.lo < 0
                     ? "pack a range that starts at 0, such as 0..q-1"
                     : formatv("write 'packed {0}'", llvm::Log2_64(type.range.hi) + 1).str());
}

} // namespace

Expected<Type> buildType(const syntax::Type &written, const Scope &scope, const Program &program) {
  BFLY_TRY(Symbol base,
           scope.lookup(written.base, {Symbol::Basis, Symbol::Type}, "a ring, a basis or a type"));
  Type type = std::move(base.type);
  type.word = program.word;
  BFLY_CHECK(addShape(type, written.shape, scope, program.ring));
  if (written.range && written.range->ends.empty()) {
    type.range = program.word.signedRange();
  } else if (written.range) {
    BFLY_TRY(Integer lo, evaluateConstant(written.range->ends[0], scope));
    BFLY_TRY(Integer hi, evaluateConstant(written.range->ends[1], scope));
    BFLY_TRY(type.range, makeRange(lo, hi, program.word, written.range->start));
  }
  if (written.range)
    type.compressed = 0;
  if (written.compressed) {
    BFLY_TRY(type.compressed, bitsIn(*written.compressed, scope,
                                     std::min(program.word.bits, maxCompressedBits), "compressed"));
    type.range = {0, (int64_t{1} << type.compressed) - 1};
  }
  if (written.scale)
    BFLY_CHECK(setScale(type, *written.scale, scope, program.ring.q));
  if (written.order)
    BFLY_CHECK(setOrder(type, *written.order, scope, program.ring));
  if (written.form)
    BFLY_CHECK(setForm(type, *written.form, program.ring));
  if (written.form)
    type.isPaired = written.paired.has_value();
  if (written.paired && program.ring.radices()[type.basis.levels - 1] != 2)
    return errorAt(written.paired->loc(), "these leaves come in threes, and not in pairs");
  if (written.packed) {
    BFLY_TRY(type.packed, bitsIn(*written.packed, scope, program.word.bits, "packed"));
  }
  BFLY_CHECK(checkEncoding(type, written.packed ? written.packed->start : written.base.loc()));
  return type;
}

Expected<Order> buildOrder(const syntax::Order &definition, const Scope &scope, const Ring &ring) {
  if (definition.name.text == "standard")
    return errorAt(definition.name.loc(), "'standard' already names an order");
  Formula formula;
  Formula::Id index = 0;
  if (definition.position) {
    Scope withPosition(&scope);
    BFLY_CHECK(withPosition.define(*definition.position, {Symbol::Formula, formula.unknown()}));
    BFLY_TRY(index, buildConstant(definition.indices[0], withPosition, formula));
  } else if (definition.indices.size() != ring.n) {
    return errorAt(definition.name.loc(), formatv("an order lists n = {0} indices, not {1}", ring.n,
                                                  definition.indices.size()));
  }

  Order order;
  std::vector<std::optional<unsigned>> holders(ring.n);
  for (unsigned word = 0; word < ring.n; ++word) {
    const Expr &written = definition.indices[definition.position ? 0 : word];
    Integer value = 0;
    if (definition.position) {
      BFLY_TRY(auto values, formula.evaluate(word));
      value = values[index];
    } else {
      BFLY_TRY(value, evaluateConstant(written, scope));
    }
    if (value < 0 || value >= ring.n)
      return errorAt(written.start, formatv("word {0} would hold index {1}, outside 0..{2}", word,
                                            toString(value), ring.n - 1));
    order.push_back(static_cast<unsigned>(value));
    if (std::optional<unsigned> other = std::exchange(holders[order.back()], word))
      return errorAt(written.start, formatv("words {0} and {1} would both hold index {2}", *other,
                                            word, order.back()));
  }
  return order;
}

std::string describeShape(llvm::ArrayRef<unsigned> shape) {
  if (shape.empty())
    return "a polynomial";
  return formatv("{0} of {1:$[ by ]}", shape.size() == 1 ? "a vector" : "an array",
                 llvm::make_range(shape.begin(), shape.end()));
}

} // namespace bfly
