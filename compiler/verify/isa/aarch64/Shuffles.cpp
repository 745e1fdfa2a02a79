// The models of NEON's instructions that only move bytes.

#include "verify/isa/aarch64/Execution.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

/// The sources before `end`, one after the other.
Bytes joinSources(Execution &run, unsigned end) {
  Bytes all;
  for (unsigned position = 1; position < end; ++position)
    append_range(all, run.read(position));
  return all;
}

/// Gives the element for a lane, as numbered across both sources.
using Pick = std::function<unsigned(Execution &, unsigned index)>;

void addPermutation(Models &models, const std::string &name, unsigned sources, Pick pick) {
  models[name] = [sources, pick = std::move(pick)](Execution &run) {
    const Bytes all = joinSources(run, sources + 1);
    const unsigned size = run[0].element;
    run.writeLanes([&](unsigned index) {
      return Value(View(all).slice(pick(run, index) * size % all.size(), size));
    });
  };
}

/// An index past the table gives 0, or with `keeps`, leaves the byte as it was.
void lookUp(Execution &run, bool keeps) {
  const Bytes table = joinSources(run, run.count() - 1), old = run.read(0),
              indices = run.read(run.count() - 1);
  run.writeLanes([&](unsigned index) {
    const std::optional<uint64_t> place = numberOf(indices[index]);
    const Byte outside = keeps ? old[index] : Byte::known(0);
    return Value{!place                  ? blur(table, {indices[index], outside})
                 : *place < table.size() ? table[*place]
                                         : outside};
  });
}

/// A register or a lane, to one of another size perhaps.
void move(Execution &run, bool isSigned) {
  run.write(run.alu.resize(run.read(1), run.size(), isSigned));
}

} // namespace

void addShuffleModels(Models &models) {
  for (const unsigned half : {0, 1}) {
    const std::string number = std::to_string(half + 1);
    addPermutation(models, "trn" + number, 2, [=](Execution &run, unsigned index) {
      return index % 2 * run.lanes() + (index & ~1U) + half;
    });
    addPermutation(models, "zip" + number, 2, [=](Execution &run, unsigned index) {
      return index % 2 * run.lanes() + (half * run.lanes() + index) / 2;
    });
    addPermutation(models, "uzp" + number, 2,
                   [=](Execution &, unsigned index) { return 2 * index + half; });
  }
  addPermutation(models, "ext", 2,
                 [](Execution &run, unsigned index) { return index + run.immediate(3); });
  for (const unsigned bits : {16, 32, 64})
    addPermutation(models, "rev" + std::to_string(bits), 1, [=](Execution &run, unsigned index) {
      return index ^ (bits / 8 / run[0].element - 1);
    });
  models["tbl"] = [](Execution &run) { lookUp(run, false); };
  models["tbx"] = [](Execution &run) { lookUp(run, true); };
  models["dup"] = [](Execution &run) {
    run.writeLanes([&](unsigned index) { return run.element(1, index, run.lanes()); });
  };
  models["mov"] = models["umov"] = models["fmov"] = [](Execution &run) { move(run, false); };
  models["smov"] = [](Execution &run) { move(run, true); };
}

} // namespace bfly::verify::aarch64
