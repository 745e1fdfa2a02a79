// Finds targets and processors by the names that users give them.

#pragma once

#include "target/Architecture.h"

namespace bfly {

llvm::ArrayRef<const Architecture *> architectures();

/// Whether its code is for the instruction set that this program runs on.
bool isOfHost(const Target &target);
/// That of the host, if bfly has it.
const Architecture &defaultArchitecture();
const Target &defaultTarget();
/// The target that C is written from, unless the scalar one is asked for.
const Target &targetForC();

/// What a value of --target stands for.
struct TargetChoice {
  const Architecture *architecture = nullptr;
  /// One, or for "dispatch" all of its architecture's, the fastest first.
  llvm::ArrayRef<const Target *> targets;
};
std::optional<TargetChoice> findTargets(llvm::StringRef name);
/// Every value of --target, from the default on.
std::vector<llvm::StringRef> targetNames();

/// Takes a processor's name or an alias. Null if the architecture has none such.
const Cpu *findCpu(const Architecture &architecture, llvm::StringRef name);

} // namespace bfly
