// Traces the function once, recognises it, and asks the verifier's ranges again for wider inputs.

#include "verify/explore/Inspect.h"

#include "verify/explore/Bounds.h"
#include "verify/explore/Recognise.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace bfly::verify {
namespace {

/// Recognising takes time and memory as the square of n.
constexpr unsigned maxSize = 4096;
/// That of the widest vector.
constexpr uint64_t maxAlignment = 64;

/// The last name in the call other than out.
std::string nameOfInput(ArrayRef<std::string> call) {
  std::string name = "a";
  for (const StringRef item : call)
    if (const StringRef last = item.substr(item.find('=') + 1).trim();
        !last.empty() && last != "out" && (isAlpha(last[0]) || last[0] == '_'))
      name = last;
  return name;
}

/// The error is that with the greatest alignment.
Expected<Trace> traceAtLeastAlignment(Functions &functions, const Question &question,
                                      Inspection &found) {
  for (uint64_t &alignment = found.signature.alignment;; alignment *= 2) {
    Expected<Functions::Function *> function =
        functions.addStated(Claim{question.symbol, found.contract, nullptr, found.signature});
    if (!function)
      return function.takeError();
    Expected<Trace> trace = firstTrace(functions, **function);
    if (trace || alignment == maxAlignment ||
        (*function)->traced->obstacle->kind != Obstacle::Fault)
      return trace;
    consumeError(trace.takeError());
  }
}

/// It grows the range at both ends or, if that has no negative word, upwards.
Range findWidestInput(const Trace &trace, Contract contract, Summariser &summariser) {
  const Range given = contract.inputs[0].range;
  const Width width = contract.outputs[0].width;
  auto rangeFor = [&](int64_t bound) {
    return given.lo >= 0 ? Range{given.lo, bound}
                         : Range{std::min(given.lo, -bound),
                                 std::min(std::max(given.hi, bound), ~width.leastSigned())};
  };
  auto isSafe = [&](int64_t bound) {
    contract.inputs[0].range = rangeFor(bound);
    const std::optional<Range> output =
        provedRange(trace, examine(trace, contract, summariser).facts);
    contract.outputs[0].range = output.value_or(Range());
    return output && !findDoubt(trace, contract, summariser);
  };
  int64_t safe = given.lo >= 0 ? given.hi : std::min(-given.lo, given.hi);
  int64_t unsafe = given.lo >= 0 ? width.count() - 1 : -width.leastSigned();
  if (isSafe(unsafe))
    return rangeFor(unsafe);
  while (unsafe - safe > 1) {
    const int64_t middle = std::midpoint(safe, unsafe);
    (isSafe(middle) ? safe : unsafe) = middle;
  }
  return rangeFor(safe);
}

} // namespace

Expected<Inspection> pose(const Question &question) {
  if (question.ring.n > maxSize)
    return createStringError("inspect takes an n of at most " + Twine(maxSize));
  if (question.input.span() == 0)
    return createStringError("inspect needs an input range of two values or more");
  Argument array{nameOfInput(question.call),
                 question.width,
                 question.input,
                 1,
                 {},
                 std::vector<unsigned>(question.ring.n)};
  std::iota(array.order.begin(), array.order.end(), 0);
  Inspection posed{{question.ring, question.field, {array}, {array}, {Formula{}}, {0}}, {}, {}, {}};
  posed.contract.outputs[0].name = "out";
  posed.signature = plainSignature(posed.contract);
  if (!question.call.empty())
    if (Error error = readSignature(to_vector_of<StringRef>(question.call), 0, posed.contract)
                          .moveInto(posed.signature))
      return error;
  return posed;
}

Expected<Inspection> inspect(ArrayRef<MemoryBufferRef> files, const Question &question) {
  Expected<Inspection> found = pose(question);
  if (!found)
    return found;
  Expected<std::unique_ptr<Code>> code = loadCode(files);
  if (!code)
    return code.takeError();
  Functions functions(**code);
  Expected<Trace> trace = traceAtLeastAlignment(functions, question, *found);
  if (!trace)
    return trace.takeError();
  Contract &contract = found->contract;
  if (!recognise(*trace, contract))
    return createStringError(
        question.symbol + " is neither a transform of Z_" + Twine(question.field.q) + "[x] / (" +
        question.ring.text() +
        ") nor a multiple of its input, in any order and with one factor on all words");

  Summariser summariser(contract.field);
  const std::vector<Fact> facts = examine(*trace, contract, summariser).facts;
  const std::optional<Range> output = provedRange(*trace, facts);
  Contract tight = contract;
  tight.outputs[0].range = output.value_or(Range());
  if (!output || findDoubt(*trace, tight, summariser))
    return found;
  contract = std::move(tight);
  found->reached = reachedRange(*trace, contract, facts, *output);
  found->widestInput = findWidestInput(*trace, contract, summariser);
  return found;
}

} // namespace bfly::verify
