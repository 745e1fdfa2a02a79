// Makes the assembly for each of the platform's systems, and joins them under #if.

#include "output/llvm/PreprocessedAssembly.h"

#include "output/Describe.h"
#include "source/SourceError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly {
namespace {

/// The preprocessor could take the assembler's comments for directives.
std::string withoutComments(llvm::StringRef assembly, llvm::StringRef mark) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(assembly, '\n'))
    if (const llvm::StringRef code = line.split(mark).first.rtrim(); !code.empty())
      text += code.str() + "\n";
  return text;
}

} // namespace

llvm::Expected<std::string> emitPreprocessedAssembly(const Build &build, llvm::StringRef ir,
                                                     const ElfCode &elf) {
  const Platform &platform = build.platform();
  std::string text = blockComment(Description(build).banner());
  for (auto [number, system] : llvm::enumerate(platform.sourceSystems())) {
    MachineCode code = elf.assembly;
    if (!llvm::Triple(system.triple).isOSBinFormatELF()) {
      BFLY_TRY(code, emitMachineCode(ir, platform, MachineCode::Assembly, system.triple));
    }
    text += (number == 0 ? "\n#if " : "\n#elif ") + system.condition.str() + "\n\n" +
            withoutComments(code.bytes, platform.commentMark());
  }
  return text + "\n" + platform.sourceForOthers().str();
}

} // namespace bfly
