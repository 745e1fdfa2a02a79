// Sets up a call, runs it instruction by instruction, and checks the state in which it returns.

#include "verify/trace/Tracer.h"

#include "verify/trace/Callees.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

// These bound the time and the memory that one function can take.
constexpr unsigned maxPaths = 64;
constexpr size_t maxSources = 1 << 20;
constexpr uint64_t maxInstructions = 1 << 24;
/// Handling this many bytes at once takes about as long as one instruction.
constexpr uint64_t bytesPerInstruction = 64;
/// Code on single words takes several instructions for each step of a vector program.
constexpr uint64_t instructionsPerStep = 2;

/// The output may be in place of an input, so what it holds at the start is secret.
constexpr Byte unwritten{Byte::Secret, 1};

/// The instructions that have run, by number.
class Sources {
public:
  Sources(const Image &image, Processor &processor) : image(image), processor(processor) {}

  uint32_t number(Address address) {
    const auto [entry, isNew] =
        numbers.try_emplace({address.section, address.offset}, addresses.size());
    if (isNew)
      addresses.push_back(address);
    return entry->second;
  }
  size_t size() const { return addresses.size(); }
  std::string quote(uint32_t source) const {
    return image.describe(addresses[source]) + " `" + processor.disassemble(addresses[source]) +
           "`";
  }

private:
  const Image &image;
  Processor &processor;
  std::vector<Address> addresses;
  DenseMap<std::pair<uint32_t, int64_t>, uint32_t> numbers;
};

class Tracer {
public:
  Tracer(const Subject &subject, const Image &image, Processor &processor)
      : subject(subject), contract(subject.contract), image(image), processor(processor),
        convention(processor.convention()), graph(std::make_shared<Graph>(contract.width())),
        sources(std::make_shared<Sources>(image, processor)) {}

  Traced run();

private:
  Value passArray(const Parameter &parameter, State &state);
  void passArguments(State &state);
  Value returnAddress() const;
  void runToReturn(State &state, Callees &callees);
  void checkConvention(const State &state);
  void recordFootprint(const State &state);
  std::optional<NodeId> findTested(State &state);
  void recordOutput(View bytes, unsigned size, Trace &trace, State &state);
  void recordTrace(ArrayRef<View> arrays, State &state);
  void followPath();

  const Subject &subject;
  const Contract &contract;
  const Image &image;
  Processor &processor;
  const Convention &convention;
  std::shared_ptr<Graph> graph;
  std::shared_ptr<Sources> sources;
  std::vector<std::vector<Byte>> inputs;
  std::vector<Pointer> outputs;
  Path path;
  /// Over all paths.
  uint32_t instructions = 0;
  Traced result;
};

Value Tracer::passArray(const Parameter &parameter, State &state) {
  const bool isOutput = parameter.kind != Parameter::Input;
  const Argument &declared =
      isOutput ? contract.outputs[parameter.output] : contract.inputs[parameter.input];
  Area array{isOutput ? Area::Output : Area::Input,
             isOutput ? contract.nameOf(declared) : declared.name, 0,
             subject.signature.alignmentOf(declared)};
  if (parameter.kind != Parameter::Output)
    array.bytes = inputs[parameter.input];
  if (isOutput)
    array.bytes.resize(std::max(array.bytes.size(), declared.bytes()), unwritten);
  array.size = array.bytes.size();
  const Pointer pointer = state.memory.addArray(std::move(array));
  if (isOutput)
    outputs[parameter.output] = pointer;
  return valueOf(pointer);
}

void Tracer::passArguments(State &state) {
  outputs.resize(contract.outputs.size());
  for (const auto &[position, parameter] : enumerate(subject.signature.parameters)) {
    Value value = valueOf(parameter.value, sizeof(uint64_t));
    if (parameter.kind == Parameter::Table)
      value = state.memory.addressOf(
          {.symbol = parameter.symbol, .target = expectedToOptional(image.find(parameter.symbol))},
          0);
    else if (parameter.kind != Parameter::Integer)
      value = passArray(parameter, state);
    if (position < convention.arguments.size())
      state.write(convention.arguments[position].start, value);
    else
      state.memory.store({Memory::stack, stackArgumentBytes(position, convention)}, value);
  }
}

/// It counts as one more register of the caller.
Value Tracer::returnAddress() const {
  Value address;
  for (uint32_t index = 0; index < sizeof(uint64_t); ++index)
    address.push_back({Byte::Initial, 0, 0, convention.size() + index});
  return address;
}

void Tracer::runToReturn(State &state, Callees &callees) {
  const Value caller = returnAddress();
  const uint64_t budget = std::min(instructionsPerStep * stepBudget(contract), maxInstructions);
  const uint32_t start = instructions;
  while (!path.obstacle && state.next != caller) {
    const std::optional<Pointer> next = pointerOf(state.next);
    const Area *code = next ? &state.memory.areaOf(*next) : nullptr;
    if (!code || code->kind != Area::Section || !image.sections[code->start.section].isCode ||
        next->offset < 0 || next->offset >= code->size)
      return path.stop(Obstacle::Unsupported,
                       blur(state.next).isSecret()
                           ? "a jump may depend on data"
                           : "it goes on at an address that is not known to hold code");
    if (instructions - start + state.memory.work / bytesPerInstruction > budget ||
        instructions > maxInstructions)
      return path.stop(Obstacle::TooLarge,
                       formatv("it has not returned after {0} instructions", instructions - start));
    if (graph->size() > maxNodes || sources->size() > maxSources)
      return path.stop(Obstacle::TooLarge,
                       "it computes over 2^22 words, or has over 2^20 instructions");

    const Address address{code->start.section, next->offset};
    const std::optional<Lemma> lemma =
        address == subject.entry ? std::nullopt : subject.findLemma(address, path);
    state.alu.words.time = ++instructions;
    if (lemma) {
      callees.call(*lemma);
    } else if (!path.obstacle) {
      state.alu.words.source = sources->number(address);
      processor.step(address, state);
    }
    if (state.memory.readsAfterWriting && !result.footprint.hazard)
      result.footprint.hazard = sources->quote(state.alu.words.source);
  }
}

void Tracer::checkConvention(const State &state) {
  if (pointerOf(state.read(convention.stackPointer)) != Pointer{Memory::stack})
    path.stop(Obstacle::Fault, "it returns with the stack pointer moved");
  for (const auto &[name, bytes, isSaved] : convention.registers)
    for (unsigned position = bytes.start; isSaved && position < bytes.start + bytes.size;
         ++position)
      if (state.read({position, 1})[0] != Byte{Byte::Initial, 0, 0, position})
        return path.stop(Obstacle::Fault,
                         "it returns with " + name + " changed, which it must preserve");
}

void Tracer::recordFootprint(const State &state) {
  Footprint &footprint = result.footprint;
  footprint.stackDepth = std::max(footprint.stackDepth, state.memory.stackDepth());
  footprint.secretDepth = std::max(footprint.secretDepth, state.memory.secretDepth());
  footprint.effects.resize(convention.size());
  for (const auto &[position, byte] : enumerate(state.read({0, convention.size()}))) {
    if (byte == Byte{Byte::Initial, 0, 0, uint32_t(position)} ||
        position - convention.stackPointer.start < convention.stackPointer.size)
      continue;
    const bool isFlag =
        contract.inverts() && position - convention.result.start < convention.result.size;
    const Footprint::Effect effect = byte.isSecret() && !isFlag ? Footprint::LeavesSecret
                                     : byte == Byte::known(0)   ? Footprint::Clears
                                                                : Footprint::Overwrites;
    footprint.effects[position] = std::max(footprint.effects[position], effect);
  }
  for (const auto &[feature, source] : state.features)
    footprint.features.try_emplace(feature, sources->quote(source));
}

/// The word x, if the function returns x == 0.
std::optional<NodeId> Tracer::findTested(State &state) {
  const View flag = state.read(convention.result);
  if (const std::optional<uint64_t> fixed = numberOf(flag); fixed == 0U || fixed == 1U)
    return state.alu.words.constant(1 - *fixed);
  const unsigned size = graph->width.bytes();
  const NodeId low = state.alu.wordOf(flag.take_front(size));
  if (low == noNode || numberOf(flag.drop_front(size)) != 0U || !(*graph)[low].is(Op::And) ||
      graph->constant((*graph)[low].operands[1]) != 1U)
    return std::nullopt;
  const Node &test = (*graph)[(*graph)[low].operands[0]];
  return test.is(Op::Equal) && graph->constant(test.operands[1]) == 0U
             ? std::optional(test.operands[0])
             : std::nullopt;
}

/// The array's elements have `size` bytes.
void Tracer::recordOutput(View bytes, unsigned size, Trace &trace, State &state) {
  for (; !bytes.empty(); bytes = bytes.drop_front(size)) {
    trace.output.push_back(
        state.alu.wordOf(state.alu.resize(bytes.take_front(size), graph->width.bytes(), false)));
    if (trace.output.back() != noNode)
      continue;
    if (is_contained(bytes.take_front(size), unwritten))
      return path.stop(Obstacle::Fault,
                       formatv("output word {0} is never written", trace.output.size() - 1));
    const Byte cause = blur(bytes.take_front(size));
    return path.stop(Obstacle::Unsupported,
                     formatv("output word {0} {1}", trace.output.size() - 1,
                             cause.kind == Byte::Junk ? "depends on something that is not defined"
                             : cause.kind == Byte::Setting
                                 ? "depends on an address or on writable memory: a table must be "
                                   "in a read-only section"
                                 : "is computed in a way that the verifier cannot follow, or from "
                                   "something that is not defined"));
  }
}

void Tracer::recordTrace(ArrayRef<View> arrays, State &state) {
  Trace trace{
      graph, {}, {}, [sources = sources](uint32_t source) { return sources->quote(source); }};
  for (const auto &[output, bytes] : zip_equal(contract.outputs, arrays)) {
    recordOutput(bytes, output.unit().bytes(), trace, state);
    if (path.obstacle)
      return;
  }
  if (contract.inverts())
    trace.tested = findTested(state);
  if (contract.inverts() && !trace.tested)
    return path.stop(Obstacle::Unsupported,
                     "the flag that it returns is not a test of one word for 0");
  if (none_of(result.bodies, [&](const Body &body) {
        const auto *other = std::get_if<Trace>(&body);
        return other && other->output == trace.output && other->tested == trace.tested;
      }))
    result.bodies.emplace_back(std::move(trace));
}

void Tracer::followPath() {
  State state(image, convention,
              stackArgumentBytes(subject.signature.parameters.size(), convention), *graph, path);
  state.alu.words.source = sources->number(subject.entry);
  passArguments(state);
  processor.saveReturnAddress(returnAddress(), state);
  state.jump(state.memory.addressOf(subject.entry));
  Callees callees(contract, inputs, processor, state);
  runToReturn(state, callees);
  checkConvention(state);
  if (path.obstacle) {
    path.obstacle->reason += ", at " + sources->quote(state.alu.words.source);
    return;
  }

  recordFootprint(state);
  SmallVector<View> arrays;
  for (const auto &[output, pointer] : zip_equal(contract.outputs, outputs))
    arrays.push_back(View(state.memory.areaOf(pointer).bytes).take_front(output.bytes()));
  if (callees.empty())
    return recordTrace(arrays, state);
  const std::optional<Calls> calls = callees.finish(arrays, state.read(convention.result));
  if (!calls)
    return path.stop(Obstacle::Unsupported,
                     "it calls kernels, and its result is not that of one of them");
  if (none_of(result.bodies, [&](const Body &body) {
        return std::holds_alternative<Calls>(body) && std::get<Calls>(body).calls == calls->calls;
      }))
    result.bodies.emplace_back(*calls);
}

Traced Tracer::run() {
  Alu alu(*graph);
  uint64_t words = 0;
  for (const Argument &array : contract.arrays())
    words += array.words();
  if (words > maxWords)
    return {Obstacle{Obstacle::TooLarge, "its arrays have over 2^22 words"}, {}, {}};
  for (const auto &[index, input] : enumerate(contract.inputs)) {
    Bytes bytes;
    for (unsigned unit = 0; unit < input.units(); ++unit) {
      alu.append(alu.words.input(index, unit), {}, bytes);
      bytes.truncate((unit + 1) * input.unit().bytes());
    }
    inputs.emplace_back(bytes.begin(), bytes.end());
  }
  unsigned paths = 0;
  do {
    if (++paths > maxPaths)
      path.stop(Obstacle::Unsupported,
                formatv("it has over {0} paths that depend on settings or addresses", maxPaths));
    else
      followPath();
  } while (!path.obstacle && path.advance());
  result.obstacle = path.obstacle;
  return std::move(result);
}

} // namespace

Traced trace(const Subject &subject, const Image &image, Processor &processor) {
  return Tracer(subject, image, processor).run();
}

} // namespace bfly::verify
