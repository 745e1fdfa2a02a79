// Tries for a proof, looks for a counterexample if that fails, and remembers each verdict.

#include "verify/judge/Judge.h"

#include "verify/judge/Phases.h"
#include "verify/judge/Prove.h"
#include "verify/judge/Refute.h"
#include "verify/machine/Regroup.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// A dispatcher calls a function that wipes, which calls a kernel, which calls its phases.
constexpr unsigned maxDepth = 4;

Verdict verdictFor(const Obstacle &obstacle) {
  return obstacle.kind == Obstacle::Fault ? Verdict::Refuted : Verdict::NotProved;
}

std::string describe(Points points) {
  return formatv(
      "ranges, accesses and constant time for all inputs; congruence at {0} random points",
      points.count);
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

Judge::Ruling Judge::ruleOn(Program &program, const Contract &contract, Points points) {
  Summariser &summariser = summarisers.try_emplace(contract.field.q, contract.field).first->second;
  Ruling proved{Verdict::Proved, describe(points), points.errorBits};
  const std::optional<Obstacle> obstacle =
      prove(program, contract, summariser, random, points.count);
  if (!obstacle)
    return proved;

  Ruling ruling{verdictFor(*obstacle), obstacle->reason};
  if (obstacle->step)
    ruling.detail += ", at " + program.quote(program.steps[*obstacle->step].source);
  if (obstacle->kind != Obstacle::Doubt)
    return ruling;
  if (const std::string found = findCounterexample(program, contract, summariser, random);
      !found.empty())
    return Ruling{Verdict::Refuted, ruling.detail + "; " + found};
  if (const std::optional<Contract> wider = withFullRanges(contract);
      wider && !prove(program, *wider, summariser, random, points.count))
    return proved;
  return flattenSums(program) && !prove(program, contract, summariser, random, points.count)
             ? proved
             : ruling;
}

Judge::Ruling Judge::ruleOn(const Calls &calls, const Contract &contract, Points points) {
  if (const std::optional<Obstacle> obstacle = provePhases(calls, contract, random, points.count))
    return Ruling{verdictFor(*obstacle), obstacle->reason};
  SmallVector<const Kernel *> phases;
  for (const Call &call : calls.calls)
    phases.push_back(call.callee);
  Ruling ruling = relyOn(phases, {Verdict::Proved,
                                  formatv("{0} phases, and the integers that they recombine; {1}",
                                          phases.size(), describe(points)),
                                  points.errorBits});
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
  return relyOn(dispatcher.variants,
                {Verdict::Proved, paths + describe(points), points.errorBits, dispatcher.chooses});
}

/// The ruling stands if each callee is proved.
Judge::Ruling Judge::relyOn(ArrayRef<const Kernel *> callees, Ruling ruling) {
  for (const Kernel *callee : callees) {
    const Ruling &part = rule(*callee);
    if (part.verdict != Verdict::Proved)
      return {part.verdict, formatv("in @{0}, {1}", callee->name, part.detail)};
    // The loader may replace an exported function, and only a dispatcher admits to global state.
    if (callee->isExported || part.chooses)
      return {Verdict::NotProved,
              formatv("it calls @{0}, which is exported or dispatches", callee->name)};
    ruling.errorBits = std::min(ruling.errorBits, part.errorBits);
  }
  return ruling;
}

Expected<Judge::Ruling> Judge::ruleByKind(const Kernel &kernel) {
  const Contract &contract = kernel.contract;
  if (depth > maxDepth)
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
    ruling.detail += formatv(", with error below 2^-{0}", ruling.errorBits);
  return {kernel.name, ruling.verdict, describe(kernel.contract), ruling.detail};
}

} // namespace bfly::verify
