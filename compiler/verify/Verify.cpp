#include "verify/Verify.h"

#include "verify/Dispatch.h"
#include "verify/Judge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int maxNesting = 200;

/// LLVM's parser recurses on brackets, and would run out of stack.
bool nestsTooDeep(StringRef text) {
  int depth = 0;
  char skipTo = 0;
  for (const char c : text) {
    if (skipTo != 0)
      skipTo = c == skipTo || (skipTo == '\n' && c == '\r') ? 0 : skipTo;
    else if (c == '"' || c == ';')
      skipTo = c == ';' ? '\n' : c;
    else if (c == '(' || c == '[' || c == '{' || c == '<')
      ++depth;
    else if (c == ')' || c == ']' || c == '}' || c == '>')
      --depth;
    if (depth > maxNesting)
      return true;
  }
  return false;
}

Error parse(MemoryBufferRef text, Module &module) {
  if (nestsTooDeep(text.getBuffer()))
    return createStringError("not valid IR: it nests more than " + Twine(maxNesting) + " deep");
  // The lexer needs a null at the end, which the copy has.
  SourceMgr sources;
  const unsigned id = sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(text.getBuffer(), text.getBufferIdentifier()), SMLoc());
  SMDiagnostic diagnostic;
  // Upgrading debug information would abort on an invalid module.
  if (LLParser(sources.getMemoryBuffer(id)->getBuffer(), sources, diagnostic, &module, nullptr,
               module.getContext())
          .Run(/*UpgradeDebugInfo=*/false))
    return createStringError(formatv("not valid IR: line {0}, column {1}: {2}",
                                     diagnostic.getLineNo(), diagnostic.getColumnNo() + 1,
                                     diagnostic.getMessage()));
  std::string complaints;
  raw_string_ostream stream(complaints);
  if (llvm::verifyModule(module, &stream))
    return createStringError("not valid IR: " + StringRef(complaints).split('\n').first);
  return Error::success();
}

bool hasKnownFormat(const Module &module) {
  const NamedMDNode *format = module.getNamedMetadata("bfly.format");
  if (!format || format->getNumOperands() != 1 || format->getOperand(0)->getNumOperands() != 1)
    return false;
  const auto *number =
      mdconst::dyn_extract_or_null<ConstantInt>(format->getOperand(0)->getOperand(0));
  // Format 2 only adds to format 1, so one reader serves both.
  return number && (number->equalsInt(1) || number->equalsInt(2));
}

/// Refuses every way to hold code, or to run it, other than as a kernel.
Error checkModule(const Module &module) {
  bool hasKernel = false;
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    hasKernel |= !function.hasLocalLinkage();
    if (!function.hasMetadata("bfly.contract"))
      if (Error error = admitChooser(function))
        return createStringError("@" + function.getName() +
                                 " has no contract, and does more than "
                                 "choose a kernel: " +
                                 toString(std::move(error)));
    // An internal function is judged only where it is called.
    if (function.hasLocalLinkage() && function.hasAddressTaken())
      return createStringError("@" + function.getName() + " may run code other than by a call");
  }
  if (!hasKernel)
    return createStringError("the module has no kernel");
  if (!hasKnownFormat(module))
    return createStringError("the module does not declare !bfly.format 1 or 2");
  if (!module.getModuleInlineAsm().empty() || !module.alias_empty() || !module.ifunc_empty())
    return createStringError("the module has assembly, an alias or an ifunc, with no contract");
  for (const GlobalVariable &global : module.globals())
    if (global.hasSection() || global.hasImplicitSection() || global.getName().starts_with("llvm."))
      return createStringError("@" + global.getName() + " may hold or run code with no contract");
  return Error::success();
}

/// The same text always gets the same points, and any edit aimed at them gets new ones.
Random seedFrom(StringRef text) {
  const std::array<uint8_t, 32> digest = SHA256::hash(arrayRefFromStringRef(text));
  std::seed_seq seed(digest.begin(), digest.end());
  return Random(seed);
}

} // namespace

Expected<std::vector<KernelVerdict>> verifyModule(MemoryBufferRef text) {
  LLVMContext context;
  Module module(text.getBufferIdentifier(), context);
  if (Error error = parse(text, module))
    return error;
  if (Error error = checkModule(module))
    return error;

  Contracts contracts;
  for (const Function &function : module) {
    if (function.isDeclaration() || !function.hasMetadata("bfly.contract"))
      continue;
    Expected<Contract> contract = readContract(*function.getMetadata("bfly.contract"));
    if (!contract)
      return createStringError("the contract of @" + function.getName() +
                               " is not valid: " + toString(contract.takeError()));
    contracts.insert({&function, std::move(*contract)});
  }

  Judge judge(contracts, seedFrom(text.getBuffer()));
  std::vector<KernelVerdict> verdicts;
  for (const Function *kernel : make_first_range(contracts))
    if (!kernel->hasLocalLinkage())
      verdicts.push_back(judge.verdictOn(*kernel));
  return verdicts;
}

} // namespace bfly::verify
