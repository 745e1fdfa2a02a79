// Object code, linked and loaded into this process so that it runs on the real CPU.

#ifndef BFLY_TEST_HARNESS_LIBRARY_H
#define BFLY_TEST_HARNESS_LIBRARY_H

#include "harness/Contract.h"
#include "harness/Emulator.h"

#include <array>
#include <memory>

namespace harness {

/// Words as they lie in memory.
using Bytes = std::vector<uint8_t>;

Bytes toBytes(const Values &words, int bits);

struct Kernel {
  /// The arrays after the first: any later outputs, and then the inputs.
  using Pointers = std::array<const void *, 32>;

  Contract contract;
  void *entry = nullptr;
  /// Set in place of that for code that this processor cannot run. There is then no `call`.
  const Emulator *emulator = nullptr;

  /// Gives the flag, or 0 for a kernel that has none.
  int call(void *out, const Pointers &in) const;
  size_t outputBytes() const { return contract.output.bytes(contract.ring, contract.bits); }
  Values readOutput(const uint8_t *out) const { return read(contract.output, out); }
  Values read(const Layout &layout, const uint8_t *bytes) const;

  /// Takes the inputs as they lie in memory. With `inPlace`, that input is an output too.
  Result runOn(const Arguments &complete, std::optional<size_t> inPlace = {},
               size_t output = 0) const;
  Result operator()(const Arguments &arguments) const {
    return runOn(contract.complete(arguments));
  }

  /// How the result breaks the contract, into a fresh array or over any input; empty if it does
  /// not.
  std::string findFault(const Arguments &arguments) const;
  /// The same over `extremeAndRandomArguments`.
  std::string findFault() const;
};

class Library {
public:
  /// Takes a shared object, or a `.o` file, which it first links into one beside it.
  /// One for AArch64 is loaded under qemu.
  explicit Library(const std::string &file);

  const std::string &path() const { return sharedObject; }

  /// The kernel is valid for as long as this library is.
  Kernel kernel(const Contract &contract) const;

  /// The first fault of any of these kernels.
  std::string findFault(const std::vector<Contract> &contracts) const;

private:
  std::string sharedObject;
  std::shared_ptr<void> handle;
  std::shared_ptr<Emulator> emulator;
};

} // namespace harness

#endif
