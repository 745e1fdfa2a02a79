// The calls of lemmas on one path. Each is checked, and its effect is taken from its footprint.

#pragma once

#include "verify/trace/Tracer.h"

namespace bfly::verify {

/// The bytes of stack that the arguments of a call take.
int64_t stackArgumentBytes(size_t arguments, const Convention &convention);

class Callees {
public:
  /// `inputs` has what each input array held at the start.
  Callees(const Contract &contract, llvm::ArrayRef<std::vector<Byte>> inputs,
          const Processor &processor, State &state);

  /// The state is at the lemma's first instruction, and goes on after its return.
  void call(const Lemma &lemma);
  bool empty() const { return calls.calls.empty(); }
  /// Fails unless the outputs, and the flag if there is one, are those of calls.
  std::optional<Calls> finish(llvm::ArrayRef<View> outputs, View flag);

private:
  std::optional<Pointer> argument(unsigned position, const Argument &array, int64_t frame);
  std::optional<unsigned> bufferHolding(View bytes) const;
  void applyFootprint(const Footprint &footprint, int64_t top);

  const Contract &contract;
  llvm::ArrayRef<std::vector<Byte>> inputs;
  const Processor &processor;
  const Convention &convention;
  State &state;
  /// Each call has a new buffer for each output, wherever that lies.
  Calls calls;
};

} // namespace bfly::verify
