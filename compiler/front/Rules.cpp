// The checks on q, n, levels, roots and ranges, each with a fix that would work.

#include "front/Rules.h"

#include "ir/Modular.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr unsigned maxLength = 16384;

constexpr llvm::StringLiteral reservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int int16_t int32_t long mutable namespace new "
    "noexcept "
    "not not_eq nullptr operator or or_eq private protected public register reinterpret_cast "
    "requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof uint16_t uint32_t "
    "union "
    "unsigned using virtual void volatile wchar_t while xor xor_eq _Bool _Complex _Imaginary";

/// `option` is for a q from the command line, which has no place in a file.
std::string askForWords(unsigned bits, bool option) {
  return formatv(option ? "it needs {0}-bit words: give --word {0}"
                        : "it needs {0}-bit words: write 'word {0};' above the ring, in place of "
                          "any other width",
                 bits);
}

Error checkModulus(Given q, WordType word) {
  const std::string name = "q = " + toString(q.value);
  if (q.value < 2 || q.value >= modulusLimit({32}))
    return errorAt(q.loc, name + " is outside its limits: it must be a prime below 2^30, or a "
                                 "power of two from 2 to 2^15");
  const auto value = static_cast<int64_t>(q.value);
  const int64_t factor = leastFactor(value);
  const bool fitsDefault = value < modulusLimit({16});
  if (factor == value && value >= modulusLimit(word))
    return errorAt(q.loc,
                   formatv("{0} is outside its limits: it must be a prime from 2 to below 2^{1}",
                           name, llvm::Log2_64(modulusLimit(word))),
                   askForWords(fitsDefault ? 16 : 32, !q.loc.isValid()));
  if (factor == value)
    return Error::success();
  if (!llvm::isPowerOf2_64(value))
    return errorAt(q.loc,
                   formatv("{0} is not prime: it is {1} * {2}", name, factor, value / factor));
  if (!fitsDefault)
    return errorAt(q.loc, name + " is outside its limits: a power of two must be at most 2^15");
  if (word.bits != 16)
    return errorAt(
        q.loc,
        formatv("{0} is a power of two, and in {1}-bit words q must be prime", name, word.bits),
        askForWords(16, !q.loc.isValid()));
  return Error::success();
}

/// A root of the wrong order is mostly the right one in another convention: a generator of the
/// field, or the n-th root where the 2n-th is wanted. The related root keeps the transform that was
/// meant, and the least root may not.
std::string suggestRoot(int64_t root, int64_t order, int64_t q) {
  const int64_t actual = orderMod(root, q), least = leastRoot(order, q);
  if (actual > 1 && actual % order == 0)
    return formatv("{0}its power of the order needed is {1}, which is {2}^{3}",
                   actual == q - 1 ? std::to_string(root) + " is a generator, and " : "",
                   powMod(root, actual / order, q), root, actual / order);
  if (actual <= 1 || order % actual != 0)
    return formatv("the least root of order {0} is {1}", order, least);

  const int64_t degree = order / actual;
  int64_t found = q;
  for (int64_t exponent = 1, power = least; exponent < order; ++exponent, power = power * least % q)
    if (std::gcd(exponent, order) == 1 && powMod(power, degree, q) == root)
      found = std::min(found, power);
  if (degree <= 3)
    return formatv("this ring needs a {0} root of it, {1}", degree == 2 ? "square" : "cube", found);
  return formatv("this ring needs a root of it, {0}: {0}^{1} is {2}", found, degree, root);
}

Error checkLevels(const Ring &ring, Given levels) {
  const unsigned most = ring.maxLevels();
  if (levels.value >= 0 && levels.value <= most)
    return Error::success();
  std::string asked = toString(levels.value);
  std::string fix = formatv("ask for 0 to {0} levels", most);
  if (levels.value < 0)
    return errorAt(levels.loc, "the number of levels, " + asked + ", is negative", fix);
  if (ring.kind == RingKind::Prime || !ring.hasPrimeModulus())
    return errorAt(levels.loc, toString(ring) + " does not split",
                   "ask for no levels: the compiler finds its own way to multiply");
  const unsigned blocks = ring.blocks(most), degree = ring.n / blocks;
  if (degree % 2 != 0 && degree % 3 != 0)
    return errorAt(levels.loc,
                   formatv("n = {0} allows at most {1} levels, not {2}", ring.n, most, asked), fix);
  return errorAt(levels.loc,
                 formatv("q = {0} allows at most {1} levels in a {2} ring, not {3}: it has no root "
                         "of unity of order {4}",
                         ring.q, most, toString(ring.kind), asked,
                         ring.rootOrderForBlocks(blocks * (degree % 2 == 0 ? 2 : 3))),
                 fix);
}

} // namespace

Expected<Ring> makeRing(RingKind kind, Given q, Given n, WordType word) {
  BFLY_CHECK(checkModulus(q, word));
  if (n.value < 2 || n.value > maxLength)
    return errorAt(n.loc, formatv("n = {0} is outside its limits: it must be from 2 to {1}",
                                  toString(n.value), maxLength));
  if (kind == RingKind::Trinomial && n.value % 2 != 0)
    return errorAt(n.loc, formatv("a trinomial ring needs an even n, not {0}", toString(n.value)));
  return Ring{kind, static_cast<int64_t>(q.value), static_cast<unsigned>(n.value)};
}

Expected<Basis> makeBasis(const Ring &ring, std::optional<Given> levels,
                          std::optional<Given> root) {
  Basis basis{ring.maxLevels(), 1};
  if (levels) {
    BFLY_CHECK(checkLevels(ring, *levels));
    basis.levels = static_cast<unsigned>(levels->value);
  }
  if (!ring.hasPrimeModulus() || (basis.levels == 0 && !ring.isBinomial())) {
    if (root)
      return errorAt(root->loc, toString(ring) + " is not split here, so it takes no root");
    return basis;
  }
  // Modulo 2, the root -1 of an unsplit negacyclic ring has order 1.
  int64_t order = std::min(ring.rootOrder(basis.levels), ring.q - 1);
  basis.root =
      root ? modulo(static_cast<int64_t>(root->value % ring.q), ring.q) : leastRoot(order, ring.q);
  if (int64_t actual = orderMod(basis.root, ring.q); actual != order)
    return errorAt(root->loc,
                   formatv("the root {0} has {1} modulo {2}, but {3} levels of a {4} ring need "
                           "order {5}",
                           toString(root->value),
                           actual ? "order " + std::to_string(actual) : "no order", ring.q,
                           basis.levels, toString(ring.kind), order),
                   suggestRoot(basis.root, order, ring.q));
  return basis.levels == 0 ? Basis{} : basis;
}

Expected<Interval> makeRange(Integer lo, Integer hi, WordType word, llvm::SMLoc loc) {
  std::string text = "the range " + toString(lo) + ".." + toString(hi);
  if (lo > hi)
    return errorAt(loc, text + " is empty", "write the smaller end first");
  Interval range{static_cast<int64_t>(lo), static_cast<int64_t>(hi)};
  if (range.lo != lo || range.hi != hi || !word.holds(range))
    return errorAt(loc,
                   formatv("{0} is too wide for a word: it must lie within {1} or within {2}", text,
                           toString(word.signedRange()), toString(word.unsignedRange())));
  return range;
}

Error checkOutputRange(Interval range, const Ring &ring, llvm::SMLoc loc) {
  if (range.size() >= ring.q)
    return Error::success();
  return errorAt(loc,
                 formatv("the output range {0} holds {1} values, fewer than q = {2}",
                         toString(range), range.size(), ring.q),
                 formatv("widen it to hold every residue, as 0..{0} does", ring.q - 1));
}

Error checkIdentifier(llvm::StringRef name, llvm::SMLoc loc) {
  if (name.empty() || llvm::isDigit(name[0]) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return errorAt(loc, "the name '" + name + "' is not a C identifier",
                   "use letters, digits and '_', and do not start with a digit");
  if (llvm::is_contained(llvm::split(reservedWords, ' '), name))
    return errorAt(loc, "the name '" + name + "' is not a C identifier: C or C++ reserves it");
  return Error::success();
}

} // namespace bfly
