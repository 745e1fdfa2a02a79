// A loop's body as the scheduler sees it: small records, since it tries hundreds of orders.

#pragma once

#include "target/Code.h"
#include "target/Core.h"

namespace bfly {

/// The position of an instruction in the body, before it is scheduled.
using VertexId = unsigned;
constexpr VertexId noVertex = UINT_MAX;

struct Vertex {
  enum Role : uint8_t { Compute, Store, Load, Constant, Carry };
  Role role = Compute;
  /// Null for what takes no port, such as a plain load.
  const Work *work = nullptr;
  /// As the unit of its first machine instruction has them.
  bool multiplies = false;
  bool isSlow = false;
  /// The first `operandCount` are its operands, each once.
  uint8_t operandCount = 0;
  std::array<VertexId, maxOperands> operands{};
  /// Which operands the instruction could read straight from memory.
  std::array<bool, maxOperands> folds{};
  /// The operand whose register it overwrites.
  VertexId tied = noVertex;
  /// Whether a constant is the same in every iteration.
  bool invariant = false;
  /// Whether an access may straddle two cache lines.
  bool straddles = false;
  /// For a load, the store that wrote its words just before.
  VertexId storedBy = noVertex;
  /// For a carry, the value that it takes into the next iteration.
  VertexId carried = noVertex;

  /// The rest are fetched when an instruction needs them.
  bool isScheduled() const { return role <= Store; }
  llvm::ArrayRef<VertexId> inputs() const { return {operands.data(), operandCount}; }
};

struct Graph {
  Graph(const Loop &loop, const Code &code);

  size_t size() const { return vertices.size(); }
  const Vertex &operator[](VertexId id) const { return vertices[id]; }

  const Loop &loop;
  unsigned registers;
  unsigned vectorBits;
  /// Whether any instruction of the target can read an operand from memory.
  bool foldsLoads;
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
