// Checks a kernel's arguments, result and symbol, and has its expression built.

#include "front/Kernels.h"

#include "front/Calls.h"
#include "front/Expressions.h"
#include "front/Rules.h"
#include "front/Types.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxArguments = 32;

class KernelBuilder {
public:
  KernelBuilder(const Scope &outer, const Program &program)
      : outer(outer), scope(&outer), program(program) {}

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

    const syntax::Type &result = definition.result;
    BFLY_TRY(kernel.result, contract(result));
    if (result.cacheOf)
      return errorAt(result.cacheOf->loc(), "a result is the cache of the kernel's expression",
                     "write 'cache' alone");
    BFLY_CHECK(checkOutputRange(kernel.result.range, program.ring,
                                result.range ? result.range->start : result.base.loc()));
    BFLY_TRY(kernel.body, buildBody(definition.body, kernel, scope, outer, program));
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

  Error addArgument(syntax::Token name, const syntax::Type &written) {
    BFLY_CHECK(checkIdentifier(name.text, name.loc()));
    if (name.text == "out")
      return errorAt(name.loc(), "'out' names the result in generated code",
                     "give the argument another name");
    BFLY_TRY(Type type, contract(written));
    if (type.form == Type::Cache) {
      BFLY_TRY(type.cacheOf, findCached(type, written));
    }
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
    if (cache.range.size() < program.ring.q)
      return errorAt(written.base.loc(), "a cache's range must hold every residue");
    return symbol.index();
  }

  const Scope &outer;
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
