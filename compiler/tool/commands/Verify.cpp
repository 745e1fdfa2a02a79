// `bfly verify`: prints the verdict on each kernel of an IR file.

#include "verify/Verify.h"

#include "tool/Files.h"
#include "tool/Progress.h"
#include "tool/commands/Commands.h"

namespace bfly {
namespace {

constexpr size_t maxIRBytes = size_t{64} << 20;

llvm::Expected<std::vector<verify::KernelVerdict>> prove(llvm::StringRef ir,
                                                         const std::string &name) {
  const Progress progress("proving the code");
  return verify::verifyModule({ir, name});
}

} // namespace

llvm::Error verifyCommand(Session &session, const ProgramOptions &options) {
  const std::string &file = options.file;
  BFLY_TRY(llvm::StringRef ir, session.read(file, maxIRBytes));
  BFLY_TRY(auto verdicts, prove(ir, file == "-" ? "<stdin>" : file));
  std::string text;
  llvm::Error errors = llvm::Error::success();
  for (const verify::KernelVerdict &kernel : verdicts) {
    if (kernel.verdict == verify::Verdict::Proved) {
      text += kernel.symbol + ": proved\n" + kernel.contract + "  " + kernel.detail + "\n";
      continue;
    }
    const char *verdict = kernel.verdict == verify::Verdict::Refuted ? "refuted" : "not proved";
    errors = llvm::joinErrors(std::move(errors),
                              errorAt({}, kernel.symbol + " is " + verdict + ": " + kernel.detail));
  }
  return llvm::joinErrors(writeFiles({{"-", text}}, {}), std::move(errors));
}

} // namespace bfly
