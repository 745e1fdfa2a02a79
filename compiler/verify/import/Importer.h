// The state of an import, which Instructions.cpp, Registers.cpp, Widened.cpp and Bytes.cpp share.

#pragma once

#include "verify/machine/Program.h"
#include "verify/machine/Vector.h"
#include "verify/spec/Contract.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace bfly::verify {

/// A vector of truth values has a word for each, which is all ones or zero.
inline bool isMask(const llvm::Type *type) {
  return type->isVectorTy() && type->isIntOrIntVectorTy(1);
}

/// Such a vector is held as words too. Zeros fill up the last.
inline bool holdsBytes(const llvm::Type *type) {
  return llvm::isa<llvm::FixedVectorType>(type) && type->isIntOrIntVectorTy(8);
}

inline bool hasFixedStride(llvm::gep_type_iterator index) {
  return !index.isStruct() && !index.isVector() && !index.getIndexedType()->isScalableTy();
}

/// A vector of double words, as two vectors of words. Both are poison where an element is.
struct Halves {
  uint32_t low = 0;
  uint32_t high = 0;
  /// Whether the high half is the sign of the low half, or 0, and whether the low half is 0.
  bool isSigned = false;
  bool isUnsigned = false;
  bool isShifted = false;
  /// The registers of two signed words whose product this is, plus R/4 if `isRounded`.
  std::optional<std::pair<uint32_t, uint32_t>> factors{};
  bool isRounded = false;
};

/// Goes on past a refusal with harmless values until the instruction ends.
class Importer {
public:
  Importer(const llvm::Function &kernel, Width width)
      : kernel(kernel), layout(kernel.getParent()->getDataLayout()), width(width) {}

  llvm::Expected<Program> run(const Contract &contract);

private:
  bool require(bool condition, const llvm::Twine &complaint = "it is not supported") {
    if (!condition && fault.empty())
      fault = complaint.str();
    return fault.empty();
  }
  bool require(llvm::Error error) { return !error || require(false, toString(std::move(error))); }

  // Registers.cpp
  bool holdsWords(const llvm::Value *value) const;
  unsigned wordsPerElement(const llvm::Type *type);
  unsigned wordsIn(const llvm::Type *type);
  unsigned bitsIn(const llvm::Type *type);
  void flatten(const llvm::Constant *constant, Words &words);
  Scalar addRegion(Region region);
  Scalar constantAddress(const llvm::Constant *constant);
  uint32_t newScalar(Scalar initial = {});
  uint32_t newVector(Words initial = {});
  uint32_t splat(int64_t value);
  uint32_t scalar(const llvm::Value *value);
  uint32_t vector(const llvm::Value *value);
  uint32_t counter(const llvm::Value *value);
  uint32_t emit(Step step);
  uint32_t compute(Op op, uint32_t x, uint32_t y, std::optional<uint32_t> result = {});
  uint32_t invert(uint32_t x, std::optional<uint32_t> result = {});

  // Instructions.cpp
  void count(ScalarOp op, const llvm::Value *x, const llvm::Value *y);
  uint32_t pick(uint32_t x, uint32_t y, std::vector<int> lanes,
                std::optional<uint32_t> result = {});
  void shuffle(const llvm::Value *x, const llvm::Value *y, llvm::ArrayRef<int> elements);
  void reinterpret(uint32_t words);
  void import(const llvm::Instruction &instruction);
  void importBinary();
  void importPromises(Op op, uint32_t x, uint32_t y);
  void importCompare(const llvm::ICmpInst &compare);
  void importCast(const llvm::CastInst &cast);
  void importSelect(const llvm::SelectInst &select);
  void importCall(const llvm::CallInst &call);
  void importElementAccess();
  void importAddress(const llvm::GEPOperator &address);
  Step access(Step::Kind kind, const llvm::Value *pointer, llvm::Type *type, llvm::Align alignment);
  uint32_t importEdge(const llvm::BasicBlock *target);

  // Widened.cpp
  bool isWide(const llvm::Type *type) const;
  Halves halvesOf(const llvm::Value *value);
  Halves extend(uint32_t low, bool isSigned);
  Halves multiplyWide(const Halves &x, const Halves &y);
  Halves addWide(const Halves &x, const Halves &y);
  Halves shiftWide(const Halves &x);
  std::optional<Halves> computeWide();
  bool importWide();

  // Bytes.cpp
  uint32_t pickBytes(uint32_t x, uint32_t y, llvm::ArrayRef<int> bytes);
  bool importByteCall(const llvm::CallInst &call);
  bool importBytes();

  const llvm::Function &kernel;
  const llvm::DataLayout &layout;
  /// It reads every vector as words of this width.
  Width width;
  Program program;
  std::string fault;
  /// The instructions so far, and the last of them.
  std::vector<const llvm::Instruction *> sources;
  const llvm::Instruction *current = nullptr;
  llvm::DenseMap<const llvm::Value *, uint32_t> scalars;
  llvm::DenseMap<const llvm::Value *, uint32_t> vectors;
  llvm::DenseMap<const llvm::Value *, Halves> halves;
  std::vector<const llvm::BasicBlock *> edgeTargets;
  uint64_t ownWords = 0;
};

} // namespace bfly::verify
