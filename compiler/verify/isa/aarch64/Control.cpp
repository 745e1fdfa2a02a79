// The models of branches, calls and hints, and of the instructions that form an address.

#include "verify/isa/aarch64/Execution.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

constexpr Register link = integerRegister(linkNumber);

/// Where a symbol is far away, a linker puts in code that uses x16 and x17.
void branch(Execution &run) {
  for (const Register scratch : {integerRegister(16), integerRegister(17)})
    if (run.instruction.relocation)
      run.state.write(scratch.start,
                      Bytes(scratch.size, {blur(run.state.read(scratch)).isSecret() ? Byte::Secret
                                                                                    : Byte::Junk}));
  run.state.jump(run.target());
}

void branchIf(Execution &run, Byte truth, bool wanted) {
  if (run.state.decide(truth) == wanted)
    branch(run);
}

/// The return address that starts with this byte, signed or not.
Value wholeAddress(Byte first) {
  if (first.kind == Byte::Pointer)
    return valueOf(Pointer{first.area, int32_t(first.id)});
  Value address(integerBytes);
  for (uint32_t index = 0; first.kind == Byte::Initial && index < integerBytes; ++index)
    address[index] = {Byte::Initial, 0, 0, first.id + index};
  return address;
}

/// A signature depends on the address and on the stack pointer, so half of each stands for it.
Value signature(Execution &run, View address) {
  Value both(address.take_front(integerBytes / 2));
  append_range(both, run.state.read(integerRegister(stackNumber, integerBytes / 2)));
  return tagged(both, SignedTag);
}

void hint(Execution &run) {
  constexpr uint64_t paciasp = 25, autiasp = 29;
  // csdb, and bti for each kind of branch.
  if (is_contained({20, 32, 34, 36, 38}, run.immediate(0)))
    return;
  const Value now(run.state.read(link)), address = wholeAddress(now[0]);
  if (address[0].kind != Byte::Junk && run.immediate(0) == paciasp && now == address)
    run.state.write(link.start, signature(run, address));
  else if (run.immediate(0) == autiasp && now == signature(run, address))
    run.state.write(link.start, address);
  else
    run.refuse();
}

} // namespace

void addControlModels(Models &models) {
  models["b"] = branch;
  models["bl"] = [](Execution &run) {
    run.state.write(link.start, run.state.next);
    branch(run);
  };
  models["br"] = models["ret"] = [](Execution &run) {
    run.state.jump(run.count() == 0 ? Bytes(run.state.read(link)) : run.read(0));
  };
  models["blr"] = [](Execution &run) {
    const Value target = run.read(0);
    run.state.write(link.start, run.state.next);
    run.state.jump(target);
  };
  for (const char *condition :
       {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"})
    models[std::string("b.") + condition] = [=](Execution &run) {
      branchIf(run, run.holds(condition), true);
    };
  for (const bool ifZero : {true, false}) {
    models[ifZero ? "cbz" : "cbnz"] = [=](Execution &run) {
      branchIf(run, run.alu.isZero(run.read(0)), ifZero);
    };
    models[ifZero ? "tbz" : "tbnz"] = [=](Execution &run) {
      const Value bit = run.state.apply(Op::And, run.read(0),
                                        valueOf(uint64_t{1} << run.immediate(1), run.size()));
      branchIf(run, run.alu.isZero(bit), ifZero);
    };
  }
  models["adr"] = [](Execution &run) { run.write(run.target()); };
  models["adrp"] = [](Execution &run) { run.write(run.page()); };
  models["nop"] = models["csdb"] = [](Execution &) {};
  models["hint"] = hint;
}

} // namespace bfly::verify::aarch64
