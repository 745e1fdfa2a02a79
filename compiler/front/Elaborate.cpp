// Goes through the declarations of the prelude and then of the program, and hands each to its
// builder.

#include "front/Elaborate.h"

#include "front/Butterflies.h"
#include "front/Constants.h"
#include "front/Kernels.h"
#include "front/Rings.h"
#include "front/Routines.h"
#include "front/Rules.h"
#include "front/Transforms.h"
#include "front/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr unsigned maxDefinitions = 256;
/// Constant terms evaluated for tables of indices and twiddles, which take about half a second.
constexpr size_t maxTableTerms = size_t{1} << 24;
/// What each twiddle costs to find and to check, in terms.
constexpr size_t termsPerTwiddle = 32;

size_t termsIn(const Expr &expr) {
  size_t count = 1;
  for (const Expr &operand : expr.operands)
    count += termsIn(operand);
  return count;
}

class Elaborator {
public:
  Expected<Program> run(const syntax::File &prelude, const syntax::File &file) {
    // Definitions may stand above the ring whose q they use, so the ring goes first.
    for (const syntax::Declaration &declaration : file.declarations)
      BFLY_CHECK(std::visit([&](const auto &d) { return declare(d); }, declaration));
    if (program.ring.q == 0)
      return errorAt(file.start, "the program declares no ring",
                     "add one, as in 'ring Rq = Z(3329)[x] / (x^256 + 1);', or start from "
                     "'bfly new'");

    BFLY_CHECK(readPrelude(prelude));

    // A wrong kernel has no effect on what follows, so each gets its own error.
    Error errors = Error::success();
    for (const syntax::Declaration &declaration : file.declarations) {
      Error error = std::visit([&](const auto &d) { return define(d); }, declaration);
      bool fatal = error && !std::holds_alternative<syntax::Kernel>(declaration);
      errors = llvm::joinErrors(std::move(errors), std::move(error));
      if (fatal || definitions > maxDefinitions)
        break;
    }
    BFLY_CHECK(std::move(errors));
    if (program.word.bits < 16 && !program.kernels.empty())
      return errorAt(program.kernels[0].loc,
                     formatv("no target has words of {0} bits", program.word.bits),
                     "remove the kernels, and 'bfly check' will check the routines");
    if (program.word.bits >= 16 && program.kernels.empty() &&
        llvm::all_of(program.routines, std::mem_fn(&Routine::fromPrelude)))
      return errorAt(file.start, "the program declares no kernel",
                     "add one, as in 'kernel ntt(a: Rq in 0..q-1) -> Hat in 0..q-1 = forward(a);'");
    applyUses();
    copyAimedReducers();
    return std::move(program);
  }

  Expected<Program> run(const syntax::File &prelude, const Ring &ring, WordType word) {
    program.ring = ring;
    program.word = word;
    BFLY_CHECK(nameParameters());
    BFLY_CHECK(readPrelude(prelude));
    return std::move(program);
  }

private:
  Error readPrelude(const syntax::File &prelude) {
    for (const syntax::Declaration &declaration : prelude.declarations)
      if (const auto *routine = std::get_if<syntax::Routine>(&declaration))
        BFLY_CHECK(defineRoutine(*routine, preludeScope));
    for (Routine &routine : program.routines)
      routine.fromPrelude = true;
    for (Butterfly &butterfly : program.butterflies)
      butterfly.fromPrelude = true;
    return Error::success();
  }

  /// The prelude's names for the ring and the word.
  Error nameParameters() {
    BFLY_CHECK(preludeScope.define({"q"}, {Symbol::Param, program.ring.q}));
    BFLY_CHECK(preludeScope.define({"n"}, {Symbol::Param, program.ring.n}));
    return preludeScope.define({"bits"}, {Symbol::Param, program.word.bits});
  }

  template <typename Other> Error declare(const Other &) { return Error::success(); }

  Error declare(const syntax::Version &version) {
    if (version.number.text == std::to_string(languageVersion))
      return Error::success();
    return errorAt(version.number.loc(),
                   formatv("this program is in version {0} of the language, and this bfly reads "
                           "version {1}",
                           version.number.text, languageVersion),
                   "use a newer bfly");
  }

  Error declare(const syntax::Module &module) {
    if (std::exchange(named, true))
      return errorAt(module.name.loc(), "the module is already named '" + program.name + "'");
    program.name = module.name.text;
    return checkIdentifier(module.name.text, module.name.loc());
  }

  Error declare(const syntax::Word &word) {
    if (program.ring.q != 0 || std::exchange(sized, true))
      return errorAt(word.bits.loc(), "the width of a word is declared once, above the ring");
    unsigned &bits = program.word.bits;
    if (word.bits.text.getAsInteger(10, bits) || bits < 2 || (bits > 16 && bits != 32))
      return errorAt(word.bits.loc(), "a word has 16 or 32 bits, not " + word.bits.text,
                     "a program with no kernel may check its routines at 2 to 15 bits");
    return Error::success();
  }

  Error declare(const syntax::Param &param) {
    BFLY_TRY(Integer value, evaluateConstant(param.value, scope));
    if (param.isReplaced)
      program.definitions.emplace_back(param.name.text.str(), value);
    return scope.define(param.name, {Symbol::Param, value});
  }

  Error declare(const syntax::Ring &ring) {
    if (program.ring.q != 0)
      return errorAt(ring.name.loc(), "a program has one ring",
                     "put this one in a file of its own");
    BFLY_TRY(program.ring, buildRing(ring, scope, program.word));
    program.variable = ring.variable.text;
    BFLY_CHECK(nameParameters());
    return scope.define(ring.name, {Symbol::Basis, 0, {Basis{}, Interval::none()}});
  }

  template <typename Other> Error define(const Other &) { return Error::success(); }

  Error define(const syntax::Routine &routine) {
    BFLY_CHECK(count(routine.name));
    return defineRoutine(routine, scope);
  }

  Error defineRoutine(const syntax::Routine &definition, Scope &into) {
    const Symbol *replaced = into.find(definition.name.text);
    if (replaced && replaced->kind == Symbol::Routine)
      program.routines[replaced->index()].eligible = false;

    Symbol symbol{Symbol::Unavailable, program.ring.q};
    if (definition.kind.text == "butterfly") {
      BFLY_TRY(std::optional<Butterfly> butterfly, buildButterfly(definition, into, program));
      if (butterfly) {
        symbol = {Symbol::Butterfly, program.butterflies.size()};
        program.butterflies.push_back(std::move(*butterfly));
      }
    } else {
      BFLY_TRY(std::optional<Routine> routine, buildRoutine(definition, into, program));
      if (routine) {
        symbol = {Symbol::Routine, program.routines.size()};
        program.routines.push_back(std::move(*routine));
      }
    }
    return into.define(definition.name, symbol);
  }

  Error define(const syntax::Use &use) {
    for (syntax::Token name : use.names) {
      BFLY_TRY(Symbol symbol, scope.lookup(name, Symbol::Routine, "a routine over words"));
      if (!llvm::is_contained(used, symbol.index()))
        used.push_back(symbol.index());
    }
    return Error::success();
  }

  Error define(const syntax::Basis &basis) {
    BFLY_CHECK(count(basis.name));
    BFLY_TRY(Symbol ring, scope.lookup(basis.ring, Symbol::Basis, "a ring"));
    if (ring.type.basis.levels != 0)
      return errorAt(basis.ring.loc(), "'" + basis.ring.text + "' is already split",
                     "split the ring itself");
    std::optional<Given> levels, root;
    for (const auto &[key, value] : basis.options) {
      std::optional<Given> &option = key.text == "levels" ? levels : root;
      if (option)
        return errorAt(key.loc(), "'" + key.text + "' is given twice");
      BFLY_TRY(option, given(value));
    }
    BFLY_TRY(ring.type.basis, makeBasis(program.ring, levels, root));
    return scope.define(basis.name, ring);
  }

  Error define(const syntax::Transform &definition) {
    BFLY_CHECK(count(definition.name));
    size_t terms = termsPerTwiddle, longest = 0;
    for (const auto &step : definition.steps)
      if (const auto *reduce = std::get_if<syntax::ReduceStep>(&step)) {
        terms += reduce->condition ? termsIn(*reduce->condition) : 0;
      } else if (const auto *level = std::get_if<syntax::LevelStep>(&step)) {
        const Symbol *symbol = scope.find(level->butterfly.text);
        if (!symbol || symbol->kind != Symbol::Butterfly)
          continue;
        const Butterfly &butterfly = program.butterflies[symbol->index()];
        longest = std::max(longest, butterfly.formula.size() + butterfly.nodes.size());
      }
    BFLY_CHECK(countTable(definition.name, terms + longest));
    BFLY_TRY(Transform transform, buildTransform(definition, scope, program));
    program.transforms.push_back(std::make_shared<const Transform>(std::move(transform)));
    return scope.define(definition.name, {Symbol::Transform, program.transforms.size() - 1});
  }

  Error define(const syntax::Order &definition) {
    BFLY_CHECK(count(definition.name));
    BFLY_CHECK(countTable(definition.name, termsIn(definition.indices[0])));
    Symbol symbol{Symbol::Order};
    BFLY_TRY(symbol.type.order, buildOrder(definition, scope, program.ring));
    return scope.define(definition.name, symbol);
  }

  Error define(const syntax::Alias &alias) {
    BFLY_TRY(Type type, buildType(alias.type, scope, program));
    return scope.define(alias.name, {Symbol::Type, 0, type});
  }

  Error define(const syntax::Kernel &definition) {
    BFLY_CHECK(count(definition.name));
    BFLY_CHECK(kernelNames.define(definition.name, {}));
    BFLY_TRY(Kernel kernel, buildKernel(definition, scope, program));
    for (const Kernel &other : program.kernels)
      if (other.symbol == kernel.symbol)
        return errorAt(kernel.loc, "'" + other.name + "' already has the symbol " + other.symbol);
    program.kernels.push_back(std::move(kernel));
    return Error::success();
  }

  Expected<Given> given(const Expr &expr) {
    BFLY_TRY(Integer value, evaluateConstant(expr, scope));
    return Given{value, expr.start};
  }

  Error count(syntax::Token name) {
    if (++definitions <= maxDefinitions)
      return Error::success();
    return errorAt(name.loc(), formatv("the program has more than the limit of {0} routines, "
                                       "bases, orders, transforms and kernels",
                                       maxDefinitions));
  }

  /// Charges for a table before it is made, given the terms of one of its n entries.
  Error countTable(syntax::Token name, size_t terms) {
    tableTerms += terms * program.ring.n;
    if (tableTerms <= maxTableTerms)
      return Error::success();
    return errorAt(name.loc(), "the program's orders and transforms expand past the limit of 2^24 "
                               "constant terms");
  }

  /// Naming any routine of a kind rules out the others of that kind. Naming a product also rules
  /// out narrowing reducers, which would take its place.
  void applyUses() {
    program.choosesMethods = !used.empty();
    for (auto [id, routine] : llvm::enumerate(program.routines))
      for (RoutineId chosen : used)
        if (llvm::is_contained({routine.kind, roleOf(routine.kind)}, program.routines[chosen].kind))
          routine.eligible = llvm::is_contained(used, id);
  }

  /// As `Routine::aimsAt`. A copy needs no check of its own, like a routine of the prelude.
  void copyAimedReducers() {
    size_t results = 0;
    for (const Kernel &kernel : program.kernels)
      results = std::max(results, kernel.results.size());
    const size_t originals = program.routines.size();
    for (unsigned result = 1; result < results; ++result)
      for (size_t id = 0; id < originals; ++id)
        if (Routine copy = program.routines[id];
            copy.kind == RoutineKind::Reducer && copy.eligible && !copy.constantName.empty()) {
          copy.aimsAt = result;
          copy.fromPrelude = true;
          program.routines.push_back(std::move(copy));
        }
  }

  Program program;
  Scope preludeScope;
  Scope scope{&preludeScope};
  Scope kernelNames;
  std::vector<RoutineId> used;
  unsigned definitions = 0;
  size_t tableTerms = 0;
  bool named = false;
  bool sized = false;
};

} // namespace

Expected<Program> elaborate(const syntax::File &prelude, const syntax::File &file) {
  return Elaborator().run(prelude, file);
}

Expected<Program> elaboratePrelude(const syntax::File &prelude, const Ring &ring, WordType word) {
  return Elaborator().run(prelude, ring, word);
}

} // namespace bfly
