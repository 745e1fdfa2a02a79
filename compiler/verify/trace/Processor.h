// What the tracer needs of an instruction set: its calling convention, and a model of each
// instruction, which acts on a State.

#pragma once

#include "verify/trace/Alu.h"
#include "verify/trace/Memory.h"

namespace bfly::verify {

/// Some bytes of the register file. A flag takes one byte, and so does each bit of a mask register.
struct Register {
  unsigned start = 0;
  unsigned size = 0;

  bool operator==(const Register &) const = default;
};

struct Convention {
  struct Entry {
    std::string name;
    Register bytes;
    /// Whether a function must leave it as it found it.
    bool isSaved = false;
  };
  /// All of the register file, in order.
  std::vector<Entry> registers;
  /// Further arguments are on the stack.
  std::vector<Register> arguments;
  Register stackPointer;
  /// Of a C `int`.
  Register result;
  MemoryRules memory;

  unsigned size() const { return registers.back().bytes.start + registers.back().bytes.size; }
};

/// What a sum or a difference leaves. For a difference, `carry` is the borrow.
struct SumFlags {
  Byte carry;
  Byte zero;
  Byte sign;
  Byte overflow;
};

class State {
public:
  State(const Image &image, const Convention &convention, int64_t argumentBytes, Graph &graph,
        Path &path);

  View read(Register from) const { return View(registers).slice(from.start, from.size); }
  /// The bytes may be the register file's own.
  void write(unsigned start, View bytes);

  // An access needs an address that is known.
  Bytes load(View address, unsigned size, uint64_t alignment = 1);
  void store(View address, View bytes, uint64_t alignment = 1);

  /// As the ALU does, but it knows what the low bits of an address are.
  Value apply(Op op, View x, View y);
  /// Of x + y or x - y. It knows the order of two addresses in one area.
  SumFlags flagsOf(Op op, View x, View y, View result);
  /// Whether to take a branch.
  bool decide(Byte truth);
  /// The next instruction is at that address.
  void jump(View address) { next.assign(address.begin(), address.end()); }
  /// The instruction is not in the processor's base set, but in that extension.
  void require(llvm::StringRef feature) { features.try_emplace(feature, alu.words.source); }

  Path &path;
  Alu alu;
  Memory memory;
  Value next;
  /// Whether a branch has gone by a setting.
  bool hasChosen = false;
  /// With the first instruction that needs each.
  std::map<llvm::StringRef, uint32_t> features;

private:
  std::optional<Pointer> resolve(View address);

  const Convention &convention;
  std::vector<Byte> registers;
};

class Processor {
public:
  virtual ~Processor() = default;

  virtual const Convention &convention() const = 0;
  /// Runs the instruction at a place in a section of code, and sets `state.next`.
  virtual void step(Address address, State &state) = 0;
  virtual std::string disassemble(Address address) = 0;

  // What a call does besides its jump, and a return.
  virtual void saveReturnAddress(View address, State &state) const = 0;
  virtual Value takeReturnAddress(State &state) const = 0;

  /// Whether a list of LLVM's target features provides one that `State::require` was told of.
  virtual bool provides(llvm::StringRef features, llvm::StringRef feature) const = 0;
};

} // namespace bfly::verify
