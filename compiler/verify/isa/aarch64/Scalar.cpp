// The models of arithmetic on the integer registers.

#include "verify/isa/aarch64/Execution.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

constexpr Byte no = Byte::known(0);

Value invert(Alu &alu, View x) { return alu.apply(Op::Xor, x, valueOf(-1, x.size())); }

Bytes flagsOf(Execution &run, Op op, View x, View y, View result) {
  if (op == Op::And)
    return {run.alu.signOf(result), run.alu.isZero(result), no, no};
  const SumFlags flags = run.state.flagsOf(op, x, y, result);
  return {flags.sign, flags.zero, op == Op::Sub ? run.alu.negate(flags.carry) : flags.carry,
          flags.overflow};
}

struct Operation {
  StringLiteral name;
  Op op;
  /// Its operands: the destination, and the two sources. A missing x is 0, and Y is inverted.
  StringLiteral form;
  bool setsFlags = false;
};

// clang-format off
constexpr Operation operations[] = {
    {"add", Op::Add, "dxy"}, {"adds", Op::Add, "dxy", true}, {"cmn", Op::Add, "xy", true},
    {"sub", Op::Sub, "dxy"}, {"subs", Op::Sub, "dxy", true}, {"cmp", Op::Sub, "xy", true},
    {"neg", Op::Sub, "dy"},  {"negs", Op::Sub, "dy", true},
    {"and", Op::And, "dxy"}, {"ands", Op::And, "dxy", true}, {"tst", Op::And, "xy", true},
    {"bic", Op::And, "dxY"}, {"bics", Op::And, "dxY", true},
    {"orr", Op::Or, "dxy"},  {"orn", Op::Or, "dxY"},         {"mvn", Op::Or, "dY"},
    {"eor", Op::Xor, "dxy"}, {"eon", Op::Xor, "dxY"},
    {"mov", Op::Or, "dy"},   {"movz", Op::Or, "dy"},         {"movn", Op::Or, "dY"},
};
// clang-format on

void compute(Execution &run, const Operation &operation) {
  if (run.instruction.relocation)
    return run.write(run.completeAddress(run.read(1)));
  const StringRef form = operation.form;
  const Value x = form.contains('x') ? run.evaluate(form.find('x')) : valueOf(0, run.size());
  Value y = run.evaluate(form.size() - 1);
  if (form.back() == 'Y')
    y = invert(run.alu, y);
  const Value result = run.state.apply(operation.op, x, y);
  if (operation.setsFlags)
    run.state.write(flagsStart, flagsOf(run, operation.op, x, y, result));
  if (form.front() == 'd')
    run.write(result);
}

/// Sets the flags as a comparison does if the condition holds, and otherwise to an immediate.
void compareIf(Execution &run, Op op) {
  const Value x = run.evaluate(0), y = run.evaluate(1);
  const Byte holds = run.holds(run[3].word);
  Bytes flags = flagsOf(run, op, x, y, run.state.apply(op, x, y));
  for (auto [index, flag] : enumerate(flags))
    flag = (run.immediate(2) >> (flagCount - 1 - index) & 1) != 0
               ? run.alu.combine(Op::Or, flag, run.alu.negate(holds))
               : run.alu.combine(Op::And, flag, holds);
  run.state.write(flagsStart, flags);
}

/// Calls `shifted` with the distance in the last operand, if that is known.
void shiftBy(Execution &run, function_ref<Value(unsigned)> shifted) {
  const Value amount = run.evaluate(run.count() - 1);
  const std::optional<uint64_t> known = numberOf(amount.front());
  run.write(known ? shifted(*known % (8 * run.size()))
                  : Value(run.size(), blur(run.read(1), amount)));
}

/// Bits from the two last registers, taken as one number of twice the size.
void extract(Execution &run, unsigned low) {
  shiftBy(run, [&](unsigned count) {
    return run.alu.apply(Op::Or, run.alu.shift(Op::ShrU, run.read(low), count),
                         run.alu.shift(Op::Shl, run.read(1), 8 * run.size() - count));
  });
}

/// Takes `width` bits of the source from bit `from` on, and puts them at bit `to`. The bits above
/// are zeros or copies of the sign, as `extension` shifts them in, or without one, all others stay.
void moveField(Execution &run, bool isTakenApart, std::optional<Op> extension) {
  Alu &alu = run.alu;
  const unsigned size = run.size(), width = run.immediate(3);
  const unsigned from = isTakenApart ? run.immediate(2) : 0,
                 to = isTakenApart ? 0 : run.immediate(2);
  Value field = run.read(1);
  if (from % 8 == 0 && width % 8 == 0) {
    field = alu.resize(View(field).slice(from / 8, width / 8), size, extension == Op::ShrS);
  } else if (extension == Op::ShrS) {
    field =
        alu.shift(Op::ShrS, alu.shift(Op::Shl, field, 8 * size - from - width), 8 * size - width);
  } else {
    field = alu.apply(Op::And, alu.shift(Op::ShrU, field, from),
                      valueOf(maskTrailingOnes<uint64_t>(width), size));
  }
  field = alu.shift(Op::Shl, field, to);
  const Value kept = valueOf(~(maskTrailingOnes<uint64_t>(width) << to), size);
  run.write(extension ? field : alu.apply(Op::Or, alu.apply(Op::And, run.read(0), kept), field));
}

void addBitModels(Models &models) {
  for (const auto &[name, op] : {std::pair("lsl", Op::Shl), {"lsr", Op::ShrU}, {"asr", Op::ShrS}})
    models[name] = [op](Execution &run) {
      shiftBy(run, [&](unsigned count) { return run.alu.shift(op, run.read(1), count); });
    };
  models["ror"] = [](Execution &run) { extract(run, 1); };
  models["extr"] = [](Execution &run) { extract(run, 2); };
  for (const char *name : {"sxtb", "sxth", "sxtw", "uxtb", "uxth"})
    models[name] = [name](Execution &run) {
      Operand source = run[1];
      source.word = name;
      run.write(run.evaluate(source, run.size()));
    };
  using Extension = std::optional<Op>;
  for (const auto &[name, isTakenApart, extension] : {std::tuple("ubfx", true, Extension(Op::ShrU)),
                                                      {"sbfx", true, Op::ShrS},
                                                      {"bfxil", true, {}},
                                                      {"ubfiz", false, Op::ShrU},
                                                      {"sbfiz", false, Op::ShrS},
                                                      {"bfi", false, {}}})
    models[name] = [isTakenApart, extension](Execution &run) {
      moveField(run, isTakenApart, extension);
    };
  models["movk"] = [](Execution &run) {
    Bytes value = run.read(0);
    copy(valueOf(run.immediate(1), 2), value.begin() + run[1].amount / 8);
    run.write(value);
  };
}

void addMultiplyModels(Models &models) {
  // With a first letter s or u, the factors have half the size of the result.
  for (const auto &[name, op] : {std::pair("mul", Op::Add),
                                 {"madd", Op::Add},
                                 {"msub", Op::Sub},
                                 {"mneg", Op::Sub},
                                 {"smull", Op::Add},
                                 {"smaddl", Op::Add},
                                 {"smsubl", Op::Sub},
                                 {"umull", Op::Add},
                                 {"umaddl", Op::Add},
                                 {"umsubl", Op::Sub}})
    models[name] = [op, sign = name[0]](Execution &run) {
      const Value product = sign == 'm'
                                ? run.alu.apply(Op::Mul, run.read(1), run.read(2))
                                : run.alu.multiplyWidening(run.read(1), run.read(2), sign == 's');
      const bool isAlone = run.count() == 3;
      run.write(isAlone && op == Op::Add
                    ? product
                    : run.alu.apply(op, isAlone ? valueOf(0, run.size()) : run.read(3), product));
    };
  for (const auto &[name, op] : {std::pair("smulh", Op::MulHighS), {"umulh", Op::MulHighU}})
    models[name] = [op](Execution &run) { run.write(run.alu.apply(op, run.read(1), run.read(2))); };
  models["sdiv"] = models["udiv"] = [](Execution &run) {
    run.state.path.stop(Obstacle::Unsupported, "a division does not take constant time");
  };
}

void addConditionalModels(Models &models) {
  using Change = Value (*)(Alu &, View);
  const std::pair<std::string, Change> changes[] = {
      {"inc", [](Alu &alu, View x) { return alu.apply(Op::Add, x, valueOf(1, x.size())); }},
      {"inv", invert},
      {"neg", [](Alu &alu, View x) { return alu.apply(Op::Sub, valueOf(0, x.size()), x); }}};
  for (const auto &[suffix, change] : changes) {
    models["cs" + suffix] = [change](Execution &run) {
      run.write(run.alu.select(run.holds(run[3].word), run.read(1), change(run.alu, run.read(2))));
    };
    models["c" + suffix] = [change](Execution &run) {
      run.write(run.alu.select(run.holds(run[2].word), change(run.alu, run.read(1)), run.read(1)));
    };
  }
  models["csel"] = [](Execution &run) {
    run.write(run.alu.select(run.holds(run[3].word), run.read(1), run.read(2)));
  };
  models["cset"] = [](Execution &run) {
    run.write(run.alu.resize(run.holds(run[1].word), run.size(), false));
  };
  models["csetm"] = [](Execution &run) {
    run.write(run.alu.spread(run.holds(run[1].word), run.size()));
  };
  models["ccmp"] = [](Execution &run) { compareIf(run, Op::Sub); };
  models["ccmn"] = [](Execution &run) { compareIf(run, Op::Add); };
}

} // namespace

void addScalarModels(Models &models) {
  for (const Operation &operation : operations)
    models[operation.name] = [&operation](Execution &run) { compute(run, operation); };
  addBitModels(models);
  addMultiplyModels(models);
  addConditionalModels(models);
}

} // namespace bfly::verify::aarch64
