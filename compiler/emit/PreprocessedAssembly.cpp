#include "emit/PreprocessedAssembly.h"

#include "emit/Build.h"
#include "emit/Describe.h"
#include "emit/MachineCode.h"
#include "source/SourceError.h"

#include "llvm/ADT/StringExtras.h"

namespace bfly {
namespace {

/// An ELF object without these notes would weaken the program that links it. The note of a property
/// holds the sizes of its name and its data, its type, "GNU", and the property's type, size and
/// bits.
constexpr llvm::StringLiteral emptyObject = R"(#elif defined(__ELF__)

/* No code, so it needs no executable stack, and is fit for every check on branches and returns. */
	.section .note.GNU-stack,"",%progbits
#if defined(__aarch64__) && defined(__LP64__)
	.section .note.gnu.property,"a",%note
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000000, 4, 7, 0
#elif defined(__i386__) || defined(__x86_64__)
	.section .note.gnu.property,"a",%note
	.p2align 2
	.long 4, 12, 5
	.asciz "GNU"
	.long 0xc0000002, 4, 3
#endif

#endif
)";

/// The preprocessor could take the assembler's comments, which start with a hash, for directives.
std::string withoutComments(llvm::StringRef assembly) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(assembly, '\n'))
    if (const llvm::StringRef code = line.split('#').first.rtrim(); !code.empty())
      text += code.str() + "\n";
  return text;
}

} // namespace

llvm::Expected<std::string> emitPreprocessedAssembly(llvm::StringRef ir) {
  std::string banner;
  for (llvm::StringRef rest = ir; rest.starts_with(";"); rest = rest.split('\n').second)
    banner += rest.split('\n').first.substr(2).str() + "\n";
  BFLY_TRY(const MachineCode elf, emitMachineCode(ir, MachineCode::Assembly, defaultTriple));
  // With no version here, the assembler names the one that the library is built for.
  BFLY_TRY(const MachineCode machO,
           emitMachineCode(ir, MachineCode::Assembly, "x86_64-apple-macosx"));
  return blockComment(llvm::StringRef(banner).rtrim()) +
         "\n#if defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)\n\n" +
         withoutComments(elf.bytes) + "\n#elif defined(__x86_64__) && defined(__APPLE__)\n\n" +
         withoutComments(machO.bytes) + "\n" + emptyObject.str();
}

} // namespace bfly
