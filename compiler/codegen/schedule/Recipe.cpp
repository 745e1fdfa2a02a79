// The plain recipes, and the random changes that lead from one recipe to the next.

#include "codegen/schedule/Recipe.h"

namespace bfly {
namespace {

/// How many instructions one change may move a bundle by: a few butterflies.
constexpr int maxDelayStep = 30;

/// A recipe for any body. Its widths are for 16 registers.
struct Start {
  unsigned width;
  bool fromLast;
  unsigned abreast;
  unsigned staggered;
  bool breadthFirst;
  Pace pace;
};

/// The first three together came within 2% of the best of 576, on transforms and products. The
/// last is for bodies that hold many polynomials.
constexpr Start plainStarts[] = {
    {4, false, 8, 20, true, {4, 24, 0}},
    {4, false, 0, 14, true, {4, 24, 3}},
    {8, true, 0, 20, true, {4, 24, 0}},
    {8, false, 4, 14, false, {2, 16, 2}},
};

constexpr Pace latePace{3, 48, 6, 1, true};

} // namespace

std::vector<Recipe> plainRecipes(const Tiler &tiler, unsigned registers, const Core &core) {
  std::vector<Recipe> recipes;
  for (const Start &start : plainStarts) {
    auto scaled = [&](unsigned sixteenths) { return sixteenths * registers / 16; };
    Tiling tiling = tiler.tilingFor(scaled(start.width), start.fromLast);
    tiling.breadthFirst = start.breadthFirst;
    for (Tiling::Layer &layer : tiling.layers)
      layer = {layer.endsBand, scaled(start.abreast), scaled(start.staggered)};
    std::vector<Pace> paces(tiling.layers.size(), core.picksPortLate ? latePace : start.pace);
    recipes.push_back({false, std::move(tiling), std::move(paces)});
  }
  return recipes;
}

Recipe mutate(Recipe recipe, unsigned registers, const Core &core, std::mt19937_64 &random) {
  // The standard's distributions differ between libraries, and its engines do not.
  auto below = [&](size_t bound) { return static_cast<unsigned>(random() % bound); };
  auto oneOf = [&](std::initializer_list<unsigned> choices) {
    return choices.begin()[below(choices.size())];
  };

  std::vector<Tiling::Layer> &layers = recipe.tiling.layers;
  // A change is to one band, or to all.
  size_t begin = below(layers.size()), end = begin + 1;
  const size_t layer = begin;
  const bool everywhere = below(3) == 0;
  while (begin > 0 && (everywhere || !layers[begin].endsBand))
    --begin;
  while (end < layers.size() && (everywhere || !layers[end].endsBand))
    ++end;
  auto set = [&](auto &rows, auto field, auto value) {
    for (size_t row = begin; row < end; ++row)
      rows[row].*field = value;
  };
  auto width = [&] { return oneOf({0, 4, 5, 6, 7, 8, 10, 12, 16}) * registers / 8; };

  // Such a core gains most from the fine order, so that gets half the changes.
  if (core.picksPortLate && below(2) == 0) {
    const Pace own = recipe.paces[layer];
    auto either = [&](auto old, auto fresh) {
      return below(2) == 0 ? old : static_cast<decltype(old)>(fresh);
    };
    const Pace pace{either(own.latency, below(8)), either(own.lookahead, 16 + below(80)),
                    either(own.spare, below(registers / 2)), either(own.quickLatency, below(4)),
                    either(own.multipliesLead, below(2))};
    std::fill_n(&recipe.paces[begin], end - begin, pace);
    return recipe;
  }
  // The cases past those listed, a quarter of all, move one bundle earlier or later.
  switch (below(12)) {
  case 0:
    layers[layer].endsBand ^= true;
    break;
  case 1:
    // Moves the nearest cut.
    layers[std::min(end, layers.size() - 1)].endsBand = false;
    layers[layer].endsBand = true;
    break;
  case 2:
    set(layers, &Tiling::Layer::abreast, width() / 2);
    break;
  case 3:
    set(layers, &Tiling::Layer::abreast, width() / 4);
    [[fallthrough]];
  case 4:
    set(layers, &Tiling::Layer::staggered, width());
    break;
  case 5:
    set(recipe.paces, &Pace::latency, 1 + below(5));
    break;
  case 6:
    set(recipe.paces, &Pace::lookahead, oneOf({4, 8, 12, 16, 24, 32}));
    [[fallthrough]];
  case 7:
    set(recipe.paces, &Pace::spare, static_cast<int>(below(registers / 2)));
    break;
  case 8:
    if (everywhere)
      recipe.tiling.breadthFirst ^= true;
    else
      recipe.reserved = below(4);
    break;
  default:
    recipe.tiling.delays[below(recipe.tiling.delays.size())] +=
        static_cast<int>(below(2 * maxDelayStep + 1)) - maxDelayStep;
  }
  return recipe;
}

} // namespace bfly
