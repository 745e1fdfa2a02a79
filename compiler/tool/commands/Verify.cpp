// `bfly verify`: prints the verdict on each kernel of some IR or machine code.

#include "verify/Verify.h"

#include "tool/OtherCode.h"
#include "tool/Progress.h"
#include "tool/commands/Commands.h"
#include "verify/object/Image.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::Expected;
using llvm::StringRef;

namespace bfly {
namespace {

/// By its suffix, or else by whether a line starts with a directive such as `.text`.
bool isIR(llvm::MemoryBufferRef file) {
  const StringRef suffix = llvm::sys::path::extension(file.getBufferIdentifier());
  auto isDirective = [](StringRef line) {
    return line.ltrim().starts_with(".") && !line.contains(':');
  };
  return !verify::isBinary(file.getBuffer()) &&
         (suffix == ".ll" || (!suffix.equals_insensitive(".s") &&
                              llvm::none_of(llvm::split(file.getBuffer(), '\n'), isDirective)));
}

Expected<std::vector<verify::KernelVerdict>> prove(Session &session, const VerifyOptions &options) {
  BFLY_TRY(const auto files, readCodeFiles(session, options.code));
  const bool hasIR = llvm::any_of(files, isIR);
  if (hasIR && (files.size() > 1 || !options.file.empty()))
    return usageError(llvm::find_if(files, isIR)->getBufferIdentifier() +
                          " is not machine code, and IR is verified alone",
                      "give objects, archives or assembly, or else one .ll file and no program");
  std::string claims;
  if (!options.file.empty()) {
    BFLY_TRY(auto pipeline, Pipeline::open(session, options));
    BFLY_TRY(claims, claimsOf(*pipeline, options.wipe));
  }
  const Progress progress("proving the code");
  if (claims.empty())
    return hasIR ? verify::verifyModule(files[0]) : verify::verifyCode(files);
  return verify::verifyCode(files, llvm::MemoryBufferRef(claims, options.file));
}

} // namespace

llvm::Error verifyCommand(Session &session, const VerifyOptions &options) {
  BFLY_TRY(auto verdicts, prove(session, options));
  return printVerdicts(verdicts, true);
}

} // namespace bfly
