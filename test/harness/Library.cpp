#include "harness/Library.h"

#include "harness/Inputs.h"
#include "harness/Process.h"

#include <cstring>
#include <stdexcept>
#include <tuple>

#include <dlfcn.h>
#include <elf.h>

namespace harness {

Bytes toBytes(const Values &words, int bits) {
  Bytes bytes(words.size() * bits / 8);
  for (size_t p = 0; p < words.size(); ++p)
    std::memcpy(&bytes[p * bits / 8], &words[p], bits / 8);
  return bytes;
}

int Kernel::call(void *out, const Pointers &in) const {
  // The caller cleans up the stack on x86-64, so one type serves for any number of inputs.
  auto callWith = [&](auto... pointers) {
    return reinterpret_cast<int (*)(void *, decltype(pointers)...)>(entry)(out, pointers...);
  };
  int returned = std::apply(callWith, in);
  return contract.returnsFlag() ? returned : 0;
}

Values Kernel::readOutput(const uint8_t *out) const {
  const int bits = contract.bits;
  const bool isUnsigned = contract.output.range.isUnsigned(bits);
  Values words(contract.output.words(contract.ring));
  for (size_t p = 0; p < words.size(); ++p) {
    std::memcpy(&words[p], out + p * bits / 8, bits / 8);
    if (!isUnsigned && words[p] > signedWord(bits).hi)
      words[p] -= int64_t(1) << bits;
  }
  return words;
}

Result Kernel::runOn(const Arguments &complete, std::optional<size_t> inPlace) const {
  std::vector<Bytes> inputs;
  for (const Values &words : complete)
    inputs.push_back(toBytes(words, contract.bits));
  Bytes fresh, &out = inPlace ? inputs[*inPlace] : fresh;
  // Not zero, which is the right answer too often to show a store that is missing.
  out.resize(std::max(out.size(), outputBytes()), 0xa5);

  Pointers pointers{};
  for (size_t i = 0; i < inputs.size(); ++i)
    pointers.at(i) = inputs[i].data();
  int flag = emulator ? emulator->call(contract.symbol, out, inputs) : call(out.data(), pointers);
  return {readOutput(out.data()), contract.returnsFlag() ? flag : 0};
}

std::string Kernel::findFault(const Arguments &arguments) const {
  const Arguments complete = contract.complete(arguments);
  const Result result = runOn(complete);
  std::string fault = contract.findFault(result, contract.expected(arguments));
  for (size_t i = 0; i < arguments.size() && fault.empty(); ++i)
    if (runOn(complete, i) != result)
      fault = contract.symbol + " gives another result when out is input " + std::to_string(i);
  return fault;
}

std::string Kernel::findFault() const {
  for (const Arguments &arguments : extremeAndRandomArguments(contract)) {
    std::string fault = findFault(arguments);
    if (fault.empty())
      continue;
    for (const Values &words : arguments) {
      fault += "\n  on an input that begins";
      for (size_t p = 0; p < words.size() && p < 16; ++p)
        fault += ' ' + std::to_string(words[p]);
    }
    return fault;
  }
  return "";
}

Library::Library(const std::string &file) : sharedObject(file) {
  const bool isForArm = readFile(file).at(offsetof(Elf64_Ehdr, e_machine)) == char(EM_AARCH64);
  if (file.ends_with(".o")) {
    sharedObject += ".so";
    // "-z text" refuses code that is not position independent.
    outputOf({isForArm ? "aarch64-linux-gnu-ld" : "ld", "-shared", "-z", "text", file, "-o",
              sharedObject});
  }
  if (isForArm) {
    emulator = std::make_shared<Emulator>(sharedObject);
    return;
  }
  void *opened = dlopen(sharedObject.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!opened)
    throw std::runtime_error(dlerror());
  handle.reset(opened, dlclose);
}

Kernel Library::kernel(const Contract &contract) const {
  if (emulator)
    return {contract, nullptr, emulator.get()};
  void *address = dlsym(handle.get(), contract.symbol.c_str());
  if (!address)
    throw std::runtime_error(dlerror());
  return {contract, address};
}

std::string Library::findFault(const std::vector<Contract> &contracts) const {
  for (const Contract &contract : contracts)
    if (std::string fault = kernel(contract).findFault(); !fault.empty())
      return fault;
  return "";
}

} // namespace harness
