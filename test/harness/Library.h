// Object code, linked and loaded into this process so that it runs on the real CPU.

#ifndef BFLY_TEST_HARNESS_LIBRARY_H
#define BFLY_TEST_HARNESS_LIBRARY_H

#include "harness/Contract.h"

#include <array>
#include <memory>

namespace harness {

using Words = std::vector<uint16_t>;

Words toWords(const Values &values);
Values toValues(const uint16_t *words, int n, Range range);

struct Kernel {
  using Input = const uint16_t *;
  using Pointers = std::array<Input, 8>;

  /// The caller cleans up the stack on x86-64, so one type serves for any number of inputs.
  using Entry = void (*)(uint16_t *, Input, Input, Input, Input, Input, Input, Input, Input);

  Contract contract;
  Entry entry = nullptr;

  void call(uint16_t *out, const Pointers &in) const {
    entry(out, in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]);
  }
  Values operator()(const Arguments &arguments) const;

  /// How the result breaks the contract; empty if it does not.
  std::string findFault(const Arguments &arguments) const;
  /// The same over `extremeAndRandomArguments`.
  std::string findFault() const;
};

class Library {
public:
  /// Takes a shared object, or a `.o` file, which it first links into one beside it.
  explicit Library(const std::string &file);

  const std::string &path() const { return sharedObject; }

  /// The kernel is valid for as long as this library is.
  Kernel kernel(const Contract &contract) const;

private:
  std::string sharedObject;
  std::shared_ptr<void> handle;
};

} // namespace harness

#endif
