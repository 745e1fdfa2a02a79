// An AArch64 shared object, loaded by Server.c under qemu. Its processor checks BTI.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace harness {

class Emulator {
public:
  explicit Emulator(const std::string &sharedObject);
  Emulator(const Emulator &) = delete;
  Emulator &operator=(const Emulator &) = delete;
  ~Emulator();

  /// An array that is passed twice is one array there too. Gives the kernel's result.
  int call(const std::string &symbol, const std::vector<std::vector<uint8_t> *> &arrays) const;

private:
  void send(const void *bytes, uint32_t count) const;
  void receive(void *bytes, size_t count) const;

  int channel = -1;
  int child = -1;
};

} // namespace harness
