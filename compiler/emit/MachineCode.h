// LLVM's code generator, set up to keep the instructions as they are given.

#pragma once

#include "llvm/Support/Error.h"

#include <map>

namespace llvm {
class Module;
} // namespace llvm

namespace bfly {

/// Fails unless the triple is for Linux, a BSD, macOS or Windows on x86-64.
llvm::Expected<std::string> normaliseTriple(llvm::StringRef triple);

/// Also sets the data layout, and asks for position-independent code that is fit for CET, the
/// checks that x86 processors make on indirect branches and returns.
llvm::Error setTriple(llvm::Module &module, llvm::StringRef triple);

struct MachineCode {
  enum Form { Assembly, Object };
  std::string bytes;
  /// For each symbol, the most bytes that its own frame may have, within `stackUse`.
  std::map<std::string, uint64_t> frames;
  /// For each symbol, the bytes of stack that a call may touch.
  std::map<std::string, uint64_t> stackUse;
};

/// Takes the IR as text, so that what is compiled is exactly what was verified. Assembly opens
/// with the comment that the IR opens with. A triple, if given, replaces the IR's own.
llvm::Expected<MachineCode> emitMachineCode(llvm::StringRef ir, MachineCode::Form form,
                                            llvm::StringRef otherTriple = "");

} // namespace bfly
