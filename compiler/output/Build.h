// All that goes into a generated file.

#pragma once

#include "target/Core.h"
#include "target/Platform.h"

namespace bfly {

/// A program's kernels on one target.
struct Variant {
  const Target *target = nullptr;
  std::vector<LoweredKernel> kernels;
};

struct Build {
  const Program *program = nullptr;
  const Cpu *cpu = nullptr;
  /// With several, each kernel takes the first that the processor can run. They share their orders.
  std::vector<Variant> variants;
  /// The system to write for, if not the platform's default.
  std::optional<std::string> otherTriple = {};
  /// Whether a shared library keeps the kernels to itself.
  bool hidden = false;
  /// Whether each kernel clears the stack and the registers that it used.
  bool wipes = false;
  /// Whether each kernel has the C signature that its `call` states. If not, all have the plain
  /// one.
  bool honoursCalls = false;
  /// For the comment that opens each file.
  std::string version = {};
  std::string command = {};

  const Platform &platform() const { return *variants.front().target->platform; }
  bool isScalar() const { return variants.front().target->isScalar(); }
  std::string triple() const { return otherTriple.value_or(platform().defaultTriple().str()); }

  /// One for each kernel. Their contracts hold for every variant.
  std::vector<const Plan *> plans() const {
    std::vector<const Plan *> result;
    for (const LoweredKernel &kernel : variants.front().kernels)
      result.push_back(kernel.plan);
    return result;
  }
};

} // namespace bfly
