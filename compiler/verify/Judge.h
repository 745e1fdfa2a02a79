// Reaches the verdict on a kernel, by the rule for its kind: code on words, phases, or a
// dispatcher.

#pragma once

#include "verify/Calls.h"
#include "verify/Cone.h"
#include "verify/Points.h"
#include "verify/Verify.h"

#include <map>

namespace bfly::verify {

class Judge {
public:
  Judge(const Contracts &contracts, Random random) : contracts(contracts), random(random) {}

  KernelVerdict verdictOn(const llvm::Function &kernel);

private:
  struct Ruling {
    Verdict verdict = Verdict::NotProved;
    std::string detail;
    /// The error of a proof. Of several, the largest counts and not their sum: a wrong kernel has
    /// some one wrong part, and passes only if that part does.
    unsigned errorBits = 0;
  };

  const Ruling &rule(const llvm::Function &kernel);
  llvm::Expected<Ruling> ruleByKind(const llvm::Function &kernel);
  llvm::Expected<Ruling> ruleOnCode(const llvm::Function &kernel, const Contract &contract,
                                    Points points);
  llvm::Expected<Ruling> ruleOnPhases(const llvm::Function &kernel, const Contract &contract,
                                      Points points);
  Ruling relyOn(llvm::ArrayRef<const llvm::Function *> callees, Ruling ruling);

  const Contracts &contracts;
  Random random;
  std::map<const llvm::Function *, Ruling> rulings;
  /// By q and width. Kernels of one ring repeat each other's routines.
  std::map<std::pair<uint32_t, unsigned>, Summariser> summarisers;
  unsigned depth = 0;
};

} // namespace bfly::verify
