#include "harness/Library.h"

#include "harness/Inputs.h"
#include "harness/Process.h"

#include <stdexcept>

#include <dlfcn.h>

namespace harness {

Words toWords(const Values &values) { return {values.begin(), values.end()}; }

Values toValues(const uint16_t *words, int n, Range range) {
  Values values(n);
  for (int p = 0; p < n; ++p)
    values[p] = range.isUnsigned() ? words[p] : int16_t(words[p]);
  return values;
}

Values Kernel::operator()(const Arguments &arguments) const {
  std::vector<Words> inputs;
  Pointers pointers{};
  for (size_t i = 0; i < arguments.size(); ++i)
    pointers.at(i) = inputs.emplace_back(toWords(arguments[i])).data();
  // Not zero, which is the right answer too often to show a store that is missing.
  Words out(contract.ring.n, 0xa5a5);
  call(out.data(), pointers);
  return toValues(out.data(), contract.ring.n, contract.output.range);
}

std::string Kernel::findFault(const Arguments &arguments) const {
  return contract.findFault((*this)(arguments), contract.expected(arguments));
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
  if (file.ends_with(".o")) {
    sharedObject += ".so";
    // "-z text" refuses code that is not position independent.
    outputOf({"ld", "-shared", "-z", "text", file, "-o", sharedObject});
  }
  void *opened = dlopen(sharedObject.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!opened)
    throw std::runtime_error(dlerror());
  handle.reset(opened, dlclose);
}

Kernel Library::kernel(const Contract &contract) const {
  void *address = dlsym(handle.get(), contract.symbol.c_str());
  if (!address)
    throw std::runtime_error(dlerror());
  return {contract, reinterpret_cast<Kernel::Entry>(address)};
}

} // namespace harness
