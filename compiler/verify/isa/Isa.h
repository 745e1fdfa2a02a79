// What IR for one instruction set may hold, and how its machine code is read. Anything that is in
// no such row is refused.

#pragma once

#include "verify/spec/Word.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <optional>
#include <vector>

namespace llvm {
class CallInst;
} // namespace llvm

namespace bfly::verify {

class Processor;
struct Image;

/// How its machine code is read.
struct CodeReader {
  /// ELF's number for it.
  unsigned machine = 0;
  /// For which its assembly is read.
  llvm::StringRef triple;
  /// The test in the `#if` under which a .S file of bfly's has the code for ELF.
  llvm::StringRef elfCondition;
  void (*initialise)() = nullptr;
  std::unique_ptr<Processor> (*makeProcessor)(const Image &) = nullptr;
};

struct Isa {
  /// The first part of its triples.
  std::vector<llvm::StringRef> names;
  /// Target features that change neither the processor's mode nor the calling convention, and add
  /// no calls.
  std::vector<llvm::StringRef> features;
  /// A compiler replaces a module's data layout by its own without a word. So the only terms
  /// admitted are those that change no size or offset that a kernel could use.
  std::vector<llvm::StringRef> layoutTerms;
  /// Intrinsics that are one operation on two vectors of words.
  std::vector<std::pair<llvm::StringRef, Op>> intrinsics = {};

  /// Intrinsics that multiply signed words, and add each two neighbouring products in a double
  /// word.
  std::vector<llvm::StringRef> pairProducts = {};

  /// Intrinsics that shift a signed word right, with rounding, by minus their second operand.
  std::vector<llvm::StringRef> roundingShifts = {};

  /// Intrinsics that clamp signed 16-bit words to unsigned bytes. Each 16 bytes of the result come
  /// from those of the first operand, and then of the second.
  std::vector<llvm::StringRef> bytePacks = {};

  /// Intrinsics that multiply unsigned bytes by signed ones, and add each two neighbouring products
  /// with saturation, in 16 bits.
  std::vector<llvm::StringRef> bytePairProducts = {};

  // Inline assembly. Each may be null.

  /// Whether it has no effect at all.
  bool (*doesNothing)(const llvm::CallInst &) = nullptr;
  /// Whether it only asks what the processor can do. Its arguments are checked elsewhere.
  bool (*asksTheCpu)(const llvm::CallInst &) = nullptr;
  /// Whether it only clears the dead stack and the registers that a caller may not rely on.
  bool (*wipes)(const llvm::CallInst &) = nullptr;

  std::optional<CodeReader> code = {};

  std::optional<Op> operationOf(llvm::StringRef intrinsic) const;
};

/// Whether a call of an architecture's wipe is in a function for that architecture that keeps
/// nothing below its stack pointer, and clears no more than a kernel may have.
bool mayWipe(const llvm::CallInst &call, llvm::Triple::ArchType architecture);

} // namespace bfly::verify
