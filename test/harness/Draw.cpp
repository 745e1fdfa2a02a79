// Prints the random program of a seed. With `scheme`, it has encodings and several results.
//
// Usage: bfly-draw SEED [scheme]

#include "harness/RandomProgram.h"
#include "harness/RandomScheme.h"

#include <iostream>

int main(int argc, char **argv) {
  const bool scheme = argc == 3 && std::string_view(argv[2]) == "scheme";
  if (argc != 2 && !scheme) {
    std::cerr << "usage: bfly-draw SEED [scheme]\n";
    return 2;
  }
  harness::Random random(std::strtoull(argv[1], nullptr, 10));
  std::cout << (scheme ? harness::drawScheme : harness::drawProgram)(random);
  return 0;
}
