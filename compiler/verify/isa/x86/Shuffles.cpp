// The models of vector instructions that only pick elements. Each says which element of its two
// sources, laid end to end, goes to each place.

#include "verify/isa/x86/Execution.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

constexpr int zero = -1;

/// One element of a result.
struct Slot {
  /// Its position, and how many there are.
  int index;
  int count;
  int perBlock;
  int immediate;

  int inBlock() const { return index % perBlock; }
  /// The first of its block.
  int block() const { return index - inBlock(); }
  /// A group of bits of the immediate.
  int field(int number, int bits) const {
    return immediate >> (number * bits % 8) & ((1 << bits) - 1);
  }
};

using Pick = std::function<int(const Slot &)>;

void appendElement(Bytes &result, View sources, int index, unsigned element) {
  if (index == zero)
    result.append(element, Byte::known(0));
  else
    append_range(result, elementOf(sources, index, element));
}

Bytes concatenate(Bytes x, View y) {
  append_range(x, y);
  return x;
}

/// The instruction's mask goes by `masked`, if that is not the size of its elements.
Model fixed(Model::Form form, unsigned element, const Pick &pick, StringRef feature = {},
            unsigned masked = 0) {
  return {form,
          [=](Execution &run) {
            const unsigned size = run.size();
            const bool hasImmediate = run.is(run.count() - 1, Operand::Immediate);
            const Bytes first = run.read(1, size);
            const Bytes sources =
                concatenate(first, run.count() - hasImmediate == 3 ? run.read(2, size) : first);
            Slot slot{0, int(size / element), int(blockBytes / element),
                      hasImmediate ? run.immediate() : 0};
            Bytes result;
            for (; slot.index < slot.count; ++slot.index)
              appendElement(result, sources, pick(slot), element);
            run.write(result, masked != 0 ? masked : element);
          },
          feature};
}

/// The low byte of each element of `indices` stands in for the immediate.
void pickBy(Execution &run, View indices, View sources, unsigned element, const Pick &pick) {
  Bytes result;
  for (Slot slot{0, int(indices.size() / element), int(blockBytes / element), 0};
       slot.index < slot.count; ++slot.index) {
    const Byte index = indices[slot.index * element];
    slot.immediate = index.id;
    if (index.kind == Byte::Known)
      appendElement(result, sources, pick(slot), element);
    else
      result.append(element, blur(sources, index));
  }
  run.write(result, element);
}

void addUnpacks(Models &models) {
  for (const int half : {0, 1}) {
    const Pick pick = [half](const Slot &slot) {
      return slot.index % 2 * slot.count + slot.block() +
             (half * slot.perBlock + slot.inBlock()) / 2;
    };
    const std::string stem = half == 0 ? "unpckl" : "unpckh";
    for (const auto &[suffix, element] : {std::pair("bw", 1), {"wd", 2}, {"dq", 4}, {"qdq", 8}})
      models["p" + stem + suffix] = fixed(Model::Binary, element, pick);
    models[stem + "ps"] = fixed(Model::Binary, 4, pick);
    models[stem + "pd"] = fixed(Model::Binary, 8, pick);
    models[half == 0 ? "movsldup" : "movshdup"] = fixed(
        Model::Unary, 4, [half](const Slot &slot) { return slot.index / 2 * 2 + half; }, "sse4");
    models[half == 0 ? "pshuflw" : "pshufhw"] = fixed(Model::Unary, 2, [half](const Slot &slot) {
      return slot.inBlock() / 4 == half ? slot.index / 4 * 4 + slot.field(slot.index, 2)
                                        : slot.index;
    });
  }
  models["movddup"] = {Model::Unary,
                       [](Execution &run) {
                         const Bytes source = run.read(1, run.size() - std::min(run.size(), 8U));
                         Bytes result;
                         for (unsigned at = 0; at < source.size(); at += blockBytes)
                           append_range(result, concatenate(Bytes(View(source).slice(at, 8)),
                                                            View(source).slice(at, 8)));
                         run.write(result, 8);
                       },
                       "sse4"};
}

int withinFour(const Slot &slot) { return slot.index / 4 * 4 + slot.field(slot.index, 2); }
int withinTwo(const Slot &slot) { return slot.block() + slot.field(slot.index, 1); }

void addByImmediate(Models &models) {
  constexpr Model::Form binary = Model::Binary;
  models["pshufd"] = fixed(Model::Unary, 4, withinFour);
  models["shufps"] = fixed(binary, 4, [](const Slot &slot) {
    return slot.inBlock() / 2 * slot.count + withinFour(slot);
  });
  models["shufpd"] = fixed(
      binary, 8, [](const Slot &slot) { return slot.inBlock() * slot.count + withinTwo(slot); });
  for (const auto &[name, element] :
       {std::pair("pblendw", 2), {"pblendd", 4}, {"blendps", 4}, {"blendpd", 8}})
    models[name] = fixed(
        binary, element,
        [](const Slot &slot) { return slot.field(slot.index, 1) * slot.count + slot.index; },
        "sse4");
  models["pslldq"] = fixed(binary, 1, [](const Slot &slot) {
    return slot.inBlock() < slot.immediate ? zero : slot.index - slot.immediate;
  });
  models["psrldq"] = fixed(binary, 1, [](const Slot &slot) {
    return slot.inBlock() + slot.immediate >= slot.perBlock ? zero : slot.index + slot.immediate;
  });
  // In these the second source is the lower.
  models["palignr"] = fixed(
      binary, 1,
      [](const Slot &slot) {
        const int from = slot.inBlock() + slot.immediate;
        return from >= 2 * slot.perBlock
                   ? zero
                   : (1 - from / slot.perBlock) * slot.count + slot.block() + from % slot.perBlock;
      },
      "sse4");
  for (const auto &[name, element] : {std::pair("alignd", 4), {"alignq", 8}})
    models[name] = fixed(binary, element, [](const Slot &slot) {
      return (slot.count + slot.index + slot.immediate % slot.count) % (2 * slot.count);
    });

  for (const std::string type : {"i", "f"}) {
    models["perm2" + type + "128"] = fixed(binary, blockBytes, [](const Slot &slot) {
      const int control = slot.field(slot.index, 4);
      return control >= 8 ? zero : control % 4;
    });
    for (const auto &[shape, element] : {std::pair("32x4", 4), {"64x2", 8}})
      models["shuf" + type + shape] = fixed(
          binary, blockBytes,
          [](const Slot &slot) {
            return 2 * slot.index / slot.count * slot.count +
                   slot.field(slot.index, slot.count / 2);
          },
          {}, element);
  }
}

/// The last source has the indices, which stay within a block.
Model withinBlocks(unsigned element, const Pick &pick, StringRef feature = {}) {
  return {Model::Binary,
          [=](Execution &run) {
            pickBy(run, run.read(2, run.size()), run.read(1, run.size()), element, pick);
          },
          feature};
}

/// The positions are those of the operands with the indices and with the table.
Model across(unsigned element, unsigned indices, const std::vector<unsigned> &table) {
  return {Model::Binary,
          [=](Execution &run) {
            Bytes sources;
            for (const unsigned position : table)
              append_range(sources, run.read(position, run.size()));
            pickBy(run, run.read(indices, run.size()), sources, element,
                   [&](const Slot &slot) { return slot.immediate % (table.size() * slot.count); });
          },
          element == 1 ? "avx512vbmi" : ""};
}

Model either(const Model &withImmediate, const Model &withVector) {
  return {Model::Unary, [=](Execution &run) {
            (run.is(2, Operand::Immediate) ? withImmediate : withVector).run(run);
          }};
}

void addByVector(Models &models) {
  models["pshufb"] = withinBlocks(
      1,
      [](const Slot &slot) {
        return slot.immediate > INT8_MAX ? zero : slot.block() + slot.immediate % slot.perBlock;
      },
      "sse4");
  models["permilps"] =
      either(fixed(Model::Unary, 4, withinFour),
             withinBlocks(4, [](const Slot &slot) { return slot.block() + slot.field(0, 2); }));
  models["permilpd"] =
      either(fixed(Model::Unary, 8, withinTwo),
             withinBlocks(8, [](const Slot &slot) { return slot.block() + slot.field(1, 1); }));
  for (const auto &[letter, element] :
       {std::pair("b", 1), {"w", 2}, {"d", 4}, {"ps", 4}, {"q", 8}, {"pd", 8}}) {
    const std::string suffix = letter;
    const Model single = across(element, 1, {2});
    models["perm" + suffix] =
        element == 8 ? either(fixed(Model::Unary, 8, withinFour), single) : single;
    models["permi2" + suffix] = across(element, 0, {1, 2});
    models["permt2" + suffix] = across(element, 1, {0, 2});
  }
}

} // namespace

void addShuffleModels(Models &models) {
  for (const auto add : {addUnpacks, addByImmediate, addByVector})
    add(models);
}

} // namespace bfly::verify::x86
