#include "harness/Parameters.h"

namespace harness {

Command Parameters::options() const {
  using std::to_string;
  Command words{"--q", to_string(ring.q), "--n", to_string(ring.n)};
  auto add = [&](const char *option, const std::string &value) {
    words.insert(words.end(), {option, value});
  };
  auto addRange = [&](const char *option, std::optional<Range> range) {
    if (range)
      add(option,
          range == signedWord(bits) ? "any" : to_string(range->lo) + ".." + to_string(range->hi));
  };

  if (name != Parameters().name)
    add("--name", name);
  if (ring.kind != Negacyclic)
    add("--ring", ring.kind == Cyclic ? "cyclic" : ring.kind == Trinomial ? "trinomial" : "prime");
  if (bits != Parameters().bits)
    add("--word", to_string(bits));
  if (levels)
    add("--levels", to_string(*levels));
  if (root)
    add("--root", to_string(*root));
  addRange("--input", input);
  addRange("--second-input", secondInput);
  addRange("--output", output);
  addRange("--ntt-input", nttInput);
  addRange("--ntt-output", nttOutput);
  if (anyOrder)
    add("--order", "any");
  return words;
}

std::vector<Contract> Parameters::contracts() const {
  int depth = levels.value_or(oracle::maxLevels(ring));
  Basis monomials(ring, 0, 1);
  Basis split(ring, depth, root ? *root : oracle::roots(ring, depth).at(0));

  Range reduced{0, ring.q - 1};
  auto plain = [&](std::optional<Range> range) {
    return Layout{range.value_or(reduced), monomials, standardOrder(ring.n)};
  };
  auto transformed = [&](std::optional<Range> range) {
    return Layout{range.value_or(reduced), split, anyOrder ? Values() : standardOrder(ring.n)};
  };
  auto kernel = [&](const std::string &kernel, const std::vector<Layout> &from, const Layout &to) {
    Expression function;
    if (from.size() == 2)
      function = {Expression::Multiply, {{.input = 0}, {.input = 1}}};
    return Contract{kernel, name + "_" + kernel, ring, bits, from, to, {function}};
  };

  Contract polymul =
      kernel("polymul", {plain(input), plain(secondInput ? secondInput : input)}, plain(output));
  if (!hasTransforms())
    return {polymul};
  return {
      kernel("ntt", {plain(input)}, transformed(nttOutput)),
      kernel("intt", {transformed(nttInput)}, plain(output)),
      kernel("basemul", {transformed(nttInput), transformed(nttInput)}, transformed(nttOutput)),
      polymul,
  };
}

} // namespace harness
