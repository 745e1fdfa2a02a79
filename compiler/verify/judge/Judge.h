// Reaches the verdict on a kernel, by the rule for its kind: code on words, phases, or a
// dispatcher.

#pragma once

#include "verify/judge/Verdict.h"
#include "verify/machine/Kernel.h"
#include "verify/routine/Cone.h"
#include "verify/spec/Points.h"

#include <map>

namespace bfly::verify {

class Judge {
public:
  Judge(Random random, Summarisers &summarisers) : random(random), summarisers(summarisers) {}

  KernelVerdict verdictOn(const Kernel &kernel);

private:
  struct Ruling {
    Verdict verdict = Verdict::NotProved;
    std::string detail;
    /// The error of a proof. Of several, the largest counts and not their sum: a wrong kernel has
    /// some one wrong part, and passes only if that part does.
    unsigned errorBits = 0;
    /// Whether the kernel picks among others at run time.
    bool chooses = false;
    /// Whether no part of the proof has random points.
    bool isExact = false;
    /// One that refutes machine code.
    Inputs counterexample{};
  };

  const Ruling &rule(const Kernel &kernel);
  llvm::Expected<Ruling> ruleByKind(const Kernel &kernel);
  Summariser &summariserFor(Field field);
  Ruling ruleOnWords(Program &program, const Contract &contract, Points points, const Trace *trace);
  Ruling ruleOn(Program &program, const Contract &contract, Points points);
  Ruling ruleOn(const Trace &trace, const Contract &contract, Points points);
  static Ruling ruleOn(const Obstacle &obstacle, const Contract &contract, Points points);
  Ruling ruleOn(const Calls &calls, const Contract &contract, Points points);
  Ruling ruleOn(const Dispatcher &dispatcher, const Contract &contract, Points points);
  Ruling relyOn(llvm::ArrayRef<const Kernel *> callees, Ruling ruling, bool mayChoose);

  Random random;
  std::map<const Kernel *, Ruling> rulings;
  Summarisers &summarisers;
  unsigned depth = 0;
};

} // namespace bfly::verify
