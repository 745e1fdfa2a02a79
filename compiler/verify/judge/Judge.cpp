// Tries for a proof, looks for a counterexample if that fails, and remembers each verdict.

#include "verify/judge/Judge.h"

#include "verify/encoding/Decode.h"
#include "verify/judge/Overflow.h"
#include "verify/judge/Phases.h"
#include "verify/judge/Prove.h"
#include "verify/judge/Refute.h"
#include "verify/machine/Pack.h"
#include "verify/machine/Record.h"
#include "verify/machine/Regroup.h"
#include "verify/spec/Narrow.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

Verdict verdictFor(const Obstacle &obstacle) {
  return obstacle.kind == Obstacle::Fault      ? Verdict::Refuted
         : obstacle.kind == Obstacle::TooLarge ? Verdict::TooLarge
                                               : Verdict::NotProved;
}

std::string describe(const Obstacle &obstacle, const Program &program) {
  return obstacle.reason +
         (obstacle.step ? ", at " + program.quote(program.steps[*obstacle.step].source) : "");
}

std::string describe(Points points) {
  if (points.isExact)
    return "ranges, accesses, constant time and congruence for all inputs";
  return formatv(
      "ranges, accesses and constant time for all inputs; congruence at {0} random points",
      points.count);
}

std::string describe(const Inputs &inputs, const Contract &contract) {
  std::string text;
  for (const auto &[input, words] : zip(contract.inputs, inputs))
    text += formatv("  {0} = {1:$[ ]}\n", input.name, make_range(words.begin(), words.end()));
  return text;
}

/// On fewer than q values, a routine may also fit a polynomial that it was not meant to compute,
/// and lead the proof astray. Code that is right for more inputs is right for these.
std::optional<Contract> withFullRanges(Contract contract) {
  const int64_t span = contract.field.q - 1;
  bool widened = false;
  for (Argument &input : contract.inputs)
    if (input.range.span() < span) {
      const int64_t words = input.width.count();
      const int64_t hi =
          std::min(input.range.lo + span, (input.range.lo < 0 ? words / 2 : words) - 1);
      input.range = {hi - span, hi};
      widened = true;
    }
  return widened ? std::optional(std::move(contract)) : std::nullopt;
}

} // namespace

Summariser &Judge::summariserFor(Field field) {
  return summarisers.try_emplace(field.q, field).first->second;
}

Judge::Ruling Judge::ruleOnWords(Program &program, const Contract &contract, Points points,
                                 const Trace *trace) {
  if (const std::optional<Points> exact = exactPoints(contract);
      exact && admitsExactProof(program, *exact))
    points = *exact;
  Summariser &summariser = summariserFor(contract.field);
  Ruling proved{Verdict::Proved, describe(points), points.errorBits, false, points.isExact};
  const std::optional<Obstacle> obstacle = prove(program, contract, summariser, random, points);
  if (!obstacle)
    return proved;

  Ruling ruling{verdictFor(*obstacle), describe(*obstacle, program)};
  if (obstacle->kind != Obstacle::Doubt)
    return ruling;
  auto suspects = [&] {
    return trace ? suspectInputs(*trace, contract, summariser, random) : std::vector<Inputs>();
  };
  if (auto found = findCounterexample(program, contract, summariser, random, suspects))
    return {.verdict = Verdict::Refuted,
            .detail = ruling.detail + "; " + found->reason,
            .counterexample = trace ? std::move(found->inputs) : Inputs()};
  if (const std::optional<Contract> wider = withFullRanges(contract);
      wider && !prove(program, *wider, summariser, random, points))
    return proved;
  return flattenSums(program) && !prove(program, contract, summariser, random, points) ? proved
                                                                                       : ruling;
}

Judge::Ruling Judge::ruleOn(Program &program, const Contract &contract, Points points) {
  if (!contract.isEncoded())
    return ruleOnWords(program, contract, points, nullptr);
  const std::variant<Trace, Obstacle> recorded = record(program, contract);
  if (const auto *obstacle = std::get_if<Obstacle>(&recorded))
    return {verdictFor(*obstacle), describe(*obstacle, program)};
  return ruleOn(std::get<Trace>(recorded), contract, points);
}

Judge::Ruling Judge::ruleOn(const Trace &trace, const Contract &contract, Points points) {
  if (!contract.isEncoded()) {
    Program program = pack(trace, contract).program;
    return ruleOnWords(program, contract, points, &trace);
  }
  auto decodeOn = [&](bool fullRanges) {
    return decode(trace, contract, [&](const Trace &inner, const Contract &plain) {
      return examine(inner, fullRanges ? withFullRanges(plain).value_or(plain) : plain,
                     summariserFor(contract.field), true);
    });
  };
  Expected<Decoded> decoded = decodeOn(false);
  if (!decoded) {
    const std::string reason = toString(decoded.takeError());
    decoded = decodeOn(true);
    if (errorToBool(decoded.takeError()))
      return {Verdict::NotProved, reason};
  }
  Ruling ruling = ruleOn(decoded->trace, decoded->contract, points);
  // Not every residue is one that a compressed word stands for, and rounding may hide a fault.
  if (ruling.verdict == Verdict::Refuted)
    return {Verdict::NotProved, "between its encodings, " + ruling.detail};
  if (ruling.verdict == Verdict::Proved)
    ruling.detail = "every bit of its encodings; " + ruling.detail;
  return ruling;
}

Judge::Ruling Judge::ruleOn(const Obstacle &obstacle, const Contract &, Points) {
  return {verdictFor(obstacle), obstacle.reason};
}

Judge::Ruling Judge::ruleOn(const Calls &calls, const Contract &contract, Points points) {
  if (const std::optional<Obstacle> obstacle = provePhases(calls, contract, random, points.count))
    return Ruling{verdictFor(*obstacle), obstacle->reason};
  SmallVector<const Kernel *> phases;
  for (const Call &call : calls.calls)
    phases.push_back(call.callee);
  Ruling ruling = relyOn(phases,
                         {Verdict::Proved,
                          formatv("{0} phases, and the integers that they recombine; {1}",
                                  phases.size(), describe(points)),
                          points.errorBits},
                         false);
  ruling.counterexample.clear();
  // What breaks a phase's contract may be no input that the phase ever gets.
  if (ruling.verdict == Verdict::Refuted)
    ruling.verdict = Verdict::NotProved;
  return ruling;
}

Judge::Ruling Judge::ruleOn(const Dispatcher &dispatcher, const Contract &, Points points) {
  const std::string paths =
      dispatcher.chooses
          ? formatv("every path runs one of {0} kernels; ", dispatcher.variants.size()).str()
          : "";
  // One that only passes its arguments on may do so to one that chooses.
  Ruling ruling =
      relyOn(dispatcher.variants, {Verdict::Proved, "", UINT_MAX, dispatcher.chooses, true},
             !dispatcher.chooses);
  points.isExact = ruling.isExact;
  if (ruling.verdict == Verdict::Proved)
    ruling.detail = dispatcher.chooses || !ruling.chooses ? paths + describe(points)
                                                          : rule(*dispatcher.variants[0]).detail;
  return ruling;
}

/// The ruling stands if each callee is proved.
Judge::Ruling Judge::relyOn(ArrayRef<const Kernel *> callees, Ruling ruling, bool mayChoose) {
  for (const Kernel *callee : callees) {
    const Ruling &part = rule(*callee);
    if (part.verdict != Verdict::Proved)
      return {.verdict = part.verdict,
              .detail = formatv("in @{0}, {1}", callee->name, part.detail),
              .counterexample = part.counterexample};
    // The loader may replace an exported function, and only a dispatcher admits to global state.
    if (callee->isExported || (part.chooses && !mayChoose))
      return {Verdict::NotProved,
              formatv("it calls @{0}, which is exported or dispatches", callee->name)};
    ruling.errorBits = std::min(ruling.errorBits, part.errorBits);
    ruling.chooses |= part.chooses;
    ruling.isExact &= part.isExact;
  }
  return ruling;
}

Expected<Judge::Ruling> Judge::ruleByKind(const Kernel &kernel) {
  const Contract contract = widenNarrowOutputs(kernel.contract);
  if (depth > maxCallDepth)
    return createStringError("its calls nest too deep");
  Expected<Points> points = choosePoints(contract);
  if (!points)
    return points.takeError();
  Expected<Body> body = kernel.import();
  if (!body)
    return body.takeError();
  return std::visit([&](auto &kind) { return ruleOn(kind, contract, *points); }, *body);
}

const Judge::Ruling &Judge::rule(const Kernel &kernel) {
  // This stands until the ruling is reached, so a kernel that calls itself is not proved.
  const auto [entry, isNew] =
      rulings.try_emplace(&kernel, Ruling{Verdict::NotProved, "it calls itself"});
  if (isNew) {
    ++depth;
    Expected<Ruling> ruling = ruleByKind(kernel);
    entry->second =
        ruling ? std::move(*ruling) : Ruling{Verdict::NotProved, toString(ruling.takeError())};
    --depth;
  }
  return entry->second;
}

KernelVerdict Judge::verdictOn(const Kernel &kernel) {
  Ruling ruling = rule(kernel);
  if (ruling.verdict == Verdict::Proved)
    ruling.detail +=
        ruling.isExact ? ", exactly" : formatv(", with error below 2^-{0}", ruling.errorBits).str();
  std::string contract = describe(kernel.contract);
  if (kernel.signature != plainSignature(kernel.contract))
    contract += "  call    " + describe(kernel.signature, kernel.contract) + "\n";
  return {kernel.name, ruling.verdict,
          contract,    ruling.detail,
          "",          describe(ruling.counterexample, kernel.contract)};
}

} // namespace bfly::verify
