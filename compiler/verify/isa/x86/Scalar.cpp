// The models of instructions on the integer registers, and of jumps and calls.

#include "verify/isa/x86/Execution.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

constexpr Byte no = Byte::known(0);

/// For flags that the instruction leaves undefined, or that are not worth following.
void blurFlags(Execution &run, View x, View y = {}) {
  const Byte flag{blur(x, y).isSecret() ? Byte::Secret : Byte::Junk};
  run.setFlags(flag, flag, flag, flag);
}

/// The flags of x - y or x + y.
void setSumFlags(Execution &run, Op op, View x, View y, View result) {
  const SumFlags flags = run.state.flagsOf(op, x, y, result);
  run.setFlags(flags.carry, flags.zero, flags.sign, flags.overflow);
}

void compute(Execution &run, Op op, bool writes) {
  const unsigned size = run.size();
  Bytes x = run.read(0), y = run.read(1, size);
  // Something less itself is 0, even if it is not known. That also checks a stack's guard.
  const bool isSame = run.areOneRegister(0, 1) ||
                      (x == y && all_of(x, [](Byte byte) { return byte.kind == Byte::Initial; }));
  if (isSame && (op == Op::Sub || op == Op::Xor))
    x = y = Bytes(size, no);
  const Value result = isSame && op != Op::Add ? Value(x) : run.state.apply(op, x, y);
  if (op == Op::Add || op == Op::Sub)
    setSumFlags(run, op, x, y, result);
  else
    run.setFlags(no, run.alu.isZero(result), run.alu.signOf(result), no);
  if (writes)
    run.write(result);
}

/// inc and dec leave the carry as it was.
void count(Execution &run, Op op) {
  const Byte carry = run.flag(Carry);
  const Bytes x = run.read(0);
  const Value one = valueOf(1, x.size()), result = run.alu.apply(op, x, one);
  setSumFlags(run, op, x, one, result);
  run.state.write(flagsStart + Carry, carry);
  run.write(result);
}

void computeWithCarry(Execution &run, Op op) {
  Alu &alu = run.alu;
  const unsigned size = run.size();
  const Byte carry = run.flag(Carry);
  const Bytes x = run.read(0), y = run.read(1, size);
  const Value part =
      op == Op::Sub && run.areOneRegister(0, 1) ? valueOf(0, size) : alu.apply(op, x, y);
  const Value result = alu.apply(op == Op::Add ? Op::Sub : Op::Add, part, alu.spread(carry, size));
  blurFlags(run, result, carry);
  run.write(result);
}

/// With three operands it is BMI2's form, which leaves the flags alone.
void shift(Execution &run, Op op) {
  const unsigned size = run.size();
  const bool setsFlags = run.count() < 3;
  const Bytes x = run.read(setsFlags ? 0 : 1, size);
  const Bytes amount = run.count() == 1 ? Bytes{Byte::known(1)} : run.read(run.count() - 1, 1);
  const std::optional<uint64_t> known = numberOf(amount);
  const unsigned count = known.value_or(0) % (size == integerBytes ? 64 : 32);
  const Value result = !known       ? Value(size, blur(x, amount))
                       : count == 0 ? Value(x)
                                    : run.alu.shift(op, x, count);
  if (setsFlags && !known) {
    blurFlags(run, result, run.state.read({flagsStart, flagCount}));
  } else if (setsFlags && count != 0) {
    blurFlags(run, x);
    run.state.write(flagsStart + Zero, {run.alu.isZero(result), run.alu.signOf(result)});
  }
  run.write(result);
}

void rotate(Execution &run, Op towards, Op back) {
  const Bytes x = run.read(0);
  const unsigned bits = 8 * x.size(), count = run.count() == 1 ? 1 : run.immediate() % bits;
  blurFlags(run, x, run.state.read({flagsStart, flagCount}));
  run.write(run.alu.apply(Op::Or, run.alu.shift(towards, x, count),
                          run.alu.shift(back, x, bits - count)));
}

void multiply(Execution &run) {
  const unsigned first = run.count() == 3 ? 1 : 0;
  const Bytes x = run.read(first, run.size()), y = run.read(first + 1, run.size());
  blurFlags(run, x, y);
  run.write(run.alu.apply(Op::Mul, x, y));
}

void move(Execution &run) {
  const Operand &source = run[1];
  // The linker fails unless the address fits 32 bits, so the whole register then holds it.
  if (source.kind == Operand::Immediate && source.relocation &&
      source.relocation->type == ELF::R_X86_64_32 && run.is(0, Operand::Integer) && run.size() == 4)
    return run.state.write(
        run[0].start, run.state.memory.addressOf(*source.relocation, source.relocation->addend));
  run.write(run.read(1, run.size()));
}

Value stackPointer(Execution &run, int64_t offset) {
  if (run.instruction.isShortened)
    run.refuse();
  return run.alu.apply(Op::Add, run.state.read(integerRegister(Rsp)),
                       valueOf(offset, integerBytes));
}

void push(Execution &run, View value) {
  const Value top = stackPointer(run, -int64_t{integerBytes});
  run.setInteger(Rsp, top);
  run.state.store(top, value);
}

Bytes pop(Execution &run) {
  Bytes value = run.state.load(stackPointer(run, 0), integerBytes);
  run.setInteger(Rsp, stackPointer(run, integerBytes));
  return value;
}

using Condition = Byte (*)(Execution &);

Byte isLess(Execution &run) { return run.alu.combine(Op::Xor, run.flag(Sign), run.flag(Overflow)); }

void addConditionals(Models &models) {
  const std::tuple<const char *, const char *, Condition> conditions[] = {
      {"o", "no", [](Execution &run) { return run.flag(Overflow); }},
      {"b", "ae", [](Execution &run) { return run.flag(Carry); }},
      {"e", "ne", [](Execution &run) { return run.flag(Zero); }},
      {"s", "ns", [](Execution &run) { return run.flag(Sign); }},
      {"l", "ge", isLess},
      {"be", "a",
       [](Execution &run) { return run.alu.combine(Op::Or, run.flag(Carry), run.flag(Zero)); }},
      {"le", "g",
       [](Execution &run) { return run.alu.combine(Op::Or, isLess(run), run.flag(Zero)); }}};
  for (const auto &[name, opposite, condition] : conditions)
    for (const bool negated : {false, true}) {
      auto holds = [negated, test = condition](Execution &run) {
        return negated ? run.alu.negate(test(run)) : test(run);
      };
      const std::string suffix = negated ? opposite : name;
      models["j" + suffix].run = [=](Execution &run) {
        if (run.instruction.isShortened)
          run.refuse();
        if (run.state.decide(holds(run)))
          run.state.jump(run.target());
      };
      models["set" + suffix].run = [=](Execution &run) { run.write(holds(run)); };
      models["cmov" + suffix].run = [=](Execution &run) {
        run.write(run.alu.select(holds(run), run.read(1, run.size()), run.read(0)));
      };
    }
}

void addControl(Models &models) {
  models["jmp"].run = [](Execution &run) { run.state.jump(run.target()); };
  models["call"].run = [](Execution &run) {
    const Value target = run.target();
    push(run, run.state.next);
    run.state.jump(target);
  };
  models["ret"].run = [](Execution &run) {
    run.count() == 0 ? run.state.jump(pop(run)) : run.refuse();
  };
  models["push"].run = [](Execution &run) { push(run, run.read(0, integerBytes)); };
  models["pop"].run = [](Execution &run) { run.write(pop(run)); };
  models["leave"].run = [](Execution &run) {
    run.setInteger(Rsp, run.state.read(integerRegister(Rbp)));
    run.setInteger(Rbp, pop(run));
  };
  for (const char *name :
       {"nop", "endbr64", "prefetcht0", "prefetcht1", "prefetcht2", "prefetchnta"})
    models[name].run = [](Execution &run) {
      if (run.count() != 0 && blur(run.addressOf(0)).isSecret())
        run.state.path.stop(Obstacle::Unsupported, "an address may depend on data");
    };
  // Both ask what the processor can do.
  auto ask = [](Execution &run, ArrayRef<unsigned> asked, ArrayRef<unsigned> answers) {
    for (const unsigned number : asked)
      if (blur(run.state.read(integerRegister(number, 4))).isSecret())
        run.refuse();
    for (const unsigned number : answers)
      run.setInteger(number, Value(4, {Byte::Setting}));
  };
  models["cpuid"].run = [=](Execution &run) { ask(run, {Rax, Rcx}, {Rax, Rbx, Rcx, Rdx}); };
  models["xgetbv"].run = [=](Execution &run) { ask(run, {Rcx}, {Rax, Rdx}); };
  for (const char *name : {"div", "idiv"})
    models[name].run = [](Execution &run) {
      run.state.path.stop(Obstacle::Unsupported, "a division does not take constant time");
    };
}

void addMoves(Models &models) {
  models["mov"].run = models["movabs"].run = move;
  for (const char *name : {"movzx", "movsx", "movsxd"})
    models[name].run = [isSigned = name[3] == 's'](Execution &run) {
      run.write(run.alu.resize(run.read(1), run.size(), isSigned));
    };
  for (const auto &[name, size] : {std::pair("cbw", 1), {"cwde", 2}, {"cdqe", 4}})
    models[name].run = [size](Execution &run) {
      run.setInteger(Rax,
                     run.alu.resize(run.state.read(integerRegister(Rax, size)), 2 * size, true));
    };
  for (const auto &[name, size] : {std::pair("cwd", 2), {"cdq", 4}, {"cqo", 8}})
    models[name].run = [size](Execution &run) {
      run.setInteger(Rdx,
                     run.alu.shift(Op::ShrS, run.state.read(integerRegister(Rax, size)), 8 * size));
    };
  models["lea"].run = [](Execution &run) {
    run.write(run.alu.resize(run.addressOf(1), run.size(), false));
  };
  models["xchg"].run = [](Execution &run) {
    const Bytes x = run.read(0), y = run.read(1);
    // The address of an operand in memory may use the other operand.
    const unsigned first = run.is(1, Operand::Memory) ? 1 : 0;
    run.writeTo(first, first == 0 ? y : x);
    run.writeTo(1 - first, first == 0 ? x : y);
  };
}

} // namespace

void addScalarModels(Models &models) {
  addConditionals(models);
  addControl(models);
  addMoves(models);
  for (const auto &[name, op, writes] : {std::tuple("add", Op::Add, true),
                                         {"sub", Op::Sub, true},
                                         {"and", Op::And, true},
                                         {"or", Op::Or, true},
                                         {"xor", Op::Xor, true},
                                         {"cmp", Op::Sub, false},
                                         {"test", Op::And, false}})
    models[name].run = [op, writes](Execution &run) { compute(run, op, writes); };
  for (const auto &[name, op] : {std::pair("shl", Op::Shl), {"shr", Op::ShrU}, {"sar", Op::ShrS}}) {
    auto model = [op](Execution &run) { shift(run, op); };
    models[name].run = model;
    models[std::string(name) + "x"] = {Model::Scalar, model, "bmi2"};
  }
  models["inc"].run = [](Execution &run) { count(run, Op::Add); };
  models["dec"].run = [](Execution &run) { count(run, Op::Sub); };
  models["adc"].run = [](Execution &run) { computeWithCarry(run, Op::Add); };
  models["sbb"].run = [](Execution &run) { computeWithCarry(run, Op::Sub); };
  models["rol"].run = [](Execution &run) { rotate(run, Op::Shl, Op::ShrU); };
  models["ror"].run = [](Execution &run) { rotate(run, Op::ShrU, Op::Shl); };
  models["imul"].run = multiply;
  models["not"].run = [](Execution &run) {
    run.write(run.alu.apply(Op::Xor, run.read(0), valueOf(-1, run.size())));
  };
  models["neg"].run = [](Execution &run) {
    const Bytes x = run.read(0);
    const Value zero = valueOf(0, x.size()), result = run.alu.apply(Op::Sub, zero, x);
    setSumFlags(run, Op::Sub, zero, x, result);
    run.write(result);
  };
}

} // namespace bfly::verify::x86
