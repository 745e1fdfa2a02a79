// The text is a module of LLVM IR with nothing but metadata.

#include "verify/code/Claims.h"

#include "verify/import/AdmitModule.h"
#include "verify/import/Parse.h"
#include "verify/import/ReadContract.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bfly::verify {
namespace {

Expected<Claim> readClaim(const MDNode &entry) {
  enum Field { Name, Terms, Call, Stack, Features, Wipes };
  if (entry.getNumOperands() != Wipes + 1)
    return createStringError("a function's entry does not have six fields");
  const auto *symbol = dyn_cast_or_null<MDString>(entry.getOperand(Name));
  const auto *terms = dyn_cast_or_null<MDNode>(entry.getOperand(Terms));
  const auto *call = dyn_cast_or_null<MDNode>(entry.getOperand(Call));
  const auto *stack = mdconst::dyn_extract_or_null<ConstantInt>(entry.getOperand(Stack));
  const auto *features = dyn_cast_or_null<MDString>(entry.getOperand(Features));
  const auto *wipes = mdconst::dyn_extract_or_null<ConstantInt>(entry.getOperand(Wipes));
  if (!symbol || !terms || !wipes || (entry.getOperand(Call) && !call) ||
      (entry.getOperand(Features) && !features) ||
      (entry.getOperand(Stack) && !(stack && stack->getType()->isIntegerTy(64))))
    return createStringError("a function's entry has a field of the wrong kind");

  Claim claim{symbol->getString().str(), {}, terms, {}};
  if (Error error = readContract(*terms).moveInto(claim.contract))
    return error;
  if (Error error = readCall(call, claim.contract).moveInto(claim.signature))
    return error;
  if (stack)
    claim.stackBytes = stack->getSExtValue();
  if (features)
    claim.features = features->getString();
  claim.wipes = !wipes->isZero();
  return claim;
}

} // namespace

Expected<std::vector<Claim>> readClaims(MemoryBufferRef text, LLVMContext &context,
                                        uint64_t &room) {
  auto refuse = [&](const Twine &reason) {
    return createStringError("the contracts in " + text.getBufferIdentifier() +
                             " are not valid: " + reason);
  };
  Module module(text.getBufferIdentifier(), context);
  if (Error error = parse(text, module))
    return refuse(toString(std::move(error)));
  const NamedMDNode *entries = module.getNamedMetadata("bfly.functions");
  if (!hasKnownFormat(module) || versionOf(module, "bfly.claims") != 1U || !entries)
    return refuse("their format is not one that this bfly reads");
  std::vector<Claim> claims;
  for (const MDNode *entry : entries->operands()) {
    if (Error error = readClaim(*entry).moveInto(claims.emplace_back()))
      return refuse(toString(std::move(error)));
    const uint64_t words = orderWords(claims.back().contract);
    if (words > room)
      return refuse("they are too many and too large");
    room -= words;
  }
  return claims;
}

} // namespace bfly::verify
