// The stages, from the outside in. Those on the outputs need the ranges of the words in between.

#include "verify/encoding/Decode.h"

using namespace llvm;

namespace bfly::verify {

Expected<Decoded> decode(const Trace &trace, const Contract &contract, Examiner examine) {
  Expected<Decoded> result = Decoded{trace, contract};
  if (any_of(contract.inputs, std::mem_fn(&Argument::isEncoded)))
    result = unpackInputs(*result);
  if (result && any_of(result->contract.inputs, std::mem_fn(&Argument::compressed)))
    result = decompressInputs(*result);
  if (!result || none_of(contract.outputs, std::mem_fn(&Argument::isEncoded)))
    return result;

  const Findings findings = examine(result->trace, result->contract);
  if (any_of(contract.outputs, std::mem_fn(&Argument::packed)))
    result = unpackOutputs(*result, findings.facts);
  if (result && any_of(contract.outputs, std::mem_fn(&Argument::compressed)))
    result = decompressOutputs(*result, findings);
  return result;
}

} // namespace bfly::verify
