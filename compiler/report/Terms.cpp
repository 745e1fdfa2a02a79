// One table of terms, in the order that a reader meets them. The operations of routines come last.

#include "report/Terms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bfly {
namespace {

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> glossary[] = {
    {"kernel", "One function of the program. Its contract is what it may assume of its inputs, and "
               "what it must give"},
    {"transform", "The number theoretic transform: a polynomial's remainders modulo the factors of "
                  "the ring's polynomial"},
    {"level",
     "One layer of butterflies, which splits every factor further. Level 0 is the first split"},
    {"step", "A value that is made of two others is one step deeper than they are"},
    {"leaf", "One of the factors that the last level leaves"},
    {"root", "The root of unity whose powers are the constants of the factors"},
    {"scale", "Each word is congruent mod q to the scale times the value that it stands for"},
    {"standard order", "Coefficients by rising degree, and leaves as FIPS 203 lists them"},
    {"private order", "An order that the compiler chose. The generated header has it as a table"},
    {"companion", "A word times 1/q, mod the size of a word, which saves a multiply"},
    {"cache", "Each coefficient of a leaf but the first, times that leaf's constant"},
    {"compressed", "Rounded to so many bits, as by FIPS 203's Compress"},
    {"packed", "So many bits to a word, in bytes, as by FIPS 203's ByteEncode"},
    {"random point", "Random values mod q for all inputs, at which the code and the claim are "
                     "compared as polynomials. The error is the chance that wrong code passes"},
    {"excess", "The greatest magnitude that a value can have before it is reduced, over q"},
    {"headroom", "How much further the values could grow and still fit a word, over q"},
    {"reduction", "Code that makes a word smaller, and keeps it congruent mod q. In vector code "
                  "one reduces a whole vector. The brackets list the indices of its values"},
    {"instruction", "Vector arithmetic, or a load or a store of data. Spills, loads of constants "
                    "and loop control are not counted"},
    {"needed by the bound",
     "Without it the ranges allow a fault, but no input was found that gets there. "
     "Of like reductions, only --witness looks at each"},
    {"needless", "The contract is proved without it, and without all the other needless ones"},
    {"reached", "The range of the outputs of real inputs that a search found"},
    {"cost", "The price of the reductions of one call, where a sum of two vectors costs about 8. "
             "With --per-coefficient it is their number"},
    {"lower bound", "No reductions that keep the ranges within a word cost less, for this layout "
                    "of the values and these routines"},
    {"optimal", "The cost equals the lower bound. Within 4% of optimal, it is at most 4% above"},
    {"irredundant", "No reduction can be left out, though a much cheaper set may exist"},
    {"by hand", "The program writes reductions itself, and no claim is made about their number"},
    {"plain", "Every value is reduced, needed or not"},
    {"phase", "A part of a product that is computed modulo other primes and then recombined"},
    {"double word",
     "A sum of exact products, in twice the bits. Its range is that of its high word"},
    {"strategy", "How the kernel is laid out in loops and vectors, as --strategy spells it"},
    {"bits", "The number of bits in a word"},
    {"mullo", "The low half of a product"},
    {"mulhi", "The high half of a signed product"},
    {"mulhu", "The high half of an unsigned product"},
    {"mulhrs", "A signed product over 2^(bits - 1), rounded to nearest"},
    {"sqrdmulh", "A signed product over 2^(bits - 1), rounded to nearest"},
    {"sqdmulh", "A signed product over 2^(bits - 1), rounded down"},
    {"mla", "mla(c, a, b) is c + a b, in one word"},
    {"mls", "mls(c, a, b) is c - a b, in one word"},
    {"minu", "The lesser of two words, read as unsigned"},
    {"maxu", "The greater of two words, read as unsigned"},
    {"addus", "An unsigned sum that stops at the greatest word"},
    {"subus", "An unsigned difference that stops at 0"},
    {"cmpgt", "All ones if the first signed word is the greater, and otherwise 0"},
    {"cmpeq", "All ones if the words are equal, and otherwise 0"},
    {"shl", "A shift left"},
    {"shr", "A shift right, of an unsigned word"},
    {"sar", "A shift right, of a signed word"},
    {"srshr", "A shift right, of a signed word, rounded to nearest"},
    {"centre", "centre(a, m) is a mod m, nearest to 0"},
};

} // namespace

bool mentions(llvm::StringRef text, llvm::StringRef term) {
  auto isInWord = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (size_t at = text.find_insensitive(term); at != llvm::StringRef::npos;
       at = text.find_insensitive(term, at + 1)) {
    llvm::StringRef rest = text.drop_front(at + term.size());
    rest.consume_front("s");
    if ((at == 0 || !isInWord(text[at - 1])) && (rest.empty() || !isInWord(rest.front())))
      return true;
  }
  return false;
}

Entries termsIn(llvm::StringRef text) {
  std::vector<bool> isUsed(std::size(glossary));
  std::vector<llvm::StringRef> unread{text};
  while (!unread.empty()) {
    const llvm::StringRef next = unread.back();
    unread.pop_back();
    for (auto [index, entry] : llvm::enumerate(glossary))
      if (!isUsed[index] && mentions(next, entry.first)) {
        isUsed[index] = true;
        unread.push_back(entry.second);
      }
  }
  Entries terms;
  for (auto [index, entry] : llvm::enumerate(glossary))
    if (isUsed[index])
      terms.emplace_back(entry.first, entry.second);
  return terms;
}

} // namespace bfly
