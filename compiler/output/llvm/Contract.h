// Writes a kernel's contract into the IR or beside machine code, in the format of docs/contract.md.

#pragma once

#include "ir/Program.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class LLVMContext;
class MDNode;
class Module;
} // namespace llvm

namespace bfly {

/// `orders` has one for the output, and one for each argument.
llvm::MDNode *buildContract(llvm::LLVMContext &context, const Program &program,
                            const Kernel &kernel, llvm::ArrayRef<Order> orders);
/// Its C arguments, and their alignment.
llvm::MDNode *buildCall(llvm::LLVMContext &context, const Program &program, const Kernel &kernel);

void attachContract(llvm::Function &function, const Program &program, const Kernel &kernel,
                    llvm::ArrayRef<Order> orders);

void attachCall(llvm::Function &function, const Program &program, const Kernel &kernel);

/// What is claimed of one function of machine code. Nothing is claimed by a part that is missing.
struct Claim {
  std::string symbol;
  llvm::MDNode *contract = nullptr;
  /// Null for the plain call.
  llvm::MDNode *call = nullptr;
  std::optional<uint64_t> stackBytes;
  /// The extensions that it may use, as LLVM lists them.
  std::optional<std::string> features;
  bool wipes = false;
};

/// As text, for an object to carry or for the verifier to hold other code to. `source` is the
/// module that the contracts are from, if there is one.
std::string writeClaims(llvm::LLVMContext &context, llvm::ArrayRef<Claim> claims,
                        const llvm::Module *source = nullptr);

/// Fails if the kernel's contract is beyond the verifier's limits, whatever its code will be.
llvm::Error checkProvable(const Program &program, const Kernel &kernel);

} // namespace bfly
