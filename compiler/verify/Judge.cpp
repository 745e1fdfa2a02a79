#include "verify/Judge.h"

#include "verify/Admit.h"
#include "verify/Dispatch.h"
#include "verify/Import.h"
#include "verify/Phases.h"
#include "verify/Prove.h"
#include "verify/Refute.h"
#include "verify/Regroup.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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
  const int64_t span = contract.field.q - 1, words = int64_t{1} << contract.width.bits;
  bool widened = false;
  for (Argument &input : contract.inputs)
    if (input.range.width() < span) {
      const int64_t hi =
          std::min(input.range.lo + span, (input.range.lo < 0 ? words / 2 : words) - 1);
      input.range = {hi - span, hi};
      widened = true;
    }
  return widened ? std::optional(std::move(contract)) : std::nullopt;
}

} // namespace

Expected<Judge::Ruling> Judge::ruleOnCode(const Function &kernel, const Contract &contract,
                                          Points points) {
  Expected<Program> program = importKernel(kernel, contract);
  if (!program)
    return program.takeError();
  Summariser &summariser =
      summarisers
          .try_emplace({contract.field.q, contract.width.bits}, contract.field, contract.width)
          .first->second;
  const Ruling proved{Verdict::Proved, describe(points), points.errorBits};
  const std::optional<Obstacle> obstacle =
      prove(*program, contract, summariser, random, points.count);
  if (!obstacle)
    return proved;

  Ruling ruling{verdictFor(*obstacle), obstacle->reason};
  if (obstacle->step)
    ruling.detail += ", at " + quote(*program->steps[*obstacle->step].source);
  if (obstacle->kind != Obstacle::Doubt)
    return ruling;
  if (const std::string found = findCounterexample(*program, contract, summariser, random);
      !found.empty())
    return Ruling{Verdict::Refuted, ruling.detail + "; " + found};
  if (const std::optional<Contract> wider = withFullRanges(contract);
      wider && !prove(*program, *wider, summariser, random, points.count))
    return proved;
  return flattenSums(*program) && !prove(*program, contract, summariser, random, points.count)
             ? proved
             : ruling;
}

Expected<Judge::Ruling> Judge::ruleOnPhases(const Function &kernel, const Contract &contract,
                                            Points points) {
  Expected<Calls> calls = importCalls(kernel, contracts);
  if (!calls)
    return calls.takeError();
  if (const std::optional<Obstacle> obstacle = provePhases(*calls, contract, random, points.count))
    return Ruling{verdictFor(*obstacle), obstacle->reason};
  std::vector<const Function *> phases;
  for (const Call &call : calls->calls)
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

/// The ruling stands if each callee is proved.
Judge::Ruling Judge::relyOn(ArrayRef<const Function *> callees, Ruling ruling) {
  for (const Function *callee : callees) {
    const Ruling &part = rule(*callee);
    if (part.verdict != Verdict::Proved)
      return {part.verdict, formatv("in @{0}, {1}", callee->getName(), part.detail)};
    // The loader may replace an exported function, and only a dispatcher admits to global state.
    if (!callee->hasLocalLinkage() || (isDispatcher(*callee) && !onlyWipes(*callee)))
      return {Verdict::NotProved,
              formatv("it calls @{0}, which is exported or dispatches", callee->getName())};
    ruling.errorBits = std::min(ruling.errorBits, part.errorBits);
  }
  return ruling;
}

Expected<Judge::Ruling> Judge::ruleByKind(const Function &kernel) {
  const Contract &contract = contracts.find(&kernel)->second;
  if (depth > maxDepth)
    return createStringError("its calls nest too deep");
  Expected<Points> points = choosePoints(contract);
  if (!points)
    return points.takeError();
  if (isDispatcher(kernel)) {
    Expected<std::vector<const Function *>> variants = importDispatcher(kernel, contract);
    if (!variants)
      return variants.takeError();
    const std::string paths =
        onlyWipes(kernel) ? ""
                          : formatv("every path runs one of {0} kernels; ", variants->size()).str();
    return relyOn(*variants, {Verdict::Proved, paths + describe(*points), points->errorBits});
  }
  const bool hasPhases = any_of(instructions(kernel), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && contracts.contains(call->getCalledFunction());
  });
  return hasPhases ? ruleOnPhases(kernel, contract, *points)
                   : ruleOnCode(kernel, contract, *points);
}

const Judge::Ruling &Judge::rule(const Function &kernel) {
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

KernelVerdict Judge::verdictOn(const Function &kernel) {
  Ruling ruling = rule(kernel);
  if (ruling.verdict == Verdict::Proved)
    ruling.detail += formatv(", with error below 2^-{0}", ruling.errorBits);
  return {kernel.getName().str(), ruling.verdict, describe(contracts.find(&kernel)->second),
          ruling.detail};
}

} // namespace bfly::verify
