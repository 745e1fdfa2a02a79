// The functions of some machine code that have claims, as kernels for the judge.

#pragma once

#include "verify/code/Claims.h"
#include "verify/code/Load.h"
#include "verify/import/ReadContract.h"
#include "verify/trace/Tracer.h"

#include "llvm/IR/LLVMContext.h"

#include <deque>

namespace bfly::verify {

class Functions {
public:
  struct Function {
    Claim claim;
    Address entry;
    /// Whether its own object makes the claim. Only then must it work in place too.
    bool isCarried = false;
    Kernel kernel{};
    /// Once it has been followed.
    std::optional<Traced> traced{};
    bool isBeingTraced = false;
  };

  explicit Functions(const Code &code) : code(code) {}

  /// Adds the claims that the objects carry. Those of internal functions serve as lemmas.
  llvm::Error addCarried();
  /// Fails if a carried claim is lacking for anything that could run.
  llvm::Error requireAllClaimed() const;
  /// Adds the claims in a text.
  llvm::Expected<std::vector<Function *>> addStated(llvm::MemoryBufferRef text);
  llvm::Expected<Function *> addStated(Claim claim);

  /// Follows it, the first time, and holds it to its claims other than the contract.
  const Traced &follow(Function &function);
  /// What a proof of it shows besides the contract, as a line.
  std::string describeConduct(const Function &function) const;

  std::deque<Function> all;

private:
  Function &add(Claim claim, Address entry, bool isCarried, bool isExported);
  std::optional<Lemma> findLemma(Address address, Path &path);
  std::optional<std::string> findBreach(const Function &function, const Footprint &footprint) const;
  Body bodyOf(Function &function);

  const Code &code;
  llvm::LLVMContext context;
  uint64_t room = maxOrderWords;
  std::map<Address, Function *> lemmas;
  std::map<const Kernel *, const llvm::MDNode *> identities;
  /// One for each path, of functions whose paths differ.
  std::deque<Kernel> paths;
  unsigned depth = 0;
};

} // namespace bfly::verify
