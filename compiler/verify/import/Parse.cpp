// Screens the text for what would be too deep or too large, and only then gives it to LLVM's
// parser.

#include "verify/import/Parse.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int maxNesting = 200;
constexpr unsigned maxDefinitions = 8192;
constexpr size_t maxLengthDigits = 4;
constexpr size_t maxNameDigits = 9;

/// LLVM recurses on brackets and along chains of metadata or types, and writes out every element of
/// a constant vector.
Error screen(StringRef text) {
  int depth = 0;
  unsigned definitions = 0;
  char previous = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const StringRef rest = text.drop_front(at);
    if (c == ';' || c == '"' || rest.starts_with("/*")) {
      const size_t end = c == ';' ? rest.find_first_of("\n\r")
                                  : rest.find(c == '"' ? "\"" : "*/", c == '"' ? 1 : 2);
      at += std::min(end, rest.size()) + (c == '/' ? 1 : 0);
      continue;
    }
    if (isSpace(c) || c == 0)
      continue;
    if (c == '(' || c == '[' || c == '{' || c == '<')
      ++depth;
    else if (c == ')' || c == ']' || c == '}' || c == '>')
      --depth;
    if (depth > maxNesting)
      return createStringError("not valid IR: it nests more than " + Twine(maxNesting) + " deep");
    if (previous == '=' && (c == '!' || rest.starts_with("distinct") || rest.starts_with("type")) &&
        ++definitions > maxDefinitions)
      return createStringError("the module has over " + Twine(maxDefinitions) +
                               " metadata nodes and types");
    if (previous == '<' && rest.take_while(isAlnum).size() > maxLengthDigits &&
        (isDigit(c) || rest.starts_with("u0x") || rest.starts_with("vscale")))
      return createStringError("the module has a vector that is scalable or too long");
    // LLVM's maps of numbered values keep the greatest 32-bit numbers for their own use.
    if (isDigit(c) && (at == 0 || !isDigit(text[at - 1]))) {
      const StringRef digits = rest.take_while(isDigit);
      const bool isName =
          StringRef("%@!#^").contains(previous) || rest.substr(digits.size(), 1) == ":";
      if (isName && digits.size() > maxNameDigits)
        return createStringError("the module numbers a value or a label with too many digits");
    }
    previous = c;
  }
  return Error::success();
}

} // namespace

Error parse(MemoryBufferRef text, Module &module) {
  if (Error error = screen(text.getBuffer()))
    return error;
  // The lexer needs a null at the end, which the copy has.
  SourceMgr sources;
  const unsigned id = sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(text.getBuffer(), text.getBufferIdentifier()), SMLoc());
  SMDiagnostic diagnostic;
  // LLVM's default layout aligns wide integers less than any compiler will.
  auto completeLayout = [](StringRef, StringRef layout) {
    return std::optional(layout.empty() ? "e-i64:64-i128:128" : layout.str());
  };
  // Upgrading debug information would abort on an invalid module.
  if (LLParser(sources.getMemoryBuffer(id)->getBuffer(), sources, diagnostic, &module, nullptr,
               module.getContext())
          .Run(/*UpgradeDebugInfo=*/false, completeLayout))
    return createStringError(formatv("not valid IR: line {0}, column {1}: {2}",
                                     diagnostic.getLineNo(), diagnostic.getColumnNo() + 1,
                                     diagnostic.getMessage()));
  // LLVM's verifier would recurse along a chain of these.
  if (!module.alias_empty() || !module.ifunc_empty())
    return createStringError("the module has an alias or an ifunc, with no contract");
  std::string complaints;
  raw_string_ostream stream(complaints);
  if (llvm::verifyModule(module, &stream))
    return createStringError("not valid IR: " + StringRef(complaints).split('\n').first);
  return Error::success();
}

} // namespace bfly::verify
