// Writes the functions first, for the reader, and the assembly last.

#include "output/rust/Module.h"

#include "output/Describe.h"
#include "output/llvm/PreprocessedAssembly.h"
#include "output/rust/Embed.h"
#include "source/SourceError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"

using llvm::formatv;
using llvm::StringRef;

namespace bfly {
namespace {

constexpr llvm::StringLiteral rustKeywords =
    " _ Self abstract as async await become box break const continue crate do dyn else enum extern "
    "false final fn for gen if impl in let loop macro match mod move mut override priv pub ref "
    "return self static struct super trait true try type typeof unsafe unsized use virtual where "
    "while yield is_supported None Some Ok Err ";

/// A name that Rust or the module has taken gets underscores, until no other has it.
template <typename Named>
std::string rustName(const Named &own, llvm::ArrayRef<const Named *> all) {
  std::string name = own.name;
  while (rustKeywords.contains(" " + name + " ") || llvm::any_of(all, [&](const Named *other) {
           return other != &own && other->name == name;
         }))
    name += "_";
  return name;
}

std::string elementOf(const Type &type) {
  return (type.unit().isSigned(type.unitRange()) ? "i" : "u") + std::to_string(type.unit().bits);
}

/// Bytes are one flat array, as keys and ciphertexts are.
std::string arrayOf(const Type &type, const Ring &ring) {
  std::string text = formatv("[{0}; {1}]", elementOf(type),
                             type.packed ? type.units(ring) : type.wordsPerPolynomial(ring));
  for (const unsigned extent : llvm::reverse(type.shape))
    if (!type.packed)
      text = formatv("[{0}; {1}]", text, extent).str();
  return text;
}

/// A kernel with a C signature of its own has a plain one behind that.
std::string entryOf(const Kernel &kernel) {
  return kernel.symbol + (kernel.call.empty() ? "" : ".plain");
}

std::string conditionFor(const llvm::Triple &triple) {
  return formatv(
      R"(all(target_arch = "{0}", target_endian = "little", target_pointer_width = "64", {1}))",
      llvm::Triple::getArchTypeName(triple.getArch()),
      triple.isOSBinFormatELF() ? R"(unix, not(target_vendor = "apple"), not(target_os = "cygwin"))"
                                : R"(target_os = "macos")");
}

class RustWriter {
public:
  RustWriter(const Build &build, StringRef ir)
      : build(build), description(build),
        suffix(".bfly" +
               llvm::utohexstr(llvm::xxh3_64bits(llvm::arrayRefFromStringRef(ir)), true, 16)) {
    for (const Plan *plan : build.plans())
      kernels.push_back(plan->kernel);
  }

  llvm::Expected<std::string> run(StringRef ir, const ElfCode &elf) {
    os << lineComment("//",
                      description.origin() +
                          "A word outside its range gives a wrong result, and does no other harm.");
    writeSupport();
    for (const Plan *plan : build.plans())
      writeFunction(*plan, elf.assembly.stackUse.at(plan->kernel->symbol));
    for (const Description::Table &table : description.tables)
      os << formatv("\n// {0}\n#[allow(dead_code, non_upper_case_globals)]\n#[rustfmt::skip]\n"
                    "pub static {1}: [u16; {2}] = [{3:$[, ]}];\n",
                    table.meaning, table.name, table.entries.size(),
                    llvm::make_range(table.entries.begin(), table.entries.end()));

    std::vector<std::string> entries, conditions;
    llvm::append_range(entries, llvm::map_range(llvm::make_pointee_range(kernels), entryOf));
    for (const auto &system : build.platform().sourceSystems()) {
      const llvm::Triple triple(system.triple);
      BFLY_TRY(const std::string assembly, assemblyFor(system.triple, build.platform(), ir, elf));
      os << formatv("\n#[cfg({0})]\n#[allow(unsafe_code)]\n#[rustfmt::skip]\nmod assembly {{\n"
                    "    core::arch::global_asm!(r#\"\n{1}\"#, options(raw{2}));\n}\n",
                    conditions.emplace_back(conditionFor(triple)),
                    embed(assembly, entries, suffix, triple.isOSBinFormatMachO()),
                    build.platform().rustAssemblyOptions());
    }
    os << formatv("\n#[cfg(not(any(\n    {0}\n)))]\ncompile_error!(\"these kernels are for {1}, on "
                  "ELF systems and macOS\");\n",
                  llvm::join(conditions, ",\n    "), llvm::Triple(build.triple()).getArchName());
    return text;
  }

private:
  void writeSupport() {
    std::vector<std::string> tests;
    const StringRef macro = build.platform().rustFeatureTest();
    for (const StringRef feature : llvm::split(build.variants.back().target->features, ','))
      if (!feature.empty() && !macro.empty())
        tests.push_back(formatv(R"({0}("{1}"))", macro, feature.drop_front()));
    os << "\n/// Whether this processor can run the kernels. They panic if it cannot.\n"
          "#[inline]\npub fn is_supported() -> bool {\n    "
       << (tests.empty() ? "true" : llvm::join(tests, "\n        && ")) << "\n}\n";
  }

  void writeFunction(const Plan &plan, uint64_t stack) {
    const Kernel &kernel = *plan.kernel;
    std::vector<const Argument *> arrays;
    llvm::append_range(arrays, llvm::make_pointer_range(kernel.arrays()));
    std::vector<std::string> parameters, pointers, passed;
    for (auto [index, array] : llvm::enumerate(arrays)) {
      const bool isResult = index < kernel.results.size();
      const std::string name = rustName<Argument>(*array, arrays);
      parameters.push_back(formatv("{0}: &{1}{2}", name, isResult ? "mut " : "",
                                   arrayOf(array->type, build.program->ring)));
      pointers.push_back(
          formatv("_: *{0} {1}", isResult ? "mut" : "const", elementOf(array->type)));
      passed.push_back(formatv("{0}.as_{1}ptr().cast()", name, isResult ? "mut_" : ""));
    }
    const bool flags = kernel.returnsFlag();
    os << "\n"
       << lineComment("///", formatv("```text\n{0}Uses at most {1} bytes of stack.\n```",
                                     description.contract(plan, false), stack)
                                 .str())
       << formatv("#[allow(dead_code, non_snake_case, unsafe_code, clippy::too_many_arguments)]\n"
                  "#[rustfmt::skip]\n"
                  "pub fn {0}({1}){2} {{\n"
                  "    unsafe extern \"C\" {{\n"
                  "        #[link_name = \"{3}\"]\n"
                  "        fn r#extern({4}){5};\n"
                  "    }\n"
                  "    assert!(self::is_supported(), \"this processor cannot run {6} code\");\n"
                  "    // SAFETY: The processor has its instructions, and it touches only these "
                  "arrays.\n"
                  "    unsafe {{ r#extern({7}){8} }\n"
                  "}\n",
                  rustName<Kernel>(kernel, kernels), llvm::join(parameters, ", "),
                  flags ? " -> bool" : "", entryOf(kernel) + suffix, llvm::join(pointers, ", "),
                  flags ? " -> i32" : "", build.variants.back().target->name,
                  llvm::join(passed, ", "), flags ? " != 0" : "");
  }

  const Build &build;
  const Description description;
  /// Keeps its symbols apart from those of other code, such as another version of itself.
  const std::string suffix;
  std::vector<const Kernel *> kernels;
  std::string text;
  llvm::raw_string_ostream os{text};
};

} // namespace

llvm::Expected<std::string> emitRust(const Build &build, StringRef ir, const ElfCode &elf) {
  return RustWriter(build, ir).run(ir, elf);
}

} // namespace bfly
