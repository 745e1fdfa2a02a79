// Follows a function from its entry to its return, on every path.

#pragma once

#include "verify/machine/Kernel.h"
#include "verify/spec/Signature.h"
#include "verify/trace/Processor.h"

namespace bfly::verify {

/// What a function does to the machine besides its result, over all paths.
struct Footprint {
  /// Each covers those before it: a byte that is cleared on one path may be kept on another.
  enum Effect : uint8_t { Keeps, Clears, Overwrites, LeavesSecret };

  /// Below the caller's stack pointer: how far it goes, and how far it leaves secrets.
  int64_t stackDepth = 0;
  int64_t secretDepth = 0;
  /// On each byte of the register file. The flag that it returns counts as no secret.
  std::vector<Effect> effects;
  /// With an instruction that needs each. What it calls after a choice is left out.
  std::map<llvm::StringRef, std::string> features;
  /// An instruction that would go wrong if the output were in place of an input.
  std::optional<std::string> hazard;
};

/// A function with a plain signature, which is proved by itself. A call of it is not followed.
struct Lemma {
  const Kernel *kernel = nullptr;
  const Footprint *footprint = nullptr;
};

struct Traced {
  /// Its reason names the instruction. If there is one, the rest is incomplete.
  std::optional<Obstacle> obstacle;
  /// What each path computes, without repeats: a trace, or calls.
  std::vector<Body> bodies;
  Footprint footprint;
};

struct Subject {
  Address entry;
  const Contract &contract;
  const Signature &signature;
  /// Gives the lemma that starts at an address, if any, or stops the path.
  llvm::function_ref<std::optional<Lemma>(Address, Path &)> findLemma;
};

/// The traces refer to the image and the processor.
Traced trace(const Subject &subject, const Image &image, Processor &processor);

} // namespace bfly::verify
