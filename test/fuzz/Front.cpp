// Any bytes, taken as a program, must end in a ring-level program or in errors that can be printed.

#include "dsl/Parse.h"
#include "front/Elaborate.h"
#include "source/Sources.h"

#include "llvm/Support/raw_ostream.h"

using namespace bfly;

namespace {

llvm::Error translate(Sources &sources, llvm::StringRef bytes) {
  static const syntax::File prelude = cantFail(parse(preludeText()));
  BFLY_TRY(llvm::StringRef text, sources.add("<input>", bytes));
  BFLY_TRY(syntax::File file, parse(text));
  BFLY_TRY(Program program, elaborate(prelude, file));
  print(llvm::nulls(), program);
  return llvm::Error::success();
}

bool isInPrelude(llvm::SMLoc loc) {
  return preludeText().begin() <= loc.getPointer() && loc.getPointer() <= preludeText().end();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Sources sources;
  // An error of any other kind stops the run.
  llvm::handleAllErrors(translate(sources, {reinterpret_cast<const char *>(data), size}),
                        [&](const SourceError &error) {
                          if (error.diagnostic.message.empty())
                            std::abort();
                          if (!isInPrelude(error.diagnostic.loc))
                            sources.print(llvm::nulls(), "error", error.diagnostic);
                        });
  return 0;
}
