// Mutates text a word or a line at a time. Nearly every change of a byte is a syntax error, which
// would leave all that lies behind the parser untried.

#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

namespace {

using Pieces = std::vector<std::string_view>;

template <typename Predicate> Pieces runsOf(std::string_view text, Predicate belongs) {
  Pieces runs;
  for (size_t first = 0, end = 0; first < text.size(); first = ++end) {
    while (end < text.size() && belongs(static_cast<unsigned char>(text[end])))
      ++end;
    if (end > first)
      runs.push_back(text.substr(first, end - first));
  }
  return runs;
}

/// Small, or next to a power of two.
std::string edgeNumber(std::minstd_rand &random) {
  constexpr std::array exponents{0, 1, 2, 3, 4, 5, 8, 14, 15, 16, 30, 31, 32, 62, 63};
  const uint64_t power = uint64_t{1} << exponents[random() % exponents.size()];
  return (random() % 8 == 0 ? "-" : "") + std::to_string(power + random() % 3 - 1);
}

} // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  enum { Byte, Number, Word, Sign, Line, Kinds };
  const auto kind = random() % Kinds;
  const Pieces pieces = runsOf(text, [&](unsigned char c) {
    return kind == Number ? std::isdigit(c) != 0
           : kind == Word ? std::isalnum(c) || c == '_' || c == '.' || c == '%'
           : kind == Sign ? std::string_view("+-*/^<>=").find(c) != std::string_view::npos
                          : c != '\n';
  });
  if (kind == Byte || pieces.empty())
    return LLVMFuzzerMutate(data, size, maxSize);

  const std::string_view old = pieces[random() % pieces.size()];
  std::string replacement(pieces[random() % pieces.size()]);
  if (kind == Number && random() % 2 == 0)
    replacement = edgeNumber(random);
  else if (kind == Line && random() % 2 == 0)
    replacement.clear();
  const std::string mutant =
      std::string(text).replace(old.data() - text.data(), old.size(), replacement);
  return mutant.copy(reinterpret_cast<char *>(data), maxSize);
}
