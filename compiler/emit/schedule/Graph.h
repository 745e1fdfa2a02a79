// A loop's body as the scheduler sees it: small records, since it tries hundreds of orders.

#pragma once

#include "emit/Code.h"
#include "target/Core.h"

namespace bfly {

/// The position of an instruction in the body, before it is scheduled.
using VertexId = unsigned;
constexpr VertexId noVertex = UINT_MAX;

struct Vertex {
  enum Role : uint8_t { Compute, Store, Load, Constant, Carry };
  Role role = Compute;
  Work work;
  /// Distinct, and then `noVertex`.
  std::array<VertexId, 2> operands{noVertex, noVertex};
  /// Which operands the instruction could read straight from memory.
  std::array<bool, 2> folds{};
  /// Whether a constant is the same in every iteration.
  bool invariant = false;
  /// Whether an access may straddle two cache lines.
  bool straddles = false;
  /// For a load, the store that wrote its words just before. For a carry, the carried value.
  VertexId source = noVertex;

  /// The rest are fetched when an instruction needs them.
  bool isScheduled() const { return role <= Store; }
  bool multiplies() const { return work.unit == Unit::Multiply || work.unit == Unit::WideMultiply; }
  llvm::ArrayRef<VertexId> inputs() const {
    return {operands.data(), operands[0] == noVertex ? 0U : operands[1] == noVertex ? 1U : 2U};
  }
};

struct Graph {
  Graph(const Loop &loop, const Code &code);

  size_t size() const { return vertices.size(); }
  const Vertex &operator[](VertexId id) const { return vertices[id]; }

  const Loop &loop;
  unsigned registers;
  unsigned vectorBits;
  /// The scalar instructions of one iteration.
  unsigned overhead = 0;
  std::vector<Vertex> vertices;
  /// For each vertex, the scheduled ones that must come before it.
  std::vector<llvm::SmallVector<VertexId, 2>> needs;
  std::vector<VertexId> carries;
};

/// Every scheduled vertex, each after those that it needs.
using Sequence = std::vector<VertexId>;

} // namespace bfly
