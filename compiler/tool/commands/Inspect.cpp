// `bfly inspect`: has a function's contract found, writes it as a program, and proves that program.

#include "verify/explore/Inspect.h"

#include "tool/Files.h"
#include "tool/OtherCode.h"
#include "tool/Parameters.h"
#include "tool/Progress.h"
#include "tool/commands/Commands.h"
#include "verify/explore/Recognise.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

std::string spell(verify::Range range, WordType word) {
  const Interval interval{range.lo, range.hi};
  return interval == word.signedRange() ? "any" : toString(interval);
}

std::string spellFormula(llvm::ArrayRef<unsigned> order, llvm::ArrayRef<verify::Digit> digits) {
  std::string text = order[0] == 0 ? "" : std::to_string(order[0]);
  size_t lineStart = 0;
  for (const auto [stride, radix, weight] : llvm::reverse(digits)) {
    std::string term = stride == 1 ? "p" : formatv("floor(p / {0})", stride).str();
    const bool wraps = stride * radix < order.size();
    if (wraps)
      term += formatv(" % {0}", radix);
    if (std::abs(weight) != 1)
      term = formatv(wraps ? "{0} * ({1})" : "{0} * {1}", std::abs(weight), term);
    if (constexpr size_t room = 76; text.size() - lineStart + term.size() > room) {
      lineStart = text.size();
      text += "\n ";
    }
    text += (text.empty() ? "" : weight < 0 ? " - " : " + ") + term;
  }
  return text;
}

/// Declares the order unless it is standard, and gives what a type says of it.
std::string declareOrder(llvm::raw_ostream &os, llvm::StringRef name,
                         llvm::ArrayRef<unsigned> order) {
  if (llvm::is_sorted(order))
    return "";
  if (const auto digits = verify::digitsOf(order)) {
    os << formatv("order {0}(p) = {1};\n\n", name, spellFormula(order, *digits));
  } else {
    os << "order " << name << " = [";
    for (const auto &[position, index] : llvm::enumerate(order))
      os << (position % 16 == 0 ? "\n  " : " ") << index << ",";
    os << "\n];\n\n";
  }
  return " order " + name.str();
}

/// The usual factors are Montgomery's, and n for an inverse that does not divide.
std::string spellScale(const verify::Contract &contract) {
  const verify::Field field = contract.field;
  const verify::Residue scale = contract.outputs[0].scale;
  const unsigned bits = contract.outputs[0].width.bits, blocks = contract.inputs[0].basis.blocks();
  const verify::Residue montgomery = field.power(2, bits);
  return scale == 1                               ? ""
         : scale == montgomery                    ? formatv(" scale 2^{0}", bits).str()
         : field.multiply(scale, montgomery) == 1 ? formatv(" scale inverse(2^{0}, q)", bits).str()
         : scale == field.multiply(montgomery, field.reduce(blocks))
             ? formatv(" scale {0} * 2^{1}", blocks, bits).str()
             : formatv(" scale {0}", scale).str();
}

std::string writeFinding(const verify::Inspection &found, const std::string &symbol,
                         const Ring &ring, WordType word) {
  const verify::Argument &input = found.contract.inputs[0], &output = found.contract.outputs[0];
  const bool isForward = !output.basis.radices.empty(), isBackward = !input.basis.radices.empty();
  std::string text;
  llvm::raw_string_ostream os(text);
  os << formatv("// {0} is {1} in {2}.\nversion {3};\n\n", symbol,
                isForward    ? "a forward transform"
                : isBackward ? "an inverse transform"
                             : "a function of single words",
                toString(ring), languageVersion);
  writeRing(os, ring, word);
  if (const verify::Basis &basis = isForward ? output.basis : input.basis; isForward || isBackward)
    writeTransforms(os, ring, {unsigned(basis.radices.size()), basis.root});
  const std::string inputOrder = declareOrder(os, "InOrder", input.order);
  const std::string outputOrder = declareOrder(os, "OutOrder", output.order);

  if (found.reached)
    os << formatv("// Inputs were found whose outputs reach {0} and {1}.\n// The widest input that "
                  "is proved safe is {2}.\n",
                  found.reached->lo, found.reached->hi, spell(*found.widestInput, word));
  // An output's range must hold every residue.
  const int64_t least =
      std::min(output.range.lo, std::max(output.range.hi, ring.q - 1) - (ring.q - 1));
  const verify::Range range{least, std::max(output.range.hi, least + ring.q - 1)};
  os << formatv(
      "kernel {0}({1}: {2} in {3}{4})\n  -> {5} in {6}{7}{8} = {9}\n  symbol {10}\n  call {11};\n",
      isForward    ? "ntt"
      : isBackward ? "intt"
                   : "each",
      input.name, isBackward ? "Hat" : "Rq", spell(input.range, word), inputOrder,
      isForward ? "Hat" : "Rq",
      spell(output.range.span() < ring.q - 1 ? range : output.range, word),
      spellScale(found.contract), outputOrder,
      isForward    ? "forward(" + input.name + ")"
      : isBackward ? "backward(" + input.name + ")"
                   : input.name,
      symbol, describe(found.signature, found.contract));
  return text;
}

verify::Ring::Kind toVerifiers(RingKind kind) {
  return kind == RingKind::Negacyclic  ? verify::Ring::Negacyclic
         : kind == RingKind::Cyclic    ? verify::Ring::Cyclic
         : kind == RingKind::Trinomial ? verify::Ring::Trinomial
                                       : verify::Ring::Prime;
}

/// ARGS may come with the brackets that a program has around it.
std::vector<std::string> splitCall(llvm::StringRef call) {
  call = call.trim();
  if (call.starts_with("(") && call.ends_with(")"))
    call = call.drop_front().drop_back();
  std::vector<std::string> items;
  for (const llvm::StringRef item : llvm::split(call, ','))
    items.push_back(item.trim().str());
  return items;
}

} // namespace

llvm::Error inspectCommand(Session &session, const InspectOptions &options) {
  BFLY_TRY(const RingKind kind, findRing(options.ring));
  BFLY_TRY(const std::optional<Given> q, readNumber("--q", options.q));
  BFLY_TRY(const std::optional<Given> n, readNumber("--n", options.n));
  const WordType word{options.word.value_or(q->value > WordType().modulus() ? 32 : 16)};
  BFLY_TRY(const auto ends, readRange("--input", options.input, word));
  BFLY_TRY(const Ring ring, makeRing(kind, *q, *n, word));
  BFLY_TRY(const Interval input, makeRange(ends->first, ends->second, word, {}));
  BFLY_CHECK(checkIdentifier(options.symbol, {}));
  const verify::Question question{
      options.symbol,       {toVerifiers(kind), unsigned(ring.n)},
      {uint32_t(ring.q)},   {word.bits},
      {input.lo, input.hi}, options.call ? splitCall(*options.call) : std::vector<std::string>()};
  if (llvm::Error error = verify::pose(question).takeError())
    return usageError(llvm::toString(std::move(error)), "see 'bfly inspect --help'");

  BFLY_TRY(const auto files, readCodeFiles(session, options.code));
  BFLY_TRY(const verify::Inspection found, [&] {
    const Progress progress("finding the contract");
    return verify::inspect(files, question);
  }());
  const std::string program = writeFinding(found, options.symbol, ring, word);
  BFLY_TRY(Settings settings, Settings::choose({}));
  BFLY_TRY(const llvm::StringRef text, session.sources.add("<found>", program));
  BFLY_TRY(auto pipeline, Pipeline::open(session, std::move(settings), text));
  BFLY_TRY(const std::string claims, claimsOf(*pipeline, false));
  BFLY_CHECK(requireProofs(files, {claims, "<found>"}).takeError());
  return writeFiles({{"-", program}}, {});
}

} // namespace bfly
