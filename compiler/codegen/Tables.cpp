// Finds which loops each constant changes with, and gives it a place in the table for each of their
// iterations.

#include "codegen/Tables.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace bfly {
namespace {

/// For each loop of a nest, how many iterations of the nest lie between two of its own.
llvm::SmallVector<int64_t, 3> periodsOf(llvm::ArrayRef<unsigned> trips) {
  llvm::SmallVector<int64_t, 3> periods(trips.size(), 1);
  for (size_t loop = trips.size(); loop-- > 1;)
    periods[loop - 1] = periods[loop] * trips[loop];
  return periods;
}

/// The trips of the nest, with 1 for each loop that the constant does not change with.
llvm::SmallVector<unsigned, 3> shapeOf(const Instruction &constant, const Pass &pass,
                                       unsigned lanes) {
  llvm::SmallVector<unsigned, 3> shape;
  for (auto [trips, period] : llvm::zip(pass.trips, periodsOf(pass.trips))) {
    bool changes = false;
    for (size_t e = 0; e < constant.words.size(); ++e) {
      size_t turn = e / lanes / period % trips;
      changes |= constant.words[e] != constant.words[e - turn * period * lanes];
    }
    shape.push_back(changes ? trips : 1);
  }
  return shape;
}

} // namespace

void buildTable(Code &code) {
  const unsigned lanes = code.type.lanes, table = code.buffers.size();
  for (Loop &loop : code.loops) {
    std::map<llvm::SmallVector<unsigned, 3>, std::vector<Instruction *>> byShape;
    std::map<std::vector<uint32_t>, const Instruction *> firstLoads;
    for (Instruction &instruction : loop.body)
      if (instruction.kind == Instruction::Constant &&
          firstLoads.try_emplace(instruction.words, &instruction).second)
        byShape[shapeOf(instruction, loop.pass, lanes)].push_back(&instruction);

    for (const auto &[shape, constants] : byShape) {
      Access place{table, static_cast<int64_t>(code.table.size()), periodsOf(shape)};
      for (auto [stride, trips] : llvm::zip(place.strides, shape))
        stride *= trips == 1 ? 0 : constants.size() * lanes;
      for (Instruction *constant : constants) {
        constant->access = place;
        place.offset += lanes;
      }
      const Pass rows{shape};
      const Access iterationOf{0, 0, periodsOf(loop.pass.trips)};
      for (int64_t turn = 0; turn < rows.iterations(); ++turn)
        for (const Instruction *constant : constants)
          llvm::append_range(code.table,
                             llvm::ArrayRef(constant->words)
                                 .slice(rows.address(iterationOf, turn) * lanes, lanes));
    }
    for (Instruction &instruction : loop.body)
      if (instruction.kind == Instruction::Constant)
        instruction.access = firstLoads.at(instruction.words)->access;
  }
}

} // namespace bfly
