#include "harness/Examples.h"

#include <stdexcept>

namespace harness {

static Parameters scheme(const char *name, Ring ring, int levels, int root, Range words) {
  return {name, ring, levels, root, words, words, words, words, words};
}

std::vector<Parameters> examples() {
  Parameters kyber = scheme("kyber_round1", {7681, 256}, 8, 62, {-7680, 7680});
  kyber.nttInput = kyber.nttOutput = AnyWord;
  kyber.output = {0, 7680};
  kyber.anyOrder = true;

  Parameters swifft = scheme("swifft", {257, 64}, 6, 42, {0, 256});
  swifft.input = {0, 1};

  Parameters ownReducer = scheme("own_reducer", {7681, 256}, 8, 62, {-7680, 7680});
  ownReducer.output = ownReducer.nttOutput = AnyWord;

  return {
      scheme("mlkem", {3329, 256}, 7, 17, {0, 3328}),
      kyber,
      scheme("newhope512", {12289, 512}, 9, 10968, {0, 12288}),
      scheme("newhope1024", {12289, 1024}, 10, 7, {0, 12288}),
      scheme("fndsa512", {12289, 512}, 9, 49, {1, 12289}),
      scheme("fndsa1024", {12289, 1024}, 10, 7, {1, 12289}),
      scheme("hawk", {18433, 1024}, 10, 19, {-9216, 9216}),
      scheme("haetae", {64513, 256}, 8, 426, {-32256, 32256}),
      scheme("bat257", {257, 512}, 7, 3, {0, 256}),
      scheme("bat769", {769, 1024}, 7, 343, {0, 768}),
      scheme("bat64513", {64513, 1024}, 7, 45056, {0, 64512}),
      swifft,
      ownReducer,
  };
}

Program loadExample(const std::string &name) {
  for (const Parameters &example : examples())
    if (example.name == name)
      return {example, readFile(BFLY_SOURCE_DIR "/examples/" + name + ".bfly")};
  throw std::invalid_argument("the tests know no example named " + name);
}

} // namespace harness
