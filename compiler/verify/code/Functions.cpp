// Matches claims with symbols, traces on demand, and checks the stack, the extensions and the wipe.

#include "verify/code/Functions.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace llvm;

namespace bfly::verify {

Functions::Function &Functions::add(Claim claim, Address entry, bool isCarried, bool isExported) {
  Function &function = all.emplace_back(Function{std::move(claim), entry, isCarried});
  function.kernel = {function.claim.symbol, function.claim.contract, function.claim.signature,
                     isExported, [this, &function] { return bodyOf(function); }};
  identities[&function.kernel] = function.claim.identity;
  return function;
}

Error Functions::addCarried() {
  for (const Image::Object &object : code.image.objects) {
    // A partial link joins the texts of several objects.
    for (StringRef rest = object.contracts; !(rest = rest.ltrim('\0')).empty();
         rest = rest.split('\0').second) {
      Expected<std::vector<Claim>> claims =
          readClaims({rest.split('\0').first.str(), object.name}, context, room);
      if (!claims)
        return claims.takeError();
      for (Claim &claim : *claims) {
        const auto symbol = object.symbols.find(claim.symbol);
        if (symbol == object.symbols.end())
          return createStringError(object.name + " has a contract for " + claim.symbol +
                                   ", and does not define it once");
        Function &function =
            add(std::move(claim), symbol->second.address, true, symbol->second.isGlobal);
        if (!function.kernel.isExported &&
            function.claim.signature == plainSignature(function.claim.contract))
          lemmas[function.entry] = &function;
      }
    }
  }
  return Error::success();
}

Error Functions::requireAllClaimed() const {
  std::set<std::pair<StringRef, Address>> claimed;
  for (const Function &function : all)
    claimed.emplace(function.claim.symbol, function.entry);
  for (const Image::Object &object : code.image.objects) {
    if (object.contracts.empty())
      return createStringError(
          object.name +
          " carries no contracts: state them in a program, and give that with --against");
    for (const auto &[name, symbol] : object.symbols)
      if (symbol.isGlobal && !claimed.contains({name, symbol.address}))
        return createStringError(object.name + " defines " + name + ", which has no contract");
    if (object.runsAtStart)
      return createStringError(object.name +
                               " may run code with no contract as a program starts or ends");
  }
  if (none_of(all, [](const Function &function) { return function.kernel.isExported; }))
    return createStringError(code.image.objects[0].name + " has no kernel");
  return Error::success();
}

Expected<Functions::Function *> Functions::addStated(Claim claim) {
  Expected<Address> entry = code.image.find(claim.symbol);
  if (!entry)
    return entry.takeError();
  return &add(std::move(claim), *entry, false, true);
}

Expected<std::vector<Functions::Function *>> Functions::addStated(MemoryBufferRef text) {
  Expected<std::vector<Claim>> claims = readClaims(text, context, room);
  if (!claims)
    return claims.takeError();
  std::vector<Function *> added;
  for (Claim &claim : *claims)
    if (Error error = addStated(std::move(claim)).moveInto(added.emplace_back()))
      return error;
  return added;
}

std::optional<Lemma> Functions::findLemma(Address address, Path &path) {
  const auto entry = lemmas.find(address);
  if (entry == lemmas.end())
    return std::nullopt;
  Function &callee = *entry->second;
  if (callee.isBeingTraced || depth >= maxCallDepth) {
    path.stop(Obstacle::Unsupported, "its calls nest too deep");
    return std::nullopt;
  }
  const Traced &traced = follow(callee);
  if (!traced.obstacle)
    return Lemma{&callee.kernel, &traced.footprint};
  path.stop(traced.obstacle->kind,
            "in " + callee.claim.symbol + ", " + traced.obstacle->reason + ", called");
  return std::nullopt;
}

std::optional<std::string> Functions::findBreach(const Function &function,
                                                 const Footprint &footprint) const {
  const Claim &claim = function.claim;
  if (claim.stackBytes && footprint.stackDepth > *claim.stackBytes)
    return formatv("it uses {0} bytes of stack, and states {1}", footprint.stackDepth,
                   *claim.stackBytes);
  for (const auto &[feature, where] : footprint.features)
    if (claim.features && !code.processor->provides(*claim.features, feature))
      return formatv("an instruction needs {0}, which is outside its target, at {1}", feature,
                     where);
  if (function.isCarried && footprint.hazard)
    return "it reads an input after it has written that part of the output, and they may be one "
           "array, at " +
           *footprint.hazard;
  if (!claim.wipes)
    return std::nullopt;
  if (footprint.secretDepth != 0)
    return formatv("it leaves data on the stack, {0} bytes down", footprint.secretDepth);
  for (const auto &[name, bytes, isSaved] : code.processor->convention().registers)
    if (is_contained(ArrayRef(footprint.effects).slice(bytes.start, bytes.size),
                     Footprint::LeavesSecret))
      return "it leaves data in " + name;
  return std::nullopt;
}

const Traced &Functions::follow(Function &function) {
  if (function.traced)
    return *function.traced;
  const SaveAndRestore deeper(depth, depth + 1);
  const SaveAndRestore busy(function.isBeingTraced, true);
  auto lemmaAt = [&](Address address, Path &path) { return findLemma(address, path); };
  Traced traced =
      trace({function.entry, function.claim.contract, function.claim.signature, lemmaAt},
            code.image, *code.processor);
  if (const auto breach = traced.obstacle ? std::nullopt : findBreach(function, traced.footprint))
    traced.obstacle = {Obstacle::Fault, *breach};
  if (traced.obstacle && traced.obstacle->kind == Obstacle::Unsupported && !function.isCarried)
    for (const Parameter &parameter : function.claim.signature.parameters)
      if (Error missing = parameter.kind == Parameter::Table
                              ? code.image.find(parameter.symbol).takeError()
                              : Error::success())
        traced.obstacle->reason += "; " + toString(std::move(missing));
  return function.traced.emplace(std::move(traced));
}

Body Functions::bodyOf(Function &function) {
  follow(function);
  if (function.traced->obstacle)
    return *function.traced->obstacle;
  // The judge asks once, and a graph may be large.
  const std::vector<Body> bodies = std::move(function.traced->bodies);
  auto variantIn = [&](const Body &body) -> const Kernel * {
    const auto *calls = std::get_if<Calls>(&body);
    return calls && calls->calls.size() == 1 &&
                   identities.at(calls->calls[0].callee) == function.claim.identity &&
                   equal(calls->calls[0].buffers,
                         seq<unsigned>(function.claim.contract.arrayCount()))
               ? calls->calls[0].callee
               : nullptr;
  };
  if (bodies.size() == 1 && !variantIn(bodies[0]))
    return bodies[0];
  Dispatcher dispatcher{{}, bodies.size() > 1};
  for (const Body &body : bodies) {
    const Kernel *variant = variantIn(body);
    if (!variant)
      variant = &paths.emplace_back(Kernel{
          formatv("{0} on path {1}", function.claim.symbol, dispatcher.variants.size() + 1),
          function.claim.contract, function.claim.signature, false, [body] { return body; }});
    dispatcher.variants.push_back(variant);
  }
  return dispatcher;
}

std::string Functions::describeConduct(const Function &function) const {
  const Footprint &footprint = function.traced->footprint;
  std::string text = formatv("machine code: keeps the calling convention; uses {0} bytes of stack",
                             footprint.stackDepth);
  if (!footprint.features.empty())
    text += "; needs " + join(make_first_range(footprint.features), ", ");
  if (function.claim.wipes)
    text += "; leaves no data in registers or on the stack";
  if (footprint.hazard)
    text += "; out may not be one of its inputs";
  return text;
}

} // namespace bfly::verify
