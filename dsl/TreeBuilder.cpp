// One function for each rule of the grammar.

#include "dsl/TreeBuilder.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

using namespace syntax;
using Parser = grammar::BflyParser;

constexpr unsigned maxHeight = 1000;

class TreeBuilder {
public:
  explicit TreeBuilder(llvm::StringRef text) : text(text) {}

  Declaration build(Parser::DeclarationContext *c) {
    if (auto *version = c->version())
      return Version{token(version->INTEGER()->getSymbol())};
    if (auto *imports = c->imports())
      return Import{token(imports->STRING()->getSymbol())};
    if (auto *module = c->module())
      return Module{build(module->symbol())};
    if (auto *word = c->word())
      return Word{token(word->INTEGER()->getSymbol())};
    if (auto *param = c->param())
      return Param{build(param->name()), build(param->expr())};
    if (auto *use = c->use())
      return Use{buildAll<Token>(use->name())};
    if (auto *routine = c->routine())
      return build(routine);
    if (auto *ring = c->ring())
      return Ring{build(ring->name(0)), build(ring->expr(0)), build(ring->name(1)),
                  build(ring->expr(1))};
    if (auto *basis = c->basis())
      return Basis{build(basis->name(0)), build(basis->name(1)),
                   buildAll<std::pair<Token, Expr>>(basis->basisOption())};
    if (auto *order = c->order())
      return Order{build(order->name(0)), buildIf<Token>(order->name(1)),
                   buildAll<Expr>(order->expr())};
    if (auto *transform = c->transform())
      return Transform{build(transform->name(0)), build(transform->name(1)),
                       build(transform->name(2)), buildAll<Step>(transform->step())};
    if (auto *alias = c->alias())
      return Alias{build(alias->name()), build(alias->type())};
    return build(c->kernel());
  }

  /// The first operator that made an expression too tall, if any did.
  llvm::SMLoc tooTall;

private:
  Token token(const antlr4::Token *t) const {
    return {text.slice(t->getStartIndex(), t->getStopIndex() + 1)};
  }

  template <typename T, typename Context>
  std::vector<T> buildAll(const std::vector<Context *> &cs) {
    std::vector<T> result;
    result.reserve(cs.size());
    for (Context *c : cs)
      result.push_back(build(c));
    return result;
  }

  template <typename T, typename Context> std::optional<T> buildIf(Context *c) {
    return c ? std::optional<T>(build(c)) : std::nullopt;
  }

  Token build(Parser::NameContext *c) { return token(c->start); }
  Token build(Parser::SymbolContext *c) { return token(c->start); }
  Token build(Parser::FormContext *c) { return token(c->key); }
  Expr build(Parser::ExtentContext *c) { return build(c->expr()); }

  std::vector<Binding> bindingsOf(Parser::BlockContext *block) {
    return block ? buildAll<Binding>(block->binding()) : std::vector<Binding>();
  }

  Kernel build(Parser::KernelContext *c) {
    using Named = std::pair<Token, Type>;
    Parser::LinkageContext *linkage = c->linkage();
    return {build(c->name()),
            buildAll<Named>(c->arguments(0)->argument()),
            c->type() ? std::vector<Named>{{Token{}, build(c->type())}}
                      : buildAll<Named>(c->arguments(1)->argument()),
            bindingsOf(c->block()),
            build(c->block() ? c->block()->expr() : c->expr()),
            linkage->hand != nullptr,
            buildIf<Token>(linkage->symbol()),
            buildAll<Passed>(linkage->passed()),
            buildIf<Expr>(linkage->expr())};
  }

  Routine build(Parser::RoutineContext *c) {
    Parser::BlockContext *block = c->body()->block();
    return {token(c->kind),
            build(c->name()),
            buildAll<Parameter>(c->parameter()),
            buildIf<Expr>(c->sum()),
            buildIf<Range>(c->range()),
            buildIf<Expr>(c->expr()),
            bindingsOf(block),
            build(block ? block->expr() : c->body()->expr()),
            text.slice(c->getStart()->getStartIndex(), c->getStop()->getStopIndex() + 1)};
  }

  Parameter build(Parser::ParameterContext *c) {
    return {build(c->name()), c->constant != nullptr, c->wide != nullptr,
            buildIf<Range>(c->range())};
  }

  Binding build(Parser::BindingContext *c) {
    return {build(c->name()), token(c->kind).text == "const", build(c->expr())};
  }

  std::pair<Token, Expr> build(Parser::BasisOptionContext *c) {
    return {token(c->key), build(c->expr())};
  }

  Step build(Parser::StepContext *c) {
    if (auto *reduce = dynamic_cast<Parser::ReduceStepContext *>(c))
      return ReduceStep{build(reduce->name()), buildIf<Expr>(reduce->expr())};
    if (dynamic_cast<Parser::RescaleStepContext *>(c))
      return RescaleStep{token(c->start)};
    auto *levels = static_cast<Parser::LevelStepContext *>(c);
    return LevelStep{build(levels->name()), buildAll<Expr>(levels->sum())};
  }

  Type build(Parser::TypeContext *c) {
    return {build(c->name()),
            buildIf<Range>(c->range()),
            buildIf<Expr>(c->scale),
            buildIf<Token>(c->symbol()),
            buildAll<Expr>(c->extent()),
            buildIf<Token>(c->form()),
            c->form() ? buildIf<Token>(c->form()->name()) : std::nullopt,
            c->form() && c->form()->paired ? std::optional(token(c->form()->paired)) : std::nullopt,
            buildIf<Expr>(c->compressed),
            buildIf<Expr>(c->packed)};
  }

  Passed build(Parser::PassedContext *c) {
    return {buildIf<Token>(c->symbol()), buildAll<Token>(c->name()), buildIf<Expr>(c->expr())};
  }

  Range build(Parser::RangeContext *c) {
    return {token(c->start).loc(), buildAll<Expr>(c->shift())};
  }

  std::pair<Token, Type> build(Parser::ArgumentContext *c) {
    return {build(c->name()), build(c->type())};
  }

  Expr build(Parser::ExprContext *c) { return chain(c->conjunction(), c->ops); }
  Expr build(Parser::ConjunctionContext *c) { return chain(c->comparison(), c->ops); }
  Expr build(Parser::ComparisonContext *c) { return chain(c->shift(), c->ops); }
  Expr build(Parser::ShiftContext *c) { return chain(c->sum(), c->ops); }
  Expr build(Parser::SumContext *c) { return chain(c->term(), c->ops); }
  Expr build(Parser::TermContext *c) { return chain(c->factor(), c->ops); }

  /// Powers group to the right, and bind tighter than a sign: -a^b^c is -(a^(b^c)).
  Expr build(Parser::FactorContext *c) {
    std::vector<Parser::PowerContext *> powers = c->power();
    Expr result;
    for (size_t i = powers.size(); i-- > 0;) {
      Expr base = build(powers[i]->primary());
      for (Parser::ExtentContext *index : powers[i]->extent())
        base = binary(token(index->start), std::move(base), build(index), Expr::Index);
      result = i == c->ops.size() ? std::move(base)
                                  : binary(token(c->ops[i]), std::move(base), std::move(result));
      for (const antlr4::Token *sign : llvm::reverse(powers[i]->signs)) {
        std::vector<Expr> operand;
        operand.push_back(std::move(result));
        result = make(Expr::Negate, token(sign), std::move(operand));
      }
    }
    return result;
  }

  Expr build(Parser::PrimaryContext *c) {
    if (auto *reference = dynamic_cast<Parser::ReferenceContext *>(c))
      return make(reference->open ? Expr::Call : Expr::Name, token(c->start),
                  buildAll<Expr>(reference->expr()));
    if (auto *group = dynamic_cast<Parser::GroupContext *>(c)) {
      std::vector<Expr> members = buildAll<Expr>(group->expr());
      return members.size() == 1 ? std::move(members[0])
                                 : make(Expr::Tuple, token(c->start), std::move(members));
    }
    return make(Expr::Integer, token(c->start), {});
  }

  template <typename Context>
  Expr chain(const std::vector<Context *> &operands, const std::vector<antlr4::Token *> &ops) {
    Expr result = build(operands[0]);
    for (size_t i = 0; i < ops.size(); ++i)
      result = binary(token(ops[i]), std::move(result), build(operands[i + 1]));
    return result;
  }

  Expr binary(Token op, Expr left, Expr right, Expr::Kind kind = Expr::Binary) {
    llvm::SMLoc start = left.start;
    std::vector<Expr> operands;
    operands.push_back(std::move(left));
    operands.push_back(std::move(right));
    Expr result = make(kind, op, std::move(operands));
    result.start = start;
    return result;
  }

  Expr make(Expr::Kind kind, Token at, std::vector<Expr> operands) {
    unsigned height = 0;
    for (const Expr &operand : operands)
      height = std::max(height, operand.height + 1);
    if (height <= maxHeight)
      return {kind, at, at.loc(), std::move(operands), height};
    if (!tooTall.isValid())
      tooTall = at.loc();
    return {};
  }

  llvm::StringRef text;
};

} // namespace

llvm::Expected<File> buildTree(Parser::ProgramContext &program, llvm::StringRef text) {
  TreeBuilder builder(text);
  File file{llvm::SMLoc::getFromPointer(text.begin()), {}};
  for (Parser::DeclarationContext *declaration : program.declaration())
    file.declarations.push_back(builder.build(declaration));
  if (builder.tooTall.isValid())
    return errorAt(builder.tooTall,
                   "this expression chains more than the limit of " + llvm::Twine(maxHeight) +
                       " operators",
                   "name a part of it with 'param' or 'let'");
  return file;
}

} // namespace bfly
