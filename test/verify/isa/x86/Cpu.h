// Runs one instruction on this processor.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>

namespace bfly::verify::test {

/// The code that loads and stores it knows this layout.
struct alignas(64) CpuState {
  std::array<std::array<uint8_t, 64>, 32> vectors;
  /// rsi points here.
  std::array<uint8_t, 256> memory;
  /// rsp is neither loaded nor stored.
  std::array<uint64_t, 16> integers;
  std::array<uint64_t, 8> masks;
  uint64_t flags;
};

class Cpu {
public:
  Cpu();
  ~Cpu();
  Cpu(const Cpu &) = delete;
  Cpu &operator=(const Cpu &) = delete;

  /// By the verifier's names.
  static bool has(llvm::StringRef feature);
  /// Of those that `run` loads and stores.
  static unsigned vectorCount() { return has("avx512") ? 32 : 16; }
  static unsigned vectorSize() { return has("avx512") ? 64 : 32; }

  /// Returns false if the processor refuses the instruction, or faults on it.
  bool run(llvm::StringRef instruction, CpuState &state);

private:
  uint8_t *page = nullptr;
  size_t slot = 0;
};

} // namespace bfly::verify::test
