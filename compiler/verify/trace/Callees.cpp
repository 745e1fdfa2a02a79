// A callee's proof assumes the calling convention, and arrays that are whole and do not overlap.

#include "verify/trace/Callees.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int64_t slotBytes = 8;
constexpr size_t maxCalls = 256;

int64_t bytesOf(const Argument &array) { return array.words() * array.width.bytes(); }

} // namespace

int64_t stackArgumentBytes(size_t arguments, const Convention &convention) {
  return slotBytes * (arguments - std::min(arguments, convention.arguments.size()));
}

Callees::Callees(const Contract &contract, ArrayRef<std::vector<Byte>> inputs,
                 const Processor &processor, State &state)
    : contract(contract), inputs(inputs), processor(processor), convention(processor.convention()),
      state(state) {
  calls.buffers.push_back(
      {Region::Output, "the output", contract.output.width, contract.output.words()});
  for (const Argument &input : contract.inputs)
    calls.buffers.push_back(
        {Region::Input, input.name, input.width, input.words(), 1, true, false});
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
      state.memory.residueOf(*pointer, array.width.bytes()) == 0U)
    return pointer;
  state.path.stop(Obstacle::Unsupported,
                  "a kernel's argument " + array.name +
                      " is neither an array of its caller nor a buffer in the caller's frame");
  return std::nullopt;
}

std::optional<unsigned> Callees::bufferHolding(View bytes) const {
  if (const auto *input = find_if(inputs, [&](View each) { return each == bytes; });
      input != inputs.end())
    return input - inputs.begin() + 1;
  const uint16_t call = bytes[0].area;
  if (!all_of(enumerate(bytes),
              [&](const auto &byte) {
                return byte.value() == Byte{Byte::Output, 0, call, uint32_t(byte.index())};
              }) ||
      calls.buffers[calls.calls[call].buffers[0]].bytes() != bytes.size())
    return std::nullopt;
  return calls.calls[call].buffers[0];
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
  const int64_t argumentBytes = stackArgumentBytes(callee.inputs.size() + 1, convention);
  const std::optional<Pointer> output = argument(0, callee.output, top->offset + argumentBytes);
  if (!output)
    return;

  Call call{lemma.kernel, {unsigned(calls.buffers.size())}};
  for (const auto &[index, input] : enumerate(callee.inputs)) {
    const std::optional<Pointer> from = argument(index + 1, input, top->offset + argumentBytes);
    if (!from)
      return;
    const std::optional<unsigned> buffer = bufferHolding(state.memory.load(*from, bytesOf(input)));
    const bool overlaps = from->area == output->area && from->offset != output->offset &&
                          from->offset < output->offset + bytesOf(callee.output) &&
                          output->offset < from->offset + bytesOf(input);
    if (!buffer || overlaps)
      return state.path.stop(Obstacle::Unsupported,
                             "a kernel's argument " + input.name +
                                 (overlaps ? " overlaps its output"
                                           : " is neither an input nor the result of a kernel"));
    call.buffers.push_back(*buffer);
    state.memory.work += bytesOf(input);
  }

  const uint16_t number = calls.calls.size();
  calls.calls.push_back(std::move(call));
  calls.buffers.push_back({Region::Stack, "the result of " + lemma.kernel->name,
                           callee.output.width, callee.output.words()});
  applyFootprint(*lemma.footprint, top->offset);
  if (argumentBytes != 0)
    state.memory.store(*top, Bytes(argumentBytes));
  Bytes result;
  for (uint32_t offset = 0; offset < bytesOf(callee.output); ++offset)
    result.push_back({Byte::Output, 0, number, offset});
  state.memory.store(*output, result);
  if (callee.inverts()) {
    state.write(convention.result.start, valueOf(0, convention.result.size));
    state.write(convention.result.start, Byte{Byte::Result, 0, number});
  }
}

std::optional<Calls> Callees::finish(View output, View flag) {
  const std::optional<unsigned> last = bufferHolding(output);
  if (!last || output[0].kind != Byte::Output ||
      (contract.inverts() &&
       (flag[0] != Byte{Byte::Result, 0, output[0].area} || numberOf(flag.drop_front()) != 0U)))
    return std::nullopt;
  for (Call &call : calls.calls)
    std::replace(call.buffers.begin(), call.buffers.end(), *last, 0U);
  return calls;
}

} // namespace bfly::verify
