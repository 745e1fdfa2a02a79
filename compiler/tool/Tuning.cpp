// Writes and reads the file as JSON, with a hash that ties it to its program.

#include "tool/Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace json = llvm::json;
using llvm::formatv;

namespace bfly {

// LLVM's mapper finds this by the namespace of its second argument.
static bool fromJSON(const json::Value &value, TunedChoice &choice, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("strategy", choice.strategy) && object.map("seed", choice.seed);
}

namespace {

constexpr llvm::StringLiteral formatName = "bfly tuning";
constexpr int64_t formatVersion = 1;
/// The JSON parser recurses at each bracket. A kernel needs one.
constexpr size_t maxBrackets = 2000;
constexpr llvm::StringLiteral remedy = "make it again with 'bfly tune', or leave out --tuning";

constexpr std::pair<llvm::StringLiteral, std::string Tuning::*> textKeys[] = {
    {"compiler", &Tuning::compiler},       {"module", &Tuning::module},
    {"fingerprint", &Tuning::fingerprint}, {"target", &Tuning::target},
    {"variant", &Tuning::variant},         {"cpu", &Tuning::cpu},
    {"optimize", &Tuning::goal},
};

llvm::Expected<Tuning> readKeys(const json::Value &value) {
  Tuning tuning;
  json::Path::Root root("tuning");
  json::ObjectMapper object(value, root);
  for (auto [key, member] : textKeys)
    if (!object.map(key, tuning.*member))
      return root.getError();
  if (!object.map("kernels", tuning.kernels))
    return root.getError();
  return tuning;
}

llvm::Expected<Tuning> readFile(llvm::StringRef path, llvm::StringRef text) {
  auto damaged = [&](const std::string &why) {
    return errorAt({}, "the tuning file " + path + " is damaged: " + why, remedy);
  };
  if (!text.ltrim().starts_with("{") || !text.contains(formatName))
    return errorAt({}, path + " is not a tuning file", "'bfly tune' makes one");
  if (text.count('[') + text.count('{') > maxBrackets)
    return damaged("it has too many brackets");
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return damaged(llvm::toString(value.takeError()));
  const std::optional<int64_t> version = value->getAsObject()->getInteger("version");
  if (!version)
    return damaged("it has no version");
  if (version != formatVersion)
    return errorAt({},
                   formatv("the tuning file {0} is in version {1}, and this bfly reads version {2}",
                           path, *version, formatVersion),
                   remedy);
  llvm::Expected<Tuning> tuning = readKeys(*value);
  return tuning ? std::move(tuning) : damaged(llvm::toString(tuning.takeError()));
}

// What is hashed is part of the format, so it is spelled here, and not by the IR's printers.

void spell(llvm::raw_ostream &os, const Type &type) {
  os << formatv("{0} {1} {2} {3} {4} {5}", type.basis.levels, type.basis.root, type.range.lo,
                type.range.hi, type.scale, type.polynomials());
  os << (type.form == Type::Cache ? " cache" : type.form == Type::Plain ? "" : " companions");
  os << (type.anyOrder ? " any" : "");
  if (type.compressed || type.packed)
    os << " encoded " << type.compressed << " " << type.packed;
  if (!isStandard(type.order))
    for (unsigned index : type.order)
      os << " " << index;
  os << ";";
}

void spell(llvm::raw_ostream &os, const RingExpr &expr) {
  static const std::map<RingExpr::Kind, char> signs{
      {RingExpr::Argument, 'a'}, {RingExpr::Apply, 'b'},   {RingExpr::Reduce, 'r'},
      {RingExpr::Add, '+'},      {RingExpr::Sub, '-'},     {RingExpr::Mul, '*'},
      {RingExpr::Times, 't'},    {RingExpr::Inverse, '/'}, {RingExpr::Monomial, 'x'},
      {RingExpr::Shift, 's'}};
  os << "(" << signs.at(expr.kind) << expr.basis.levels;
  if (expr.kind == RingExpr::Argument || expr.kind == RingExpr::Times)
    os << " " << (expr.kind == RingExpr::Times ? expr.factor : expr.argument) << " "
       << expr.element;
  if (expr.kind == RingExpr::Monomial || expr.kind == RingExpr::Shift)
    os << " " << expr.factor << " " << expr.power;
  for (const RingExpr &operand : expr.operands)
    spell(os, operand);
  os << ")";
}

} // namespace

std::string fingerprintOf(const Program &program) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << formatv("{0} {1} {2} {3}", program.word.bits, toString(program.ring.kind), program.ring.q,
                program.ring.n);
  for (const Kernel &kernel : program.kernels) {
    os << "\n" << kernel.name << ":";
    for (const Argument &array : kernel.arrays())
      spell(os, array.type);
    for (const RingExpr &expr : kernel.body)
      spell(os, expr);
  }
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::arrayRefFromStringRef(text)), true, 16);
}

std::string toJson(const Tuning &tuning) {
  std::string text;
  llvm::raw_string_ostream os(text);
  json::OStream out(os, 2);
  out.object([&] {
    out.attribute("format", formatName);
    out.attribute("version", formatVersion);
    for (auto [key, member] : textKeys)
      out.attribute(key, tuning.*member);
    out.attributeObject("kernels", [&] {
      for (const auto &[name, choice] : tuning.kernels)
        out.attribute(name, json::Object{{"strategy", choice.strategy}, {"seed", choice.seed}});
    });
  });
  return text + "\n";
}

llvm::Expected<Tuning> parseTuning(llvm::StringRef path, llvm::StringRef text,
                                   const Program &program) {
  BFLY_TRY(Tuning tuning, readFile(path, text));
  auto refuse = [&](const llvm::Twine &why) {
    return errorAt({}, "the tuning file " + path + " is " + why, remedy);
  };
  if (tuning.module != program.name)
    return refuse("for the module '" + tuning.module + "', not '" + program.name + "'");
  if (tuning.fingerprint != fingerprintOf(program))
    return refuse("stale: the ring or the kernels have changed since it was made");
  for (const Kernel &kernel : program.kernels)
    if (!tuning.kernels.count(kernel.name))
      return refuse("damaged: it lacks the kernel '" + kernel.name + "'");
  return tuning;
}

} // namespace bfly
