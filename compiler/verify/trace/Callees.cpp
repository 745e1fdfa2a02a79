// A callee's proof assumes the calling convention, and arrays that are whole and do not overlap.

#include "verify/trace/Callees.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int64_t slotBytes = 8;
constexpr size_t maxCalls = 256;

/// An array that a kernel is passed.
struct Extent {
  Pointer start;
  int64_t size = 0;

  bool overlaps(const Extent &other) const {
    return start.area == other.start.area && start.offset < other.start.offset + other.size &&
           other.start.offset < start.offset + size;
  }
};

} // namespace

int64_t stackArgumentBytes(size_t arguments, const Convention &convention) {
  return slotBytes * (arguments - std::min(arguments, convention.arguments.size()));
}

Callees::Callees(const Contract &contract, ArrayRef<std::vector<Byte>> inputs,
                 const Processor &processor, State &state)
    : contract(contract), inputs(inputs), processor(processor), convention(processor.convention()),
      state(state) {
  for (const Argument &output : contract.outputs)
    calls.buffers.push_back(
        {Region::Output, contract.nameOf(output), output.unit(), output.units()});
  for (const Argument &input : contract.inputs)
    calls.buffers.push_back(
        {Region::Input, input.name, input.unit(), input.units(), 1, true, false});
}

/// The stack below `frame` is the callee's.
std::optional<Pointer> Callees::argument(unsigned position, const Argument &array, int64_t frame) {
  const Value slot = state.alu.apply(Op::Add, state.read(convention.stackPointer),
                                     valueOf(stackArgumentBytes(position, convention), slotBytes));
  const std::optional<Pointer> pointer = position < convention.arguments.size()
                                             ? pointerOf(state.read(convention.arguments[position]))
                                             : pointerOf(state.load(slot, slotBytes));
  if (pointer &&
      (pointer->area == Memory::stack ? pointer->offset >= frame : pointer->offset == 0) &&
      state.memory.areaOf(*pointer).kind != Area::Section &&
      state.memory.residueOf(*pointer, array.unit().bytes()) == 0U)
    return pointer;
  state.path.stop(Obstacle::Unsupported,
                  "a kernel's argument " + array.name +
                      " is neither an array of its caller nor a buffer in the caller's frame");
  return std::nullopt;
}

std::optional<unsigned> Callees::bufferHolding(View bytes) const {
  if (const auto *input = find_if(inputs, [&](View each) { return each == bytes; });
      input != inputs.end())
    return input - inputs.begin() + contract.outputs.size();
  const uint16_t buffer = bytes[0].area;
  if (!all_of(enumerate(bytes),
              [&](const auto &byte) {
                return byte.value() == Byte{Byte::Output, 0, buffer, uint32_t(byte.index())};
              }) ||
      calls.buffers[buffer].bytes() != bytes.size())
    return std::nullopt;
  return buffer;
}

void Callees::applyFootprint(const Footprint &footprint, int64_t top) {
  // The callee may have moved whatever the caller had lying about.
  const bool hadSecrets =
      state.memory.secretDepth() != 0 || blur(state.read({0, convention.size()})).isSecret();
  for (const auto &[position, effect] : enumerate(footprint.effects)) {
    if (effect == Footprint::Keeps)
      continue;
    const bool isSecret = effect == Footprint::Clears
                              ? state.read({unsigned(position), 1})[0].isSecret()
                              : hadSecrets || effect == Footprint::LeavesSecret;
    state.write(position, Byte{isSecret ? Byte::Secret : Byte::Junk});
  }
  state.memory.lendStack(top, footprint.stackDepth,
                         hadSecrets ? footprint.stackDepth : footprint.secretDepth);
  if (!state.hasChosen)
    for (const StringRef feature : make_first_range(footprint.features))
      state.require(feature);
}

void Callees::call(const Lemma &lemma) {
  const Contract &callee = lemma.kernel->contract;
  state.jump(processor.takeReturnAddress(state));
  const std::optional<Pointer> top = pointerOf(state.read(convention.stackPointer));
  if (!top || state.memory.residueOf(*top, convention.memory.stackAlignment) != 0U)
    return state.path.stop(Obstacle::Fault, "the stack is not aligned for the call of a kernel");
  if (calls.calls.size() == maxCalls)
    return state.path.stop(Obstacle::Unsupported, "it calls over " + Twine(maxCalls) + " kernels");
  const int64_t argumentBytes = stackArgumentBytes(callee.arrayCount(), convention);

  const uint16_t firstResult = calls.buffers.size();
  Call call{lemma.kernel, {}};
  SmallVector<Extent> outputs;
  for (const Argument &array : callee.arrays()) {
    const std::optional<Pointer> start =
        argument(call.buffers.size(), array, top->offset + argumentBytes);
    if (!start)
      return;
    const Extent extent{*start, int64_t(array.bytes())};
    const bool isOutput = call.buffers.size() < callee.outputs.size();
    const std::optional<unsigned> buffer =
        isOutput ? firstResult + outputs.size()
                 : bufferHolding(state.memory.load(*start, extent.size));
    const bool overlaps = any_of(outputs, [&](const Extent &output) {
      return extent.overlaps(output) && (isOutput || extent.start != output.start);
    });
    if (!buffer || overlaps)
      return state.path.stop(Obstacle::Unsupported,
                             "a kernel's argument " + array.name +
                                 (overlaps ? " overlaps its output"
                                           : " is neither an input nor the result of a kernel"));
    call.buffers.push_back(*buffer);
    if (isOutput)
      outputs.push_back(extent);
    else
      state.memory.work += extent.size;
  }

  calls.calls.push_back(std::move(call));
  applyFootprint(*lemma.footprint, top->offset);
  if (argumentBytes != 0)
    state.memory.store(*top, Bytes(argumentBytes));
  for (const auto &[array, extent] : zip_equal(callee.outputs, outputs)) {
    Bytes result;
    for (uint32_t offset = 0; offset < extent.size; ++offset)
      result.push_back({Byte::Output, 0, uint16_t(calls.buffers.size()), offset});
    state.memory.store(extent.start, result);
    calls.buffers.push_back(
        {Region::Stack, "the result of " + lemma.kernel->name, array.unit(), array.units()});
  }
  if (callee.inverts()) {
    state.write(convention.result.start, valueOf(0, convention.result.size));
    state.write(convention.result.start, Byte{Byte::Result, 0, firstResult});
  }
}

std::optional<Calls> Callees::finish(ArrayRef<View> outputs, View flag) {
  if (contract.inverts() &&
      (flag[0] != Byte{Byte::Result, 0, outputs[0][0].area} || numberOf(flag.drop_front()) != 0U))
    return std::nullopt;
  for (const auto &[index, output] : enumerate(outputs)) {
    const std::optional<unsigned> last = bufferHolding(output);
    if (!last || output[0].kind != Byte::Output)
      return std::nullopt;
    for (Call &call : calls.calls)
      std::replace(call.buffers.begin(), call.buffers.end(), *last, unsigned(index));
  }
  return calls;
}

} // namespace bfly::verify
