// Appends the section of contracts to LLVM's assembly, and assembles the whole.

#include "output/llvm/Elf.h"

#include "output/llvm/Contract.h"
#include "source/SourceError.h"
#include "verify/object/Assemble.h"
#include "verify/object/Image.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly {
namespace {

std::string claimsOf(const llvm::Module &module, const MachineCode &code, bool wipes) {
  std::vector<Claim> claims;
  for (const llvm::Function &function : module)
    if (llvm::MDNode *contract = function.getMetadata("bfly.contract")) {
      const std::string name = function.getName().str();
      claims.push_back({name, contract, function.getMetadata("bfly.call"), code.stackUse.at(name),
                        function.getFnAttribute("target-features").getValueAsString().str(),
                        wipes && !function.hasLocalLinkage()});
    }
  return writeClaims(module.getContext(), claims, &module);
}

/// The flag e has the linker leave the section out.
std::string sectionWith(llvm::StringRef text) {
  constexpr size_t lineLength = 80;
  std::string assembly = ("\t.section\t" + verify::contractSection + ",\"e\",%progbits\n").str();
  llvm::raw_string_ostream os(assembly);
  while (!text.empty()) {
    const llvm::StringRef line = text.take_front(std::min(lineLength, text.find('\n')) + 1);
    os << "\t.ascii\t\"";
    os.write_escaped(line) << "\"\n";
    text = text.drop_front(line.size());
  }
  return assembly + "\t.byte\t0\n";
}

} // namespace

std::string elfTriple(const Build &build) {
  return llvm::Triple(build.triple()).isOSBinFormatELF() ? build.triple()
                                                         : build.platform().defaultTriple().str();
}

llvm::Expected<ElfCode> emitElf(const Build &build, llvm::StringRef ir) {
  const std::string triple = elfTriple(build);
  BFLY_TRY(MachineCode assembly,
           emitMachineCode(ir, build.platform(), MachineCode::Assembly, triple,
                           [&](const llvm::Module &module, MachineCode &code) {
                             code.bytes += sectionWith(claimsOf(module, code, build.wipes));
                           }));
  BFLY_TRY(std::string object, verify::assemble({assembly.bytes, "the emitted assembly"}, triple));
  return ElfCode{std::move(assembly), std::move(object)};
}

} // namespace bfly
