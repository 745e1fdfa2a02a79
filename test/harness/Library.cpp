#include "harness/Library.h"

#include "harness/Inputs.h"
#include "harness/Process.h"

#include <algorithm>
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

/// As FIPS 203's ByteEncode. `spare` fills what is left of each polynomial's last byte.
static Bytes pack(const Values &words, int bits, size_t length, bool spare) {
  std::vector<bool> stream;
  for (size_t p = 0; p < words.size(); ++p) {
    for (int bit = 0; bit < bits; ++bit)
      stream.push_back(words[p] >> bit & 1);
    while ((p + 1) % length == 0 && stream.size() % 8 != 0)
      stream.push_back(spare);
  }
  Bytes bytes(stream.size() / 8);
  for (size_t at = 0; at < stream.size(); ++at)
    bytes[at / 8] |= stream[at] << at % 8;
  return bytes;
}

Values Kernel::read(const Layout &layout, const uint8_t *bytes) const {
  const int bits = contract.bits;
  const size_t n = contract.ring.n, size = layout.bytes(contract.ring, bits);
  Values words(layout.words(contract.ring));
  for (size_t p = 0; p < words.size() && !layout.packed; ++p) {
    std::memcpy(&words[p], bytes + p * bits / 8, bits / 8);
    if (!layout.range.isUnsigned(bits) && words[p] > signedWord(bits).hi)
      words[p] -= int64_t(1) << bits;
  }
  for (size_t at = 0; at < words.size() * layout.packed; ++at) {
    const size_t p = at / layout.packed, bit = at % (n * layout.packed);
    words[p] |= int64_t(bytes[p / n * (size / layout.count) + bit / 8] >> bit % 8 & 1)
                << at % layout.packed;
  }
  if (layout.packed && pack(words, layout.packed, n, false) != Bytes(bytes, bytes + size))
    throw std::runtime_error(contract.symbol + " sets a spare bit");
  return words;
}

Result Kernel::runOn(const Arguments &complete, std::optional<size_t> inPlace,
                     size_t output) const {
  // Not zero, which is the right answer too often to show a store that is missing.
  constexpr uint8_t filler = 0xa5;
  constexpr size_t margin = 64;
  const std::vector<Layout> outputs = contract.outputs();
  std::vector<Bytes> memory(outputs.size());
  for (size_t i = 0; i < complete.size(); ++i) {
    const int packed = contract.inputs[i].packed;
    memory.push_back(packed ? pack(complete[i], packed, contract.ring.n, true)
                            : toBytes(complete[i], contract.bits));
  }
  std::vector<Bytes *> arrays;
  arrays.reserve(memory.size());
  for (Bytes &bytes : memory)
    arrays.push_back(&bytes);
  if (inPlace)
    arrays[output] = arrays[outputs.size() + *inPlace];
  for (size_t i = 0; i < outputs.size(); ++i)
    arrays[i]->resize(std::max(arrays[i]->size(), outputs[i].bytes(contract.ring, contract.bits)) +
                          margin,
                      filler);

  Pointers pointers{};
  for (size_t i = 1; i < arrays.size(); ++i)
    pointers.at(i - 1) = arrays[i]->data();
  const int flag =
      emulator ? emulator->call(contract.symbol, arrays) : call(arrays[0]->data(), pointers);
  Result result{{}, contract.returnsFlag() ? flag : 0};
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::ranges::copy(read(outputs[i], arrays[i]->data()), std::back_inserter(result.words));
    if (outputs[i].packed &&
        Bytes(arrays[i]->end() - margin, arrays[i]->end()) != Bytes(margin, filler))
      throw std::runtime_error(contract.symbol + " writes past its last byte");
  }
  return result;
}

std::string Kernel::findFault(const Arguments &arguments) const {
  const Arguments complete = contract.complete(arguments);
  const Result result = runOn(complete);
  std::string fault = contract.findFault(result, contract.expected(arguments));
  for (size_t output = 0; output <= contract.laterOutputs.size(); ++output)
    for (size_t i = 0; i < arguments.size() && fault.empty(); ++i)
      if (runOn(complete, i, output) != result)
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
