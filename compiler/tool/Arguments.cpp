// Checks each word against its range, and derives or checks companions and caches.

#include "tool/Arguments.h"

#include "ir/Caches.h"
#include "ir/Companions.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

using Words = std::vector<int64_t>;

/// "a[5]", or "a[1][2][5]" in a matrix of polynomials that are `stride` words each.
std::string nameOfWord(const Argument &argument, size_t position, size_t stride) {
  std::string subscripts = formatv("[{0}]", position % stride);
  position /= stride;
  for (unsigned extent : llvm::reverse(argument.type.shape)) {
    subscripts.insert(0, formatv("[{0}]", position % extent).str());
    position /= extent;
  }
  return argument.name + subscripts;
}

Words valuesOf(llvm::ArrayRef<Number> numbers) {
  Words words;
  for (const Number &number : numbers)
    words.push_back(static_cast<int64_t>(number.value));
  return words;
}

Expected<Words> withCompanions(const Program &program, const Argument &argument,
                               llvm::ArrayRef<Number> given) {
  const size_t n = program.ring.n;
  const size_t stride = given.size() / argument.type.polynomials();
  Words words(argument.type.words(program.ring));
  for (auto [p, number] : llvm::enumerate(given))
    words[p / stride * 2 * n + p % stride] = static_cast<int64_t>(number.value);
  fillCompanions(program, argument.type, words);
  for (size_t p = n; stride > n && p < words.size(); ++p)
    if ((given[p].value - words[p]) % argument.type.word.modulus() != 0)
      return errorAt(given[p].loc(),
                     formatv("{0} = {1} is not the companion of {2} = {3}",
                             nameOfWord(argument, p, stride), given[p].text,
                             nameOfWord(argument, p - n, stride), given[p - n].text),
                     formatv("write {0}, or leave out every companion", words[p]));
  return words;
}

Expected<Words> completeCache(const Program &program, const Kernel &kernel, size_t index,
                              Words residues, llvm::ArrayRef<Number> given) {
  const Argument &argument = kernel.arguments[index];
  const Interval range = argument.type.range;
  const int64_t q = program.ring.q;
  for (auto [p, word] : llvm::enumerate(residues)) {
    auto name = [&, position = p] {
      return nameOfWord(argument, position, argument.type.wordsPerPolynomial(program.ring));
    };
    const std::string &source = kernel.arguments[argument.type.cacheOf].name;
    if (!given.empty() && (given[p].value - word) % q != 0)
      return errorAt(given[p].loc(),
                     formatv("{0} = {1}, but in the cache of '{2}' it is {3} mod q", name(),
                             given[p].text, source, word),
                     "leave out this file, and the cache is derived");
    if (given.empty() && !range.contains(word))
      word = range.lo + modulo(word - range.lo, q);
    if (given.empty() && !range.contains(word))
      return errorAt(kernel.loc, formatv("for this '{0}', {1} is {2} mod q, which is outside its "
                                         "range {3}",
                                         source, name(), modulo(word, q), toString(range)));
  }
  return given.empty() ? residues : valuesOf(given);
}

Expected<std::vector<Number>> readBytes(llvm::StringRef text, const Ring &ring,
                                        const Argument &argument) {
  const Type &type = argument.type;
  const size_t bytes = type.bytes(ring);
  BFLY_TRY(NumberList list, parseList(text, bytes + 1));
  if (list.count != bytes)
    return errorAt(
        list.count > bytes ? list.numbers.back().loc() : list.end,
        formatv("'{0}' is packed, and takes {1} integers, one for each byte, but there {2} {3}",
                argument.name, bytes, list.count == 1 ? "is" : "are", list.count));
  for (const Number &number : list.numbers)
    if (number.value < 0 || number.value > UINT8_MAX)
      return errorAt(number.loc(), formatv("'{0}' is packed, and {1} is not a byte in 0..255",
                                           argument.name, number.text));
  const Packing packing{type.packed, ring.n};
  for (auto [p, word] : llvm::enumerate(packing.unpack(valuesOf(list.numbers))))
    if (!type.range.contains(word))
      return errorAt(
          list.numbers[packing.bitOf(p) / 8].loc(),
          formatv("the bits from this byte on give {0} = {1}, which is outside its range {2}",
                  nameOfWord(argument, p, ring.n), word, toString(type.range)));
  return list.numbers;
}

} // namespace

Expected<std::vector<Number>> readArgument(llvm::StringRef text, const Program &program,
                                           const Argument &argument) {
  const Type &type = argument.type;
  if (type.packed)
    return readBytes(text, program.ring, argument);
  const size_t words = type.words(program.ring);
  const size_t fewest = type.form == Type::WithCompanions ? words / 2 : words;
  BFLY_TRY(NumberList list, parseList(text, words + 1));
  if (list.count != words && list.count != fewest)
    return errorAt(list.count > words ? list.numbers.back().loc() : list.end,
                   formatv("'{0}' takes {1} integers{2}, but there {3} {4}", argument.name, fewest,
                           fewest == words ? "" : formatv(", or {0} with companions", words).str(),
                           list.count == 1 ? "is" : "are", list.count));

  const size_t stride = list.count / type.polynomials();
  const Interval anyWord = hull(program.word.signedRange(), program.word.unsignedRange());
  for (auto [p, number] : llvm::enumerate(list.numbers)) {
    const Interval range = p % stride < program.ring.n ? type.range : anyWord;
    if (range.lo <= number.value && number.value <= range.hi)
      continue;
    // A dump in hexadecimal shows a negative word as a large one.
    const Integer negative = number.value - program.word.modulus();
    const bool wraps = negative < 0 && range.lo <= negative && negative <= range.hi;
    return errorAt(number.loc(),
                   formatv("{0} = {1} is outside its range {2}", nameOfWord(argument, p, stride),
                           number.text, toString(range)),
                   wraps ? "if it is a signed word, write " + toString(negative) : "");
  }
  return list.numbers;
}

Expected<Inputs> completeArguments(const Program &program, const Plan &plan,
                                   llvm::ArrayRef<std::vector<Number>> given) {
  const Kernel &kernel = *plan.kernel;
  Inputs inputs;
  for (auto [argument, numbers] : llvm::zip(kernel.arguments, given)) {
    inputs.push_back(valuesOf(numbers));
    if (argument.type.form == Type::WithCompanions) {
      BFLY_TRY(inputs.back(), withCompanions(program, argument, numbers));
    }
  }
  for (auto [index, argument] : llvm::enumerate(kernel.arguments))
    if (argument.type.form == Type::Cache) {
      Words residues = cacheResidues(program.ring, plan, index, inputs[argument.type.cacheOf]);
      BFLY_TRY(inputs[index],
               completeCache(program, kernel, index, std::move(residues), given[index]));
    }
  return inputs;
}

} // namespace bfly
