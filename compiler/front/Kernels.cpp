// Checks a kernel's arguments, results and symbol, and has its expression built.

#include "front/Kernels.h"

#include "front/Calls.h"
#include "front/Expressions.h"
#include "front/Narrow.h"
#include "front/Rules.h"
#include "front/Types.h"
#include "ir/Modular.h"
#include "ir/Rounding.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxArguments = 32;
constexpr size_t maxResults = 8;

class KernelBuilder {
public:
  KernelBuilder(const Scope &outer, const Program &program)
      : outer(outer), variable(&outer), scope(&variable), program(program) {
    // Any other meaning of its name hides the ring's variable.
    if (!outer.find(program.variable))
      llvm::cantFail(variable.define({program.variable}, {Symbol::Indeterminate}));
  }

  Expected<Kernel> build(const syntax::Kernel &definition) {
    kernel.name = definition.name.text;
    kernel.symbol =
        definition.symbol ? definition.symbol->text.str() : program.name + "_" + kernel.name;
    kernel.loc = definition.name.loc();
    kernel.byHand = definition.byHand;
    BFLY_CHECK(checkIdentifier(kernel.symbol, definition.symbol.value_or(definition.name).loc()));
    if (definition.arguments.size() > maxArguments)
      return errorAt(
          kernel.loc,
          llvm::formatv("this kernel has more than the limit of {0} arguments", maxArguments));
    for (const auto &[name, written] : definition.arguments)
      BFLY_CHECK(addArgument(name, written));

    for (const auto &[name, written] : definition.results)
      BFLY_CHECK(addResult(name, written));

    BFLY_TRY(kernel.body, buildBody(definition, kernel, scope, outer, program));
    for (auto [index, result] : llvm::enumerate(definition.results))
      BFLY_CHECK(findResidues(index, result.second));
    BFLY_CHECK(buildCall(definition, outer, kernel));
    return std::move(kernel);
  }

private:
  Expected<Type> contract(const syntax::Type &written) {
    BFLY_TRY(Type type, buildType(written, outer, program));
    if (type.range.empty())
      return errorAt(written.base.loc(), "this type has no range",
                     "give one, as in '" + written.base.text + " in 0..q-1'");
    return type;
  }

  Error addResult(syntax::Token name, const syntax::Type &written) {
    if (!name.text.empty())
      BFLY_CHECK(checkIdentifier(name.text, name.loc()));
    if (kernel.results.size() == maxResults)
      return errorAt(name.loc(), llvm::formatv("this kernel has more than the limit of {0} results",
                                               maxResults));
    if (llvm::any_of(kernel.arrays(),
                     [&](const Argument &other) { return other.name == name.text; }))
      return errorAt(name.loc(), "'" + name.text + "' already names an argument or a result");
    BFLY_TRY(Type type, contract(written));
    if (written.cacheOf)
      return errorAt(written.cacheOf->loc(), "a result is the cache of the kernel's expression",
                     "write 'cache' alone");
    kernel.results.push_back({name.text.empty() ? "out" : name.text.str(), std::move(type)});
    return Error::success();
  }

  Error findResidues(unsigned result, const syntax::Type &written) {
    Type &type = kernel.results[result].type;
    const int64_t q = program.ring.q;
    if (type.compressed) {
      const auto [range, factor] = Rounding(q, type.compressed, type.word).domain();
      type.inner = {range, mulMod(type.scale, factor, q)};
    } else if (type.range.size() < q) {
      BFLY_TRY(const Interval range,
               widenNarrowResult(kernel, result, program.ring,
                                 written.range ? written.range->start : written.base.loc()));
      type.inner = {range, type.scale};
    }
    return Error::success();
  }

  Error addArgument(syntax::Token name, const syntax::Type &written) {
    BFLY_CHECK(checkIdentifier(name.text, name.loc()));
    if (name.text == "out")
      return errorAt(name.loc(), "'out' names the result in generated code",
                     "give the argument another name");
    BFLY_TRY(Type type, contract(written));
    if (type.form == Type::Cache) {
      BFLY_TRY(type.cacheOf, findCached(type, written));
    }
    if (type.compressed)
      type.inner = {
          {0, Rounding(program.ring.q, type.compressed, type.word).decompress(type.range.hi)},
          type.scale};
    BFLY_CHECK(scope.define(name, {Symbol::Variable, kernel.arguments.size()}));
    kernel.arguments.push_back({name.text.str(), std::move(type)});
    return Error::success();
  }

  Expected<unsigned> findCached(const Type &cache, const syntax::Type &written) const {
    if (!written.cacheOf)
      return errorAt(written.base.loc(), "this cache does not say what it belongs to",
                     "name an earlier argument, as in 'cache of b'");
    BFLY_TRY(Symbol symbol,
             scope.lookup(*written.cacheOf, Symbol::Variable, "an earlier argument"));
    const Type &cached = kernel.arguments[symbol.index()].type;
    if (cached.form == Type::Cache || cached.basis != cache.basis || cached.shape != cache.shape)
      return errorAt(written.cacheOf->loc(),
                     "a cache belongs to an argument with values, of its own basis and shape");
    if (cached.compressed || cached.packed)
      return errorAt(written.cacheOf->loc(), "a compressed or packed argument can have no cache");
    if (cache.range.size() < program.ring.q)
      return errorAt(written.base.loc(), "a cache's range must hold every residue");
    return symbol.index();
  }

  const Scope &outer;
  Scope variable;
  Scope scope;
  const Program &program;
  Kernel kernel;
};

} // namespace

Expected<Kernel> buildKernel(const syntax::Kernel &definition, const Scope &scope,
                             const Program &program) {
  return KernelBuilder(scope, program).build(definition);
}

} // namespace bfly
