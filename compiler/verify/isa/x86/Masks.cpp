// The models of instructions on one bit for each element: the mask registers, and blends by signs.

#include "verify/isa/x86/Execution.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

Bytes bitsOf(Alu &alu, View value) {
  Bytes bits;
  for (const Byte byte : value)
    for (unsigned bit = 0; bit < 8; ++bit)
      bits.push_back(alu.signOf(alu.shift(Op::Shl, byte, 7 - bit)));
  return bits;
}

Value valueFromBits(View bits, unsigned size) {
  Value value = valueOf(0, size);
  for (const auto &[index, bit] : enumerate(bits)) {
    Byte &byte = value[index / 8];
    byte = byte.kind == Byte::Known && bit.kind == Byte::Known
               ? Byte::known(byte.id | bit.id << index % 8)
               : blur(byte, bit);
  }
  return value;
}

Bytes signsOf(Alu &alu, View vector, unsigned element) {
  Bytes signs;
  for (unsigned at = 0; at < vector.size(); at += element)
    signs.push_back(alu.signOf(vector.slice(at, element)));
  return signs;
}

void addMaskRegisters(Models &models, const std::string &suffix, unsigned size) {
  const unsigned bits = 8 * size;
  const StringRef feature = size == 1 ? "avx512dq" : "";
  auto add = [&](const std::string &stem, std::function<void(Execution &)> model) {
    models[stem + suffix] = {Model::Scalar, std::move(model), feature};
  };
  add("kmov", [=](Execution &run) {
    const Bytes source =
        run.is(1, Operand::Mask) ? run.read(1, bits) : bitsOf(run.alu, run.read(1, size));
    if (run.is(0, Operand::Mask))
      return run.writeTruths(source);
    run.write(valueFromBits(source, std::max(run.size(), size)));
  });
  add("knot", [=](Execution &run) {
    run.writeTruths(
        to_vector(map_range(run.read(1, bits), [&](Byte bit) { return run.alu.negate(bit); })));
  });
  for (const auto &[name, op, negatesFirst] : {std::tuple("kand", Op::And, false),
                                               {"kandn", Op::And, true},
                                               {"kor", Op::Or, false},
                                               {"kxor", Op::Xor, false},
                                               {"kxnor", Op::Xor, true}})
    add(name, [=](Execution &run) {
      Bytes x = run.read(1, bits), y = run.read(2, bits);
      if (op == Op::Xor && run.areOneRegister(1, 2))
        x = y = Bytes(bits, Byte::known(0));
      for (auto [bit, other] : zip_equal(x, y))
        bit = run.alu.combine(op, negatesFirst ? run.alu.negate(bit) : bit, other);
      run.writeTruths(x);
    });
  for (const int direction : {-1, 1})
    add(direction < 0 ? "kshiftl" : "kshiftr", [=](Execution &run) {
      const Bytes source = run.read(1, bits);
      Bytes result(bits, Byte::known(0));
      for (unsigned index = 0; index < bits; ++index)
        if (const unsigned from = index + direction * run.immediate(); from < bits)
          result[index] = source[from];
      run.writeTruths(result);
    });
}

/// Each element is that of the second source where its truth holds, and else that of the first.
void blend(Execution &run, View truths, View first, unsigned element) {
  const Bytes second = run.read(2, run.size());
  Bytes result;
  for (unsigned index = 0; index < second.size() / element;) {
    // A mask of whole words may blend their bytes.
    const unsigned perWord = std::max(run.alu.words.width.bytes() / element, 1U);
    const unsigned count = index % perWord == 0 && all_equal(truths.slice(index, perWord)) &&
                                   truths[index].kind == Byte::Truth
                               ? perWord
                               : 1;
    append_range(result,
                 run.alu.select(truths[index], View(second).slice(index * element, count * element),
                                first.slice(index * element, count * element)));
    index += count;
  }
  run.writeTo(0, result);
}

void addBlends(Models &models) {
  for (const auto &[name, element] : {std::pair("pblendvb", 1), {"blendvps", 4}, {"blendvpd", 8}})
    models[name] = {Model::Binary,
                    [element](Execution &run) {
                      blend(run, signsOf(run.alu, run.read(3, run.size()), element),
                            run.read(1, run.size()), element);
                    },
                    "sse4"};
  for (const auto &[name, element] : {std::pair("pblendmb", 1),
                                      {"pblendmw", 2},
                                      {"pblendmd", 4},
                                      {"pblendmq", 8},
                                      {"blendmps", 4},
                                      {"blendmpd", 8}})
    models[name] = {Model::Binary, [element](Execution &run) {
                      Bytes truths;
                      for (unsigned index = 0; index < run.size() / element; ++index)
                        truths.push_back(run.keeps(index));
                      blend(run, truths,
                            run.instruction.zeroes ? Bytes(run.size(), Byte::known(0))
                                                   : run.read(1, run.size()),
                            element);
                    }};
}

/// The first elements of the source go to the places that the mask keeps, in turn.
void expand(Execution &run, unsigned element) {
  const Bytes source = run.read(1, run.size());
  Bytes result;
  for (unsigned index = 0, taken = 0; index < run.size() / element; ++index) {
    append_range(result, elementOf(source, taken, element));
    if (run.keeps(index).kind != Byte::Known)
      return run.refuse();
    taken += run.keeps(index).id;
  }
  run.write(result, element);
}

} // namespace

void addMaskModels(Models &models) {
  addBlends(models);
  for (const auto &[name, element] :
       {std::pair("pexpandd", 4), {"pexpandq", 8}, {"expandps", 4}, {"expandpd", 8}})
    models[name] = {Model::Unary, [element](Execution &run) { expand(run, element); }};
  for (const auto &[name, half] : {std::pair("kunpckbw", 8), {"kunpckwd", 16}, {"kunpckdq", 32}})
    models[name].run = [half](Execution &run) {
      Bytes bits = run.read(2, half);
      append_range(bits, run.read(1, half));
      run.writeTruths(bits);
    };
  for (const auto &[letter, size] : elementSizes) {
    const std::string suffix = letter;
    addMaskRegisters(models, suffix, size);
    const StringRef feature = size >= 4 ? "avx512dq" : "";
    models["pmov" + suffix + "2m"] = {
        Model::Unary,
        [size](Execution &run) { run.writeTruths(signsOf(run.alu, run.read(1), size)); }, feature};
    models["pmovm2" + suffix] = {Model::Unary,
                                 [size](Execution &run) {
                                   Bytes result;
                                   for (const Byte truth : run.read(1, run.size() / size))
                                     append_range(result, run.alu.spread(truth, size));
                                   run.write(result);
                                 },
                                 feature};
  }
  for (const auto &[name, element] : {std::pair("pmovmskb", 1), {"movmskps", 4}, {"movmskpd", 8}})
    models[name] = {Model::Unary, [element](Execution &run) {
                      run.write(valueFromBits(signsOf(run.alu, run.read(1), element),
                                              std::max(run.size(), 4U)));
                    }};
}

} // namespace bfly::verify::x86
