// Any bytes, taken as an object, must end in an error, or in verdicts that each give their grounds.

#include "verify/Verify.h"
#include "verify/object/Image.h"

#include "llvm/ADT/STLExtras.h"

using namespace bfly::verify;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string bytes(data, data + size);
  // Text would go to LLVM's assembler, in another process.
  if (!isBinary(bytes))
    return -1;
  auto verdicts = verifyCode({{bytes, "<input>"}});
  const bool explained =
      verdicts ? !verdicts->empty() &&
                     llvm::none_of(*verdicts,
                                   [](const KernelVerdict &each) { return each.detail.empty(); })
               : !llvm::toString(verdicts.takeError()).empty();
  if (!explained)
    std::abort();
  return 0;
}
