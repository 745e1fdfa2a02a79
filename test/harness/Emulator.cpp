#include "Emulator.h"

#include "Process.h"

#include <algorithm>
#include <stdexcept>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace harness {

/// Built once in a process.
static const std::string &server() {
  static const Scratch folder;
  static const std::string path = folder / "server";
  [[maybe_unused]] static const std::string said =
      outputOf({"aarch64-linux-gnu-gcc", "-O1", BFLY_SERVER_SOURCE, "-o", path});
  return path;
}

Emulator::Emulator(const std::string &sharedObject) {
  const std::string &program = server();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::runtime_error("cannot make a channel to qemu");
  child = fork();
  if (child == 0) {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execlp("qemu-aarch64", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program.c_str(),
           sharedObject.c_str(), nullptr);
    _exit(127);
  }
  close(ends[1]);
  channel = ends[0];
}

Emulator::~Emulator() {
  close(channel);
  waitpid(child, nullptr, 0);
}

void Emulator::send(const void *bytes, uint32_t count) const {
  if (::send(channel, bytes, count, MSG_NOSIGNAL) != count)
    throw std::runtime_error("qemu-aarch64 has stopped");
}

void Emulator::receive(void *bytes, size_t count) const {
  if (recv(channel, bytes, count, MSG_WAITALL) != static_cast<ssize_t>(count))
    throw std::runtime_error("a kernel has crashed under qemu-aarch64");
}

int Emulator::call(const std::string &symbol,
                   const std::vector<std::vector<uint8_t> *> &arrays) const {
  auto sendBlock = [&](uint32_t first, const void *bytes, uint32_t count) {
    const uint32_t head[] = {first, count};
    send(head, sizeof head);
    send(bytes, count);
  };
  const uint32_t blocks = arrays.size() + 1;
  send(&blocks, sizeof blocks);
  sendBlock(0, symbol.c_str(), symbol.size() + 1);
  for (const std::vector<uint8_t> *array : arrays)
    sendBlock(std::ranges::find(arrays, array) - arrays.begin() + 1, array->data(), array->size());

  int32_t flag = 0;
  receive(&flag, sizeof flag);
  for (std::vector<uint8_t> *array : arrays)
    receive(array->data(), array->size());
  return flag;
}

} // namespace harness
