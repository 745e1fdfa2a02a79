// The models of vector instructions that compute: each element of the result from the same element
// of the sources, and a few that go across.

#include "verify/isa/x86/Execution.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

using Elementwise = std::function<Value(Alu &, View, View)>;

Elementwise plain(Op op) {
  return [op](Alu &alu, View x, View y) { return alu.apply(op, x, y); };
}

Value invert(Alu &alu, View x) { return alu.apply(Op::Xor, x, valueOf(-1, x.size())); }
Value negate(Alu &alu, View x) { return alu.apply(Op::Sub, valueOf(0, x.size()), x); }

Bytes mapElements(Alu &alu, View x, View y, unsigned element, const Elementwise &compute) {
  Bytes result;
  for (unsigned at = 0; at < x.size(); at += element)
    append_range(result, compute(alu, x.slice(at, element), y.slice(at, element)));
  return result;
}

/// One that `cancels` does not depend on its sources if they are one register.
Model binary(unsigned element, const Elementwise &compute, StringRef feature = {},
             bool cancels = false) {
  return {Model::Binary,
          [=](Execution &run) {
            const unsigned size = run[1].size;
            const bool isFixed = cancels && run.areOneRegister(1, 2);
            const Bytes zeros(size, Byte::known(0));
            const Bytes result = mapElements(run.alu, isFixed ? zeros : run.read(1),
                                             isFixed ? zeros : run.read(2, size), element, compute);
            if (!run.is(0, Operand::Mask))
              return run.write(result, element);
            Bytes truths;
            for (unsigned at = 0; at < size; at += element)
              truths.push_back(run.alu.truthOf(View(result).slice(at, element)));
            run.writeTruths(truths);
          },
          feature};
}

void addSumsAndProducts(Models &models) {
  for (const auto &[letter, size] : elementSizes) {
    const std::string suffix = letter;
    models["padd" + suffix] = binary(size, plain(Op::Add));
    models["psub" + suffix] = binary(size, plain(Op::Sub), {}, true);
    for (const auto &[name, op] : {std::pair("pmins", Op::MinS),
                                   {"pminu", Op::MinU},
                                   {"pmaxs", Op::MaxS},
                                   {"pmaxu", Op::MaxU}})
      models[name + suffix] =
          binary(size, plain(op), size == (name[4] == 's' ? 2 : 1) ? "" : "sse4");
    models["pabs" + suffix] = {Model::Unary,
                               [size](Execution &run) {
                                 const Bytes x = run.read(1, run.size());
                                 run.write(mapElements(run.alu, x, x, size,
                                                       [](Alu &alu, View a, View) {
                                                         return alu.apply(Op::MaxS, a,
                                                                          negate(alu, a));
                                                       }),
                                           size);
                               },
                               "sse4"};
    if (size <= 4)
      models["psign" + suffix] = binary(
          size,
          [](Alu &alu, View x, View y) {
            return alu.select(alu.signOf(y), negate(alu, x),
                              alu.select(alu.isZero(y), valueOf(0, x.size()), x));
          },
          "sse4");
    for (const auto &[name, op] : {std::pair("padds", Op::AddSatS),
                                   {"paddus", Op::AddSatU},
                                   {"psubs", Op::SubSatS},
                                   {"psubus", Op::SubSatU}})
      if (size <= 2)
        models[name + suffix] = binary(size, plain(op));
  }
  models["pmullw"] = binary(2, plain(Op::Mul));
  models["pmulld"] = binary(4, plain(Op::Mul), "sse4");
  models["pmullq"] = binary(8, plain(Op::Mul), "avx512dq");
  models["pmulhw"] = binary(2, plain(Op::MulHighS));
  models["pmulhuw"] = binary(2, plain(Op::MulHighU));
  models["pmulhrsw"] = binary(2, plain(Op::MulRound), "sse4");
  for (const bool isSigned : {false, true})
    models[isSigned ? "pmuldq" : "pmuludq"] = binary(
        8,
        [isSigned](Alu &alu, View x, View y) {
          return alu.multiplyWidening(x.take_front(4), y.take_front(4), isSigned);
        },
        isSigned ? "sse4" : "");
  const Elementwise pairs = [](Alu &alu, View x, View y) { return alu.multiplyPairs(x, y); };
  models["pmaddwd"] = binary(4, pairs);
  models["pmaddubsw"] = binary(
      2,
      [](Alu &alu, View x, View y) {
        auto product = [&](unsigned at) {
          return alu.apply(Op::Mul, alu.resize(x[at], 2, false), alu.resize(y[at], 2, true));
        };
        return alu.apply(Op::AddSatS, product(0), product(1));
      },
      "sse4");
  models["pdpwssd"] = {
      Model::Binary,
      [pairs](Execution &run) {
        const Bytes products =
            mapElements(run.alu, run.read(1, run.size()), run.read(2, run.size()), 4, pairs);
        run.write(mapElements(run.alu, run.read(0), products, 4, plain(Op::Add)), 4);
      },
      "vnni"};
}

void addComparisons(Models &models) {
  for (const auto &[letter, size] : elementSizes) {
    const std::string suffix = letter;
    auto compare = [size](Op op, bool swaps, bool negates) {
      return binary(
          size,
          [=](Alu &alu, View x, View y) {
            const Value mask = alu.apply(op, swaps ? y : x, swaps ? x : y);
            return negates ? invert(alu, mask) : mask;
          },
          size == 8 ? "sse4" : "", true);
    };
    models["pcmpgt" + suffix] = compare(Op::GreaterS, false, false);
    for (const Op greater : {Op::GreaterS, Op::GreaterU}) {
      const std::string type = (greater == Op::GreaterU ? "u" : "") + suffix;
      for (const bool negates : {false, true}) {
        const std::string stem = negates ? "pcmpn" : "pcmp";
        models[stem + "eq" += type] = compare(Op::Equal, false, negates);
        models[stem + "lt" += type] = compare(greater, true, negates);
        models[stem + "le" += type] = compare(greater, false, !negates);
      }
    }
    for (const bool negates : {false, true})
      models[(negates ? "ptestm" : "ptestnm") + suffix] =
          binary(size, [negates](Alu &alu, View x, View y) {
            const Value mask = alu.apply(Op::Equal, alu.apply(Op::And, x, y), valueOf(0, x.size()));
            return negates ? invert(alu, mask) : mask;
          });
  }
}

/// The function of the sources whose values are the bits of the table, by Shannon's expansion.
Value lookUp(Alu &alu, unsigned table, ArrayRef<View> sources, unsigned size) {
  const unsigned rows = 1 << sources.size(), half = rows / 2;
  if (table == 0 || table == maskTrailingOnes<unsigned>(rows))
    return valueOf(table == 0 ? 0 : -1, size);
  // Where one source alone sets a bit, a plain `or` says so, and single bits can be followed.
  for (unsigned source = 0; source < sources.size() && sources.size() > 1; ++source) {
    const unsigned step = half >> source;
    unsigned without = 0, count = 0;
    bool sets = true;
    for (unsigned row = 0; row < rows; ++row)
      if ((row & step) != 0)
        sets &= (table >> row & 1) != 0;
      else
        without |= (table >> row & 1) << count++;
    SmallVector<View, 3> others(sources);
    others.erase(others.begin() + source);
    if (sets)
      return alu.apply(Op::Or, sources[source], lookUp(alu, without, others, size));
  }
  const unsigned low = table & maskTrailingOnes<unsigned>(half), high = table >> half;
  auto rest = [&](unsigned part) { return lookUp(alu, part, sources.drop_front(), size); };
  if (low == high)
    return rest(low);
  return alu.apply(Op::Or, alu.apply(Op::And, sources[0], rest(high)),
                   alu.apply(Op::And, invert(alu, sources[0]), rest(low)));
}

void addLogic(Models &models) {
  const Elementwise andNot = [](Alu &alu, View x, View y) {
    return alu.apply(Op::And, invert(alu, x), y);
  };
  for (const auto &[name, compute] : {std::pair("and", plain(Op::And)),
                                      {"andn", andNot},
                                      {"or", plain(Op::Or)},
                                      {"xor", plain(Op::Xor)}}) {
    const std::string stem = name;
    const bool cancels = stem == "xor" || stem == "andn";
    models["p" + stem] = models["p" + stem + "q"] = binary(8, compute, {}, cancels);
    models["p" + stem + "d"] = binary(4, compute, {}, cancels);
    models[stem + "ps"] = binary(4, compute, "avx512dq", cancels);
    models[stem + "pd"] = binary(8, compute, "avx512dq", cancels);
  }
  for (const auto &[name, element] : {std::pair("pternlogd", 4U), {"pternlogq", 8U}})
    models[name] = {
        Model::Binary, [element](Execution &run) {
          const unsigned size = run.size();
          const Bytes x = run.read(0), y = run.read(1, size), z = run.read(2, size);
          Bytes result;
          for (unsigned index = 0; index < size / element; ++index)
            append_range(result, lookUp(run.alu, run.immediate(),
                                        {elementOf(x, index, element), elementOf(y, index, element),
                                         elementOf(z, index, element)},
                                        element));
          run.write(result, element);
        }};
}

Elementwise shiftBy(Op op) {
  return [op](Alu &alu, View x, View amount) {
    const std::optional<uint64_t> count = numberOf(amount);
    return count ? alu.shift(op, x, *count) : Value(x.size(), blur(x, amount));
  };
}

/// Every element goes by one count: an immediate, or the low 8 bytes of a vector.
Model shiftAll(unsigned element, const Elementwise &shift) {
  return {Model::Binary, [=](Execution &run) {
            const Bytes x = run.read(1, run.size());
            const Bytes amount = run.is(2, Operand::Immediate) ? Bytes{Byte::known(run.immediate())}
                                                               : run.read(2, 8);
            run.write(mapElements(run.alu, x, x, element,
                                  [&](Alu &alu, View a, View) { return shift(alu, a, amount); }),
                      element);
          }};
}

void addShifts(Models &models) {
  for (const auto &[letter, size] : drop_begin(elementSizes)) {
    const std::string suffix = letter;
    for (const auto &[name, op] :
         {std::pair("psll", Op::Shl), {"psrl", Op::ShrU}, {"psra", Op::ShrS}}) {
      models[name + suffix] = shiftAll(size, shiftBy(op));
      models[name + ("v" + suffix)] = binary(size, shiftBy(op));
    }
    for (const bool goesLeft : {false, true})
      if (size >= 4)
        models[(goesLeft ? "prol" : "pror") + suffix] =
            shiftAll(size, [goesLeft](Alu &alu, View x, View amount) {
              const unsigned bits = 8 * x.size(), count = amount[0].id % bits;
              return alu.apply(Op::Or, alu.shift(goesLeft ? Op::Shl : Op::ShrU, x, count),
                               alu.shift(goesLeft ? Op::ShrU : Op::Shl, x, bits - count));
            });
  }
}

/// In each block, the pieces of the first source and then those of the second each give one
/// element.
Model halving(unsigned element, const std::function<Value(Alu &, View)> &compute,
              StringRef feature) {
  return {Model::Binary,
          [=](Execution &run) {
            const Bytes x = run.read(1, run.size()), y = run.read(2, run.size());
            Bytes result;
            for (unsigned block = 0; block < x.size(); block += blockBytes)
              for (const View source : {View(x), View(y)})
                for (unsigned at = block; at < block + blockBytes; at += 2 * element)
                  append_range(result, compute(run.alu, source.slice(at, 2 * element)));
            run.write(result, element);
          },
          feature};
}

void leastAndItsPosition(Execution &run) {
  Alu &alu = run.alu;
  const Bytes x = run.read(1, blockBytes);
  Value least(elementOf(x, 0, 2)), position = valueOf(0, 2);
  for (unsigned index = 1; index < blockBytes / 2; ++index) {
    position = alu.select(alu.compare(Op::GreaterU, least, elementOf(x, index, 2)),
                          valueOf(index, 2), position);
    least = alu.apply(Op::MinU, least, elementOf(x, index, 2));
  }
  Bytes result(least);
  append_range(result, position);
  result.resize(blockBytes, Byte::known(0));
  run.write(result);
}

void addAcross(Models &models) {
  for (const auto &[name, element, toSigned] : {std::tuple("packsswb", 1, true),
                                                {"packuswb", 1, false},
                                                {"packssdw", 2, true},
                                                {"packusdw", 2, false}})
    models[name] = halving(
        element, [toSigned](Alu &alu, View x) { return alu.saturate(x, toSigned); },
        element == 2 && !toSigned ? "sse4" : "");
  for (const auto &[name, element, op] : {std::tuple("phaddw", 2, Op::Add),
                                          {"phaddd", 4, Op::Add},
                                          {"phsubw", 2, Op::Sub},
                                          {"phsubd", 4, Op::Sub}})
    models[name] = halving(
        element,
        [op, element](Alu &alu, View x) {
          return alu.apply(op, x.take_front(element), x.take_back(element));
        },
        "sse4");
  models["phminposuw"] = {Model::Unary, leastAndItsPosition, "sse4"};
}

} // namespace

void addArithmeticModels(Models &models) {
  for (const auto add : {addSumsAndProducts, addComparisons, addLogic, addShifts, addAcross})
    add(models);
}

} // namespace bfly::verify::x86
