// Each buffer holds words of a known range, with their values mod q at the random points. A phase
// mod q gives those by its definition. A phase mod another prime does if its result lifts to the
// integers. Any other result counts as new variables, so a proof holds whatever it is.

#include "verify/judge/Phases.h"

#include "verify/judge/Lift.h"
#include "verify/spec/Definition.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// With the limit on each phase, this bounds the time and the memory.
constexpr size_t maxPhases = 256;

struct Buffer {
  /// How the words were declared by whoever wrote them. Null until then.
  const Argument *declared = nullptr;
  unsigned number = 0;
  Samples samples{};
  unsigned degree = 1;
};

/// Whether the words of one are in the places of the other's, and keep its promises about them.
bool serves(const Argument &written, const Argument &read) {
  return written.width == read.width && written.count == read.count &&
         written.length() == read.length() && written.companions == read.companions &&
         written.compressed == read.compressed && written.packed == read.packed &&
         read.range.contains(written.range);
}

ArrayRef<unsigned> inputsOf(const Call &call) {
  return ArrayRef(call.buffers).drop_front(call.callee->contract.outputs.size());
}

class Composer {
public:
  Composer(const Calls &calls, const Contract &contract, Random &random, unsigned points)
      : regions(calls.buffers), contract(contract), random(random), points(points),
        lifter(contract.ring), buffers(regions.size()), numbers(contract.inputs.size()) {}

  std::optional<Obstacle> run(ArrayRef<Call> calls);

private:
  std::optional<Obstacle> checkCall(const Call &call) const;
  std::optional<Contract> modQ(const Call &call);
  void perform(const Call &call);

  ArrayRef<Region> regions;
  const Contract &contract;
  Random &random;
  unsigned points;
  Lifter lifter;
  std::vector<Buffer> buffers;
  /// The last number that contents were given.
  unsigned numbers;
  /// Why the latest phase mod another prime did not lift, if it did not.
  std::string hint;
};

std::optional<Obstacle> Composer::checkCall(const Call &call) const {
  const Contract &phase = call.callee->contract;
  auto fail = [&](Obstacle::Kind kind, const std::string &reason) {
    return Obstacle{kind, formatv("@{0} {1}", call.callee->name, reason)};
  };
  if (phase.ring != contract.ring || phase.width() != contract.width())
    return fail(Obstacle::Unsupported, "has another ring polynomial or width of word");
  if (phase.inverts() || any_of(phase.inputs, [](const Argument &input) { return input.cacheOf; }))
    return fail(Obstacle::Unsupported, "inverts or takes a cache, which a phase may not");
  if (!fitsInMemory(phase, points))
    return fail(Obstacle::Unsupported, "has too large a function");

  for (const auto &[input, position] : zip_equal(phase.inputs, inputsOf(call))) {
    const Region &region = regions[position];
    const Argument *written = buffers[position].declared;
    if (!written)
      return fail(Obstacle::Fault, "reads " + region.name + " before it is written");
    if (!region.readable)
      return fail(Obstacle::Unsupported, "reads " + region.name + ", which is not allowed");
    if (written->compressed && region.kind != Region::Input)
      return fail(Obstacle::Unsupported, "reads " + region.name + ", which a phase has compressed");
    if (region.kind == Region::Input &&
        any_of(ArrayRef(buffers).take_front(contract.outputs.size()),
               [](const Buffer &output) { return output.declared; }))
      return fail(Obstacle::Doubt, "reads " + region.name +
                                       " after the output is written, and they may be one array");
    if (!serves(*written, input))
      return fail(Obstacle::Doubt,
                  formatv("needs {0} words in {1}..{2} for {3}, and {4} holds {5} in {6}..{7}, or "
                          "has another form",
                          input.words(), input.range.lo, input.range.hi, input.name, region.name,
                          written->words(), written->range.lo, written->range.hi));
  }
  const ArrayRef<unsigned> targets = ArrayRef(call.buffers).take_front(phase.outputs.size());
  for (const auto &[output, position] : zip_equal(phase.outputs, targets)) {
    const Region &target = regions[position];
    if (!target.writable || count(targets, position) != 1)
      return fail(Obstacle::Fault, "writes " + target.name + ", which is not allowed");
    if (!target.readable && call.mayReadOutput)
      return fail(Obstacle::Unsupported, "may read " + target.name + " back, which is not allowed");
    if (output.bytes() > target.bytes())
      return fail(Obstacle::Fault, "writes past the end of " + target.name);
    if (output.unit().bits > target.width.bits)
      return fail(Obstacle::Unsupported, "writes words to " + target.name + ", which is packed");
  }
  return std::nullopt;
}

/// A contract mod q that the call keeps, if one is known.
std::optional<Contract> Composer::modQ(const Call &call) {
  Contract phase = call.callee->contract;
  const Field field = contract.field;
  if (phase.field.q == field.q)
    return phase;

  std::vector<Contents> inputs;
  for (const unsigned position : inputsOf(call))
    inputs.push_back({buffers[position].number, buffers[position].declared->range});
  Expected<int64_t> divisor = lifter.lift(phase, inputs, {numbers + 1, phase.outputs[0].range});
  hint =
      divisor ? "" : formatv("; @{0} {1}", call.callee->name, toString(divisor.takeError())).str();
  if (!hint.empty() || !field.isUnit(field.reduce(*divisor)))
    return std::nullopt;
  phase.field = field;
  phase.outputs[0].scale = field.inverse(field.reduce(*divisor));
  return phase;
}

void Composer::perform(const Call &call) {
  const std::optional<Contract> phase = modQ(call);
  std::vector<Samples> inputs;
  std::vector<unsigned> degrees;
  for (const unsigned position : inputsOf(call)) {
    inputs.push_back(buffers[position].samples);
    degrees.push_back(buffers[position].degree);
  }
  const Samples values = phase ? defineOutput(*phase, inputs) : Samples();
  size_t done = 0;
  for (const auto &[output, position] : zip_first(call.callee->contract.outputs, call.buffers)) {
    const size_t size = output.count * output.length() * points;
    buffers[position] = {&output, ++numbers,
                         phase ? ArrayRef(values).slice(done, size).vec()
                               : drawSamples(random, contract.field, size),
                         phase ? degreesOf(*phase, degrees).function : 1};
    done += size;
  }
}

std::optional<Obstacle> Composer::run(ArrayRef<Call> calls) {
  if (contract.inverts() || calls.size() > maxPhases)
    return Obstacle{Obstacle::Unsupported,
                    formatv("a kernel with phases may not invert, or have over {0}", maxPhases)};
  const std::vector<Samples> inputs = drawInputs(contract, {points}, random);
  for (const auto &[index, input] : enumerate(contract.inputs))
    buffers[contract.outputs.size() + index] = {&input, unsigned(index + 1), inputs[index]};
  for (const Call &call : calls) {
    if (std::optional<Obstacle> obstacle = checkCall(call))
      return obstacle;
    perform(call);
  }

  Samples results;
  for (const auto &[wanted, output] : zip_first(contract.outputs, buffers)) {
    if (!output.declared)
      return Obstacle{Obstacle::Fault, contract.nameOf(wanted) + " is never written"};
    if (!serves(*output.declared, wanted))
      return Obstacle{Obstacle::Doubt,
                      "the last phase does not promise the output's range and shape"};
    if (output.degree > degreesOf(contract).function)
      return Obstacle{Obstacle::Doubt, "the phases have a higher degree than the function"};
    append_range(results, output.samples);
  }
  if (results != defineOutput(contract, inputs))
    return Obstacle{Obstacle::Doubt, "the phases are not known to give the function" + hint};
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> provePhases(const Calls &calls, const Contract &contract, Random &random,
                                    unsigned points) {
  return Composer(calls, contract, random, points).run(calls.calls);
}

} // namespace bfly::verify
