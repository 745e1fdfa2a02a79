// Makes the assembly for each of the platform's systems, and joins them under #if.

#include "output/llvm/PreprocessedAssembly.h"

#include "output/Describe.h"
#include "source/SourceError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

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
#elif defined(__x86_64__) && defined(__LP64__)
	.section .note.gnu.property,"a",%note
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000002, 4, 3, 0
#elif defined(__i386__) || defined(__x86_64__)
	.section .note.gnu.property,"a",%note
	.p2align 2
	.long 4, 12, 5
	.asciz "GNU"
	.long 0xc0000002, 4, 3
#endif

#endif
)";

/// The preprocessor could take the assembler's comments for directives.
std::string withoutComments(llvm::StringRef assembly, llvm::StringRef mark) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(assembly, '\n'))
    if (const llvm::StringRef code = line.split(mark).first.rtrim(); !code.empty())
      text += code.str() + "\n";
  return text;
}

} // namespace

llvm::Expected<std::string> assemblyFor(llvm::StringRef triple, const Platform &platform,
                                        llvm::StringRef ir, const ElfCode &elf) {
  MachineCode code = elf.assembly;
  if (!llvm::Triple(triple).isOSBinFormatELF()) {
    BFLY_TRY(code, emitMachineCode(ir, platform, MachineCode::Assembly, triple));
  }
  return withoutComments(code.bytes, platform.commentMark(triple));
}

llvm::Expected<std::string> emitPreprocessedAssembly(const Build &build, llvm::StringRef ir,
                                                     const ElfCode &elf) {
  const Platform &platform = build.platform();
  std::string text = blockComment(Description(build).banner());
  for (auto [number, system] : llvm::enumerate(platform.sourceSystems())) {
    BFLY_TRY(const std::string assembly, assemblyFor(system.triple, platform, ir, elf));
    text += (number == 0 ? "\n#if " : "\n#elif ") + system.condition.str() + "\n\n" + assembly;
  }
  return text + "\n" + emptyObject.str();
}

} // namespace bfly
