// LLVM's code generator, set up to keep the instructions as they are given.

#pragma once

#include "target/Platform.h"

#include "llvm/Support/Error.h"

#include <map>

namespace llvm {
class Module;
} // namespace llvm

namespace bfly {

/// Also sets the data layout, and asks for code that is position independent and hardened.
llvm::Error setTriple(llvm::Module &module, const Platform &platform, llvm::StringRef triple);

struct MachineCode {
  enum Form { Assembly, Object };
  std::string bytes;
  /// For each symbol, the most bytes that its own frame may have, within `stackUse`.
  std::map<std::string, uint64_t> frames;
  /// For each symbol, the bytes of stack that a call may touch.
  std::map<std::string, uint64_t> stackUse;
};

/// Takes the IR as text, so that what is compiled is exactly what was verified. Assembly opens
/// with the comment that the IR opens with. A triple, if given, replaces the IR's own. `finish`
/// sees the result beside the module that it came from.
llvm::Expected<MachineCode>
emitMachineCode(llvm::StringRef ir, const Platform &platform, MachineCode::Form form,
                llvm::StringRef otherTriple = "",
                llvm::function_ref<void(const llvm::Module &, MachineCode &)> finish = {});

} // namespace bfly
