// Assembles what is text, links it all, and finds the instruction set.

#include "verify/code/Load.h"

#include "verify/import/Isas.h"
#include "verify/object/Assemble.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// To an assembler, the C preprocessor's lines are comments, and it would take every branch. So the
/// only `#if` that is admitted is the one in bfly's own .S files, whose first branch is for ELF.
/// What is left out becomes empty lines.
Expected<std::string> takeElfBranch(MemoryBufferRef text, StringRef condition) {
  std::string kept;
  unsigned depth = 0;
  bool skips = false;
  for (const StringRef line : split(text.getBuffer(), '\n')) {
    StringRef rest = line.trim();
    const StringRef directive = rest.consume_front("#") ? rest.ltrim().take_while(isAlpha) : "";
    // A comment is usually set off by a blank, as in "# if it is odd".
    const bool isDirective =
        is_contained<StringRef>(
            {"if", "ifdef", "ifndef", "elif", "else", "endif", "include", "define", "undef"},
            directive) &&
        (rest.starts_with(directive) || skips || text.getBufferIdentifier().ends_with(".S"));
    if (!isDirective) {
      kept += skips ? "" : line;
    } else if (directive.starts_with("if") &&
               (skips || (depth == 0 && rest == ("if " + condition).str()))) {
      ++depth;
    } else if (depth != 0 && directive.starts_with("e")) {
      depth -= directive == "endif";
      skips = depth != 0;
    } else if (!skips) {
      return createStringError(text.getBufferIdentifier() + " needs the C preprocessor for its #" +
                               directive + ": build it with cc -c, and give the object");
    }
    kept += '\n';
  }
  return kept;
}

/// The line that a complaint about a file names, or 0.
unsigned lineOf(StringRef complaint, StringRef file) {
  unsigned line = 0;
  StringRef rest = complaint.split(file.str() + ":").second;
  return rest.consumeInteger(10, line) ? 0 : line;
}

/// For the first instruction set that takes it. The error is that of the one that got farthest.
Expected<std::string> assembleForAny(MemoryBufferRef text) {
  std::string complaint;
  for (const Isa *isa : isas()) {
    if (!isa->code)
      continue;
    isa->code->initialise();
    Expected<std::string> result = takeElfBranch(text, isa->code->elfCondition);
    if (result)
      result = assembleWithLimits({*result, text.getBufferIdentifier()}, isa->code->triple);
    if (result)
      return result;
    const std::string problem = toString(result.takeError());
    if (const StringRef file = text.getBufferIdentifier();
        complaint.empty() || lineOf(problem, file) > lineOf(complaint, file))
      complaint = problem;
  }
  return createStringError(complaint);
}

} // namespace

Expected<std::unique_ptr<Code>> loadCode(ArrayRef<MemoryBufferRef> files) {
  std::vector<std::string> assembled(files.size());
  std::vector<MemoryBufferRef> objects = files;
  for (auto [file, object] : zip_equal(objects, assembled)) {
    if (isBinary(file.getBuffer()))
      continue;
    if (Error error = assembleForAny(file).moveInto(object))
      return error;
    file = {object, file.getBufferIdentifier()};
  }
  auto code = std::make_unique<Code>();
  if (Error error = link(objects).moveInto(code->image))
    return error;
  for (const Isa *isa : isas())
    if (isa->code && isa->code->machine == code->image.machine) {
      isa->code->initialise();
      code->processor = isa->code->makeProcessor(code->image);
      return code;
    }
  return createStringError(code->image.objects[0].name +
                           " is for an instruction set that the verifier does not read");
}

} // namespace bfly::verify
