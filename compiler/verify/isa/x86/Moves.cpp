// The models of vector instructions that copy: whole vectors, parts of them, and elements that
// grow or shrink on the way.

#include "verify/isa/x86/Execution.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

Model wholeMove(unsigned element, bool isAligned) {
  return {Model::Unary, [=](Execution &run) {
            run.needsAlignment = isAligned;
            run.write(run.readKept(1, element), element);
          }};
}

/// The low bytes of the source, and zeros if there is room for more.
void moveLow(Execution &run, unsigned size) {
  Bytes bytes = run.read(1, size);
  bytes.resize(run.size(), Byte::known(0));
  run.write(bytes);
}

/// The first source, with `size` bytes from `from` on of the second in place of those at `to`.
void replace(Execution &run, unsigned to, unsigned from, unsigned size, unsigned element = 0) {
  Bytes bytes = run.read(1, run.size());
  const Bytes part = run.read(2, from + size);
  if (to + size > bytes.size())
    return run.refuse();
  copy(View(part).drop_front(from), bytes.begin() + to);
  run.write(bytes, element);
}

void addPartialMoves(Models &models) {
  for (const auto &[name, size] : {std::pair("movd", 4U), {"movq", 8U}})
    models[name] = {Model::Unary, [size](Execution &run) { moveLow(run, size); }};
  for (const auto &[name, size] : {std::pair("movss", 4U), {"movsd", 8U}})
    models[name] = {Model::Unary, [size](Execution &run) {
                      if (run.count() == 3)
                        return replace(run, 0, 0, size);
                      // The string instruction of that name has both operands in memory.
                      if (!run.is(0, Operand::Vector) && !run.is(1, Operand::Vector))
                        return run.refuse();
                      if (run.is(0, Operand::Memory) || run.is(1, Operand::Memory))
                        return moveLow(run, size);
                      run.state.write(run[0].start, run.read(1, size));
                    }};
  for (const auto &[name, half] :
       {std::pair("movlps", 0U), {"movlpd", 0U}, {"movhps", 8U}, {"movhpd", 8U}})
    models[name] = {Model::Binary, [half](Execution &run) {
                      if (!run.is(0, Operand::Memory))
                        return replace(run, half, 0, 8);
                      run.write(View(run.read(run.count() - 1, blockBytes)).slice(half, 8));
                    }};
  models["movlhps"] = {Model::Binary, [](Execution &run) { replace(run, 8, 0, 8); }};
  models["movhlps"] = {Model::Binary, [](Execution &run) { replace(run, 0, 8, 8); }};
}

Model insertion(unsigned size, unsigned element, StringRef feature) {
  return {Model::Binary,
          [=](Execution &run) {
            replace(run, run.immediate() * size % std::max(run.size(), 1U), 0, size, element);
          },
          feature};
}

Model extraction(unsigned size, unsigned element, StringRef feature) {
  return {Model::Unary,
          [=](Execution &run) {
            const Bytes source = run.read(1, std::max(run[1].size, size));
            Bytes part(View(source).slice(run.immediate() * size % source.size(), size));
            part.resize(run.size(), Byte::known(0));
            run.write(part, element);
          },
          feature};
}

Model broadcast(unsigned size, unsigned element, StringRef feature = {}) {
  return {Model::Unary,
          [=](Execution &run) {
            const Bytes part = run.read(1, size);
            Bytes result;
            while (result.size() < run.size())
              append_range(result, part);
            run.write(result, element);
          },
          feature};
}

/// The immediate has the element to take, the one to replace, and a bit for each that becomes 0.
void insertSingle(Execution &run) {
  const unsigned control = run.immediate(), from = run.is(2, Operand::Memory) ? 0 : control >> 6;
  Bytes bytes = run.read(1, blockBytes);
  copy(elementOf(run.read(2, 4 * from + 4), from, 4), bytes.begin() + 4 * (control >> 4 & 3));
  for (unsigned at = 0; at < blockBytes; ++at)
    if ((control >> at / 4 & 1) != 0)
      bytes[at] = Byte::known(0);
  run.write(bytes);
}

void addPieces(Models &models) {
  for (const auto &[letter, size] : elementSizes) {
    const std::string suffix = letter;
    models["pinsr" + suffix] = insertion(size, 0,
                                         size == 2   ? ""
                                         : size == 1 ? "sse4"
                                                     : "sse4 avx512dq");
    models["pextr" + suffix] = extraction(size, 0,
                                          size == 2   ? ""
                                          : size == 1 ? "sse4"
                                                      : "sse4 avx512dq");
    models["pbroadcast" + suffix] = broadcast(size, size);
  }
  models["insertps"] = {Model::Binary, insertSingle, "sse4"};
  models["extractps"] = extraction(4, 0, "sse4");
  models["broadcastss"] = broadcast(4, 4);
  models["broadcastsd"] = broadcast(8, 8);
  for (const std::string type : {"i", "f"})
    for (const auto &[shape, size, element] : {std::tuple("128", 16, 0),
                                               {"32x4", 16, 4},
                                               {"64x2", 16, 8},
                                               {"32x8", 32, 4},
                                               {"64x4", 32, 8}}) {
      const StringRef feature = size / std::max(element, 4) == 4 ? "" : "avx512dq";
      models["insert" + type + shape] = insertion(size, element, feature);
      models["extract" + type + shape] = extraction(size, element, feature);
      models["broadcast" + type + shape] = broadcast(size, element, feature);
    }
}

/// Each element goes from one size to another. A smaller result leaves zeros above it.
Model resizing(unsigned from, unsigned to, bool isSigned) {
  return {Model::Unary,
          [=](Execution &run) {
            const unsigned count = from < to ? run.size() / to : run[1].size / from;
            const Bytes source = run.read(1, count * from);
            Bytes result;
            for (unsigned index = 0; index < count; ++index)
              append_range(result, run.alu.resize(elementOf(source, index, from), to, isSigned));
            const bool fills = result.size() == run.size();
            result.resize(run.size(), Byte::known(0));
            run.write(result, fills ? to : 0);
          },
          "sse4"};
}

void clearVectors(Execution &run, unsigned kept) {
  for (unsigned number = 0; number < 16; ++number)
    run.state.write(vectorRegister(number).start + kept, Bytes(vectorBytes - kept, Byte::known(0)));
}

} // namespace

void addMoveModels(Models &models) {
  for (const auto &[name, element] :
       {std::pair("movdqa", 0), {"movdqa32", 4}, {"movdqa64", 8}, {"movaps", 4}, {"movapd", 8}})
    models[name] = wholeMove(element, true);
  for (const auto &[name, element] : {std::pair("movdqu", 0),
                                      {"movdqu8", 1},
                                      {"movdqu16", 2},
                                      {"movdqu32", 4},
                                      {"movdqu64", 8},
                                      {"movups", 4},
                                      {"movupd", 8}})
    models[name] = wholeMove(element, false);
  models["lddqu"] = {Model::Unary, wholeMove(0, false).run, "sse4"};
  addPartialMoves(models);
  addPieces(models);
  for (const auto &[small, from] : elementSizes)
    for (const auto &[large, to] : elementSizes)
      if (from < to) {
        models[std::string("pmovzx") + small + large] = resizing(from, to, false);
        models[std::string("pmovsx") + small + large] = resizing(from, to, true);
        models[std::string("pmov") + large + small] = resizing(to, from, false);
      }
  models["zeroupper"] = {Model::Unary, [](Execution &run) { clearVectors(run, blockBytes); }};
  models["zeroall"] = {Model::Unary, [](Execution &run) { clearVectors(run, 0); }};
}

} // namespace bfly::verify::x86
