// What writing IR and machine code needs to know of an architecture. Its targets share one.

#pragma once

#include "target/Code.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class InlineAsm;
class Module;
class Triple;
} // namespace llvm

namespace bfly {

class Platform {
public:
  virtual ~Platform() = default;

  // Systems.

  virtual llvm::StringRef defaultTriple() const = 0;
  /// The usual spelling of a triple. Fails unless bfly can write code for that system.
  virtual llvm::Expected<std::string> normaliseTriple(llvm::StringRef triple) const = 0;

  // LLVM's code generator.

  /// Registers its back end with LLVM.
  virtual void initialise() const = 0;
  /// LLVM's name for its least processor.
  virtual llvm::StringRef baseCpu() const = 0;
  /// Options that stop this back end from reordering instructions.
  virtual std::vector<const char *> codeGenOptions() const = 0;
  /// The bytes of stack that a call may touch besides the frame that LLVM reports.
  virtual uint64_t callOverhead() const = 0;

  /// Rust's macro that asks whether the processor has a feature. Empty if no target needs that.
  virtual llvm::StringRef rustFeatureTest() const { return ""; }
  /// What `global_asm!` must be told to read its assembly, each with a comma before it.
  virtual llvm::StringRef rustAssemblyOptions() const { return ""; }

  // IR.

  /// Adds the flags that ask for hardened code. The module has its triple already.
  virtual void markModule(llvm::Module &module) const = 0;
  /// Adds the attributes that let a function use a target's instructions.
  virtual void markFunction(llvm::Function &function, const Target &target) const = 0;
  /// Assembly that clears a function's registers, and as many bytes below the stack pointer as its
  /// one operand says.
  virtual llvm::InlineAsm *wipeAssembly(const llvm::Function &function) const = 0;

  // Ways to steer LLVM's code generator. A platform that needs none leaves them as they are.

  /// Whether LLVM might merge an instruction into a user of it, and make slower code of the two.
  virtual bool mayMerge(const Instruction &operand, const Instruction &user) const = 0;
  /// Hides where a vector comes from, and costs no instruction.
  virtual llvm::Value *fence(llvm::IRBuilderBase &builder, llvm::Value *vector) const;
  /// Shuffles a vector that has just been loaded, in a form that LLVM will make part of the load.
  virtual llvm::Value *pickAsLoaded(llvm::IRBuilderBase &builder, llvm::Value *vector,
                                    llvm::ArrayRef<int> mask) const;
  /// Is called after each computation of a scheduled body, with their number so far. It may add
  /// something that helps the processor along, and changes no value.
  virtual void afterComputation(llvm::IRBuilderBase &, unsigned) const {}

  /// Builds code that asks the processor what it has. The value is the number, from 1, of the first
  /// of the targets that it can run. The last runs anywhere, and is the default answer.
  virtual llvm::Value *buildChoice(llvm::IRBuilderBase &builder,
                                   llvm::ArrayRef<const Target *> targets) const;

  // Assembly as text.

  /// What starts a comment for the assembler.
  virtual llvm::StringRef commentMark(llvm::StringRef triple) const = 0;

  /// One system's part of a .S file.
  struct SourceSystem {
    /// For the preprocessor's #if.
    llvm::StringRef condition;
    llvm::StringRef triple;
  };
  virtual std::vector<SourceSystem> sourceSystems() const = 0;
};

/// Whether it names Linux or a BSD.
bool isUnixWithElf(const llvm::Triple &triple);

} // namespace bfly
