// The models of loads and stores.

#include "verify/isa/aarch64/Execution.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

/// Calls `access` with the address, and moves the base register before that or after.
void withAddress(Execution &run, function_ref<void(View address)> access) {
  const std::optional<Addressing> &memory = run.instruction.memory;
  if (!memory)
    return access(run.target());
  const Value base(run.state.read(memory->base));
  if (run.instruction.relocation)
    return access(run.completeAddress(base));
  if (const auto top = pointerOf(base); top && memory->base == integerRegister(stackNumber) &&
                                        run.state.memory.residueOf(*top, 16) != 0U)
    run.state.path.stop(Obstacle::Fault, "the stack pointer is not aligned");
  // The architecture leaves open what such an instruction does.
  if (memory->mode != Addressing::Plain &&
      any_of(run.instruction.operands, [&](const Operand &operand) {
        return operand.kind == Operand::Integer && operand.place.start == memory->base.start;
      }))
    run.refuse();

  const Value moved = run.alu.apply(Op::Add, base, run.evaluate(memory->offset, integerBytes));
  if (memory->mode == Addressing::MovesBefore)
    run.state.write(memory->base.start, moved);
  access(memory->mode == Addressing::MovesAfter ? base : moved);
  if (memory->mode == Addressing::MovesAfter)
    run.state.write(memory->base.start, moved);
}

/// Loads one register or two, each from `size` bytes, or for 0, from as many as it has.
void load(Execution &run, unsigned size, bool isSigned) {
  const Relocation *relocation = run.instruction.relocation;
  const unsigned each = size == 0 ? run.size() : size,
                 registers = run.instruction.memory ? run.count() : 1;
  withAddress(run, [&](View address) {
    if (relocation && relocation->type == ELF::R_AARCH64_LD64_GOT_LO12_NC)
      return run.write(address);
    // A linker drops the low bits of an address that it fills in.
    const uint64_t alignment = !relocation ? 1 : run.instruction.memory ? each : instructionBytes;
    const Bytes bytes = run.state.load(address, each * registers, alignment);
    for (unsigned position = 0; position < registers; ++position)
      run.writeTo(position,
                  run.alu.resize(View(bytes).slice(position * each, each), run.size(), isSigned));
  });
}

void store(Execution &run, unsigned size) {
  Bytes bytes;
  for (unsigned position = 0; position < run.count(); ++position)
    append_range(bytes, View(run.read(position)).take_front(size == 0 ? run.size() : size));
  withAddress(run, [&](View address) { run.state.store(address, bytes); });
}

/// Where an element of a list's register lies in memory. With `interleaves`, the registers take
/// turns.
unsigned offsetOf(Execution &run, bool interleaves, unsigned position, unsigned index) {
  return run[0].element *
         (interleaves ? index * run.count() + position : position * run.lanes() + index);
}

/// With `repeats`, each register gets one element in all its lanes.
void loadList(Execution &run, bool interleaves, bool repeats) {
  withAddress(run, [&](View address) {
    const Bytes bytes =
        run.state.load(address, run.count() * (repeats ? run[0].element : run.size()));
    for (unsigned position = 0; position < run.count(); ++position) {
      Bytes own;
      for (unsigned index = 0; index < run.lanes(); ++index)
        append_range(own,
                     View(bytes).slice(offsetOf(run, interleaves, position, repeats ? 0 : index),
                                       run[0].element));
      run.writeTo(position, own);
    }
  });
}

void storeList(Execution &run, bool interleaves) {
  Bytes bytes(run.count() * run.size());
  for (unsigned position = 0; position < run.count(); ++position)
    for (unsigned index = 0; index < run.lanes(); ++index)
      copy(run.element(position, index, run.lanes()),
           bytes.begin() + offsetOf(run, interleaves, position, index));
  withAddress(run, [&](View address) { run.state.store(address, bytes); });
}

} // namespace

void addTransferModels(Models &models) {
  for (const auto &[suffix, size] :
       {std::pair("", 0), {"b", 1}, {"h", 2}, {"sb", 1}, {"sh", 2}, {"sw", 4}})
    for (const std::string form : {"r", "ur"}) {
      const bool isSigned = suffix[0] == 's';
      models["ld" + form + suffix] = [size, isSigned](Execution &run) {
        load(run, size, isSigned);
      };
      if (!isSigned)
        models["st" + form + suffix] = [size](Execution &run) { store(run, size); };
    }
  models["ldp"] = models["ldr"];
  models["ldpsw"] = models["ldrsw"];
  models["stp"] = models["str"];
  for (const std::string count : {"1", "2", "3", "4"}) {
    const bool interleaves = count != "1";
    models["ld" + count] = [=](Execution &run) { loadList(run, interleaves, false); };
    models["ld" + count + "r"] = [](Execution &run) { loadList(run, true, true); };
    models["st" + count] = [=](Execution &run) { storeList(run, interleaves); };
  }
  models["prfm"] = [](Execution &run) {
    withAddress(run, [&](View address) {
      if (blur(address).isSecret())
        run.state.path.stop(Obstacle::Unsupported, "an address may depend on data");
    });
  };
}

} // namespace bfly::verify::aarch64
