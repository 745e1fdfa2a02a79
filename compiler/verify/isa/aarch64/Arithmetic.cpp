// The models of NEON's arithmetic.

#include "verify/isa/aarch64/Execution.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

/// One lane of an instruction.
struct Lane {
  Execution &run;
  Alu &alu;
  unsigned index;
  unsigned count;

  /// Its element of an operand, where 0 is the destination as it was.
  Value operator[](unsigned position) const { return run.element(position, index, count); }
  Value apply(Op op, View x, View y) const { return alu.apply(op, x, y); }
  Value apply(Op op, View x, uint64_t y) const { return alu.apply(op, x, valueOf(y, x.size())); }
  Value invert(View x) const { return apply(Op::Xor, x, UINT64_MAX); }
  Value widen(View x, bool isSigned) const { return alu.resize(x, 2 * x.size(), isSigned); }
  unsigned distance() const { return run.immediate(2); }

  /// To the right, by 1 to all of its bits.
  Value shiftRounding(View x, unsigned by, bool isSigned) const {
    if (isSigned && by < 8 * x.size())
      return alu.shift(Op::ShrRound, x, by);
    const Op op = isSigned ? Op::ShrS : Op::ShrU;
    return apply(Op::Add, alu.shift(op, x, by), apply(Op::And, alu.shift(op, x, by - 1), 1));
  }
};

using Rule = std::function<Value(const Lane &)>;

void addLanewise(Models &models, const std::string &name, Rule rule) {
  models[name] = [rule = std::move(rule)](Execution &run) {
    run.writeLanes([&](unsigned index) { return rule({run, run.alu, index, run.lanes()}); });
  };
}

/// With a 2 after its name, it reads the upper halves of its narrower operands.
void addWidening(Models &models, const std::string &name, const Rule &rule) {
  addLanewise(models, name, rule);
  addLanewise(models, name + "2", rule);
}

/// The rule gives an element that is cut to half the size of its operands'. With a 2 after its
/// name, it writes the upper half of the register, and keeps the lower.
void addNarrowing(Models &models, const std::string &name, Rule rule) {
  models[name] = models[name + "2"] = [rule = std::move(rule)](Execution &run) {
    const unsigned count = run.lanes(1);
    Bytes bytes(View(run.read(0)).drop_back(count * run[0].element));
    for (unsigned index = 0; index < count; ++index)
      append_range(bytes, View(rule({run, run.alu, index, count})).take_front(run[0].element));
    run.write(bytes);
  };
}

void addSameSize(Models &models) {
  // clang-format off
  for (const auto &[name, op] : {
      std::pair("add", Op::Add), {"sub", Op::Sub}, {"mul", Op::Mul},
      {"sqdmulh", Op::MulDoubleSat}, {"sqrdmulh", Op::MulRoundSat},
      {"sqadd", Op::AddSatS}, {"uqadd", Op::AddSatU}, {"sqsub", Op::SubSatS}, {"uqsub", Op::SubSatU},
      {"smin", Op::MinS}, {"umin", Op::MinU}, {"smax", Op::MaxS}, {"umax", Op::MaxU},
      {"cmeq", Op::Equal}, {"cmgt", Op::GreaterS}, {"cmhi", Op::GreaterU}})
    addLanewise(models, name, [op](const Lane &in) { return in.apply(op, in[1], in[2]); });
  // clang-format on
  for (const auto &[name, op] : {std::pair("cmge", Op::GreaterS), {"cmhs", Op::GreaterU}})
    addLanewise(models, name,
                [op](const Lane &in) { return in.invert(in.apply(op, in[2], in[1])); });
  addLanewise(models, "cmlt", [](const Lane &in) { return in.apply(Op::GreaterS, in[2], in[1]); });
  addLanewise(models, "cmle",
              [](const Lane &in) { return in.invert(in.apply(Op::GreaterS, in[1], in[2])); });
  addLanewise(models, "cmtst", [](const Lane &in) {
    return in.invert(in.apply(Op::Equal, in.apply(Op::And, in[1], in[2]), uint64_t{0}));
  });
  addLanewise(models, "neg",
              [](const Lane &in) { return in.apply(Op::Sub, valueOf(0, in[1].size()), in[1]); });
  for (const auto &[name, op] : {std::pair("mla", Op::Add), {"mls", Op::Sub}})
    addLanewise(models, name, [op](const Lane &in) {
      return in.apply(op, in[0], in.apply(Op::Mul, in[1], in[2]));
    });
  for (const auto &[name, op] : {std::pair("shadd", Op::Add), {"shsub", Op::Sub}})
    addLanewise(models, name, [op](const Lane &in) {
      const Value sum = in.apply(op, in.widen(in[1], true), in.widen(in[2], true));
      return in.alu.resize(in.alu.shift(Op::ShrS, sum, 1), sum.size() / 2, false);
    });
}

/// These name bytes for their elements, but treat all bits alike, and so can go by whole words.
void addBitwise(Models &models) {
  auto define = [&](const char *name, std::function<Value(Alu &, View old, View x, View y)> rule) {
    models[name] = [rule = std::move(rule)](Execution &run) {
      // With an immediate, the destination is the first source too.
      std::array<Bytes, 3> all;
      for (auto [bytes, position] :
           zip_equal(all, std::array<size_t, 3>{0, run.count() - 2, run.count() - 1}))
        for (unsigned index = 0; index < run.lanes(); ++index)
          append_range(bytes, run.element(position, index, run.lanes()));
      Bytes result;
      for (unsigned at = 0; at < run.size(); at += integerBytes) {
        auto part = [&](View bytes) { return bytes.slice(at, integerBytes); };
        append_range(result, rule(run.alu, part(all[0]), part(all[1]), part(all[2])));
      }
      run.write(result);
    };
  };
  static constexpr auto invert = [](Alu &alu, View x) {
    return alu.apply(Op::Xor, x, valueOf(-1, x.size()));
  };
  static constexpr auto pick = [](Alu &alu, View mask, View x, View y) {
    return alu.apply(Op::Or, alu.apply(Op::And, x, mask), alu.apply(Op::And, y, invert(alu, mask)));
  };
  for (const auto &[name, op] : {std::pair("and", Op::And), {"orr", Op::Or}, {"eor", Op::Xor}})
    define(name, [op](Alu &alu, View, View x, View y) { return alu.apply(op, x, y); });
  for (const auto &[name, op] : {std::pair("bic", Op::And), {"orn", Op::Or}})
    define(name, [op](Alu &alu, View, View x, View y) { return alu.apply(op, x, invert(alu, y)); });
  define("mvn", [](Alu &alu, View, View, View y) { return invert(alu, y); });
  define("bsl", [](Alu &alu, View old, View x, View y) { return pick(alu, old, x, y); });
  define("bit", [](Alu &alu, View old, View x, View y) { return pick(alu, y, x, old); });
  define("bif", [](Alu &alu, View old, View x, View y) { return pick(alu, y, old, x); });
  addLanewise(models, "movi", [](const Lane &in) { return in[1]; });
  addLanewise(models, "mvni", [](const Lane &in) { return in.invert(in[1]); });
}

void addShifts(Models &models, const std::string &sign) {
  const bool isSigned = sign == "s";
  const Op right = isSigned ? Op::ShrS : Op::ShrU;
  const Rule plain = [=](const Lane &in) { return in.alu.shift(right, in[1], in.distance()); };
  const Rule rounding = [=](const Lane &in) {
    return in.shiftRounding(in[1], in.distance(), isSigned);
  };
  for (const auto &[stem, rule] : {std::pair(sign, plain), {sign + "r", rounding}}) {
    addLanewise(models, stem + "shr", rule);
    addLanewise(models, stem + "sra",
                [rule](const Lane &in) { return in.apply(Op::Add, in[0], rule(in)); });
  }
  // The distance is the low byte of each lane, and goes to the right if it is negative.
  addLanewise(models, sign + "shl", [=](const Lane &in) {
    const std::optional<uint64_t> low = numberOf(in[2].front());
    const int64_t by = SignExtend64<8>(low.value_or(0));
    return low ? in.alu.shift(by < 0 ? right : Op::Shl, in[1], std::abs(by))
               : Value(in[1].size(), blur(in[1], in[2]));
  });
  addWidening(models, sign + "shll", [=](const Lane &in) {
    return in.alu.shift(Op::Shl, in.widen(in[1], isSigned), in.distance());
  });
}

void addLong(Models &models, const std::string &sign) {
  const bool isSigned = sign == "s";
  const Rule product = [=](const Lane &in) {
    return in.alu.multiplyWidening(in[1], in[2], isSigned);
  };
  addWidening(models, sign + "mull", product);
  for (const auto &[name, accumulating, op] :
       {std::tuple("add", "mlal", Op::Add), {"sub", "mlsl", Op::Sub}}) {
    addWidening(models, sign + accumulating,
                [op, product](const Lane &in) { return in.apply(op, in[0], product(in)); });
    addWidening(models, sign + name + "l", [op, isSigned](const Lane &in) {
      return in.apply(op, in.widen(in[1], isSigned), in.widen(in[2], isSigned));
    });
    addWidening(models, sign + name + "w", [op, isSigned](const Lane &in) {
      return in.apply(op, in[1], in.widen(in[2], isSigned));
    });
  }
}

void addNarrow(Models &models) {
  addNarrowing(models, "xtn", [](const Lane &in) { return in[1]; });
  addNarrowing(models, "sqxtn", [](const Lane &in) { return in.alu.saturate(in[1], true); });
  addNarrowing(models, "shrn",
               [](const Lane &in) { return in.alu.shift(Op::ShrU, in[1], in.distance()); });
  addNarrowing(models, "rshrn",
               [](const Lane &in) { return in.alu.narrowRounding(in[1], in.distance()); });
  for (const auto &[name, op] : {std::pair("addhn", Op::Add), {"subhn", Op::Sub}})
    addNarrowing(models, name, [op](const Lane &in) {
      return in.alu.shift(Op::ShrU, in.apply(op, in[1], in[2]), 4 * in[1].size());
    });
}

/// An operation over all the lanes of a vector, and over each two neighbours of two vectors.
void addAcross(Models &models) {
  for (const auto &[name, op] : {std::pair("add", Op::Add),
                                 {"smin", Op::MinS},
                                 {"umin", Op::MinU},
                                 {"smax", Op::MaxS},
                                 {"umax", Op::MaxU}})
    models[std::string(name) + "v"] = models[std::string(name) + "p"] = [op](Execution &run) {
      Bytes all = run.read(1);
      if (run.count() == 3)
        append_range(all, run.read(2));
      const unsigned size = run[0].element, stretch = all.size() / run.lanes();
      run.writeLanes([&](unsigned index) {
        Value result(View(all).slice(index * stretch, size));
        for (unsigned at = size; at < stretch; at += size)
          result = run.alu.apply(op, result, View(all).slice(index * stretch + at, size));
        return result;
      });
    };
}

} // namespace

void addArithmeticModels(Models &models) {
  addSameSize(models);
  addBitwise(models);
  for (const char *sign : {"s", "u"}) {
    addShifts(models, sign);
    addLong(models, sign);
  }
  addLanewise(models, "shl",
              [](const Lane &in) { return in.alu.shift(Op::Shl, in[1], in.distance()); });
  models["shll"] = models["shll2"] = models["ushll"];
  addNarrow(models);
  addAcross(models);
}

} // namespace bfly::verify::aarch64
