// Any bytes, taken as IR, must end in an error, or in verdicts that each give their grounds.

#include "verify/Verify.h"

#include "llvm/ADT/STLExtras.h"

using namespace bfly::verify;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // LLVM's reader needs a zero after the text.
  const std::string text(data, data + size);
  auto verdicts = verifyModule({text, "<input>"});
  const bool explained =
      verdicts ? !verdicts->empty() &&
                     llvm::none_of(*verdicts,
                                   [](const KernelVerdict &each) { return each.detail.empty(); })
               : !llvm::toString(verdicts.takeError()).empty();
  if (!explained)
    std::abort();
  return 0;
}
