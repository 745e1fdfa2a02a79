// The rule for the range of each kind of node, and the log that lets changes be undone.

#include "excess/ranges/Ranges.h"

#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace bfly {
namespace {

/// The fixed cost of visiting a node, in elements.
constexpr unsigned visitCost = 8;
/// How many constants a sampled analysis derives a multiplier for.
constexpr size_t sampleSize = 16;

int64_t distanceOutside(Interval value, Interval allowed) {
  return std::max(allowed.lo - value.lo, value.hi - allowed.hi);
}

/// Completes `fault` with the value that is farthest outside what is allowed, if any is.
template <typename Allowed>
std::optional<Fault> findWorst(ArrayRef<Interval> values, Fault fault, Allowed allowed) {
  int64_t worst = 0;
  for (unsigned e = 0; e < values.size(); ++e)
    if (int64_t distance = distanceOutside(values[e], allowed(e)); distance > worst) {
      worst = distance;
      fault.element = e;
    }
  if (worst == 0)
    return std::nullopt;
  fault.value = values[fault.element];
  fault.allowed = allowed(fault.element);
  return fault;
}

std::optional<Fault> checkWithin(ArrayRef<Interval> values, Interval allowed, Fault::Kind kind,
                                 NodeId id, unsigned position = 0) {
  return findWorst(values, {kind, id, 0, position, {}, {}}, [=](unsigned) { return allowed; });
}

Interval hullOfAll(ArrayRef<Interval> values) {
  Interval result = Interval::none();
  for (Interval value : values)
    result = hull(result, value);
  return result;
}

} // namespace

Ranges::Ranges(Arithmetic &arithmetic, const Kernel &kernel, std::shared_ptr<const Flow> shared,
               Methods methods, Precision precision)
    : arithmetic(arithmetic), program(arithmetic.program), kernel(kernel), network(shared->network),
      flow(*shared), methods(methods), sharedFlow(std::move(shared)), precision(precision),
      reducers(program.routines.size()), bindings(flow.size()), chains(flow.size()),
      results(flow.offset(flow.size()), Interval::none()), stale(flow.size(), true) {}

llvm::Expected<std::unique_ptr<Ranges>> Ranges::create(Arithmetic &arithmetic, const Kernel &kernel,
                                                       std::shared_ptr<const Flow> flow,
                                                       Methods methods, Precision precision) {
  std::unique_ptr<Ranges> ranges(
      new Ranges(arithmetic, kernel, std::move(flow), methods, precision));
  BFLY_TRY(bool bound, ranges->bindAll());
  return bound ? std::move(ranges) : nullptr;
}

llvm::Expected<bool> Ranges::bindAll() {
  for (RoutineId id : arithmetic.eligible(RoutineKind::Reducer))
    if (const std::optional<int64_t> low = kernel.aimOf(program.routines[id])) {
      BFLY_TRY(reducers[id], arithmetic.summary(id, *low));
    }
  for (auto [id, node] : llvm::enumerate(network.nodes)) {
    if (node.written) {
      chains[id] = {*node.written};
      BFLY_TRY(reducers[*node.written],
               arithmetic.summary(*node.written, *kernel.aimOf(program.routines[*node.written])));
      if (!reducers[*node.written])
        return errorAt(node.loc, "'" + program.routines[*node.written].name +
                                     "' does not apply to the output range of '" + kernel.name +
                                     "': its 'where' clause fails");
    }
    bindings[id].routine = node.isDouble ? std::nullopt : methods.of(node.kind);
    BFLY_TRY(bool bound, bind(id, bindings[id]));
    if (!bound)
      return false;
  }
  return true;
}

llvm::Expected<bool> Ranges::bind(NodeId id, Binding &binding) {
  const Node &node = network.nodes[id];
  if (!binding.routine)
    return true;
  if (node.kind != Node::Scale) {
    BFLY_TRY(binding.variants, arithmetic.variants(*binding.routine));
    return !binding.variants.empty();
  }
  binding.multipliers.reserve(node.factors.size());
  const Summary *function = nullptr;
  for (auto [e, factor] : llvm::enumerate(node.factors)) {
    if (e == 0 || factor != node.factors[e - 1]) {
      BFLY_TRY(function, arithmetic.summary(*binding.routine, standIn(factor)));
    }
    if (!function)
      return false;
    binding.multipliers.push_back(function);
  }
  return true;
}

/// The first few factors stand for themselves, and one of them for each of the others.
int64_t Ranges::standIn(int64_t factor) {
  if (precision == Exact || factor <= 1 || llvm::is_contained(standIns, factor))
    return factor;
  return standIns.size() < sampleSize ? standIns.emplace_back(factor)
                                      : standIns[factor % sampleSize];
}

llvm::Expected<bool> Ranges::setRoutine(NodeId id, std::optional<RoutineId> routine) {
  if (bindings[id].routine == routine)
    return true;
  Binding binding{routine, {}, {}};
  BFLY_TRY(bool bound, bind(id, binding));
  if (!bound)
    return false;
  log.push_back({Change::Routine, id, {}});
  unbound.push_back(std::exchange(bindings[id], std::move(binding)));
  setStale(id, true);
  return true;
}

const Summary *Ranges::summary(Element element) const {
  const Binding &binding = bindings[element.node];
  if (!binding.multipliers.empty())
    return binding.multipliers[element.index];
  const ArrayRef<const Summary *> variants = binding.variants;
  if (variants.size() <= 1)
    return variants.empty() ? nullptr : variants[0];
  const ArrayRef<NodeId> operands = network.nodes[element.node].operands;
  const Interval last = hullOf(operands.back());
  return *llvm::find_if(variants.drop_back(), [&](const Summary *variant) {
    return variant->instance().domains.back().contains(last);
  });
}

std::optional<Method> Ranges::method(NodeId id) const {
  const Binding &binding = bindings[id];
  if (!binding.routine)
    return std::nullopt;
  return Method{*binding.routine,
                binding.variants.empty() ? 0 : summary({id})->instance().constant};
}

/// A store may overlap a later one, and what that overwrites does not count.
std::optional<Fault> Ranges::checkStore(NodeId id, unsigned first,
                                        ArrayRef<Interval> stored) const {
  const std::optional<Interval> required =
      network.buffers[network.nodes[id].access.buffer].required;
  if (!required)
    return std::nullopt;
  return findWorst(stored, {Fault::Output, id, 0, 0, {}, {}}, [&](unsigned e) {
    return flow.survives({id, first + e}) ? *required : stored[e];
  });
}

/// Applies a node's routine, or its plain sum, to some elements of each operand.
std::optional<Fault> Ranges::combine(NodeId id, const Summary *routine,
                                     ArrayRef<ArrayRef<Interval>> operands,
                                     MutableArrayRef<Interval> out) const {
  if (routine) {
    for (auto [position, operand] : llvm::enumerate(operands))
      if (auto fault =
              checkWithin(operand, routine->domain(position), Fault::Operand, id, position))
        return fault;
    // Neighbouring elements often have the same ranges.
    llvm::SmallVector<Interval, 3> inputs(operands.size(), Interval::none());
    for (size_t e = 0; e < out.size(); ++e) {
      bool repeats = true;
      for (size_t k = 0; k < operands.size(); ++k)
        repeats &= std::exchange(inputs[k], operands[k][e]) == operands[k][e];
      out[e] = repeats && e > 0 ? out[e - 1] : routine->image(inputs);
    }
    return std::nullopt;
  }

  const Node &node = network.nodes[id];
  const ArrayRef<Interval> a = operands[0], b = operands[1];
  if (node.isDouble)
    return combineDoubles(id, a, b, out);
  const bool subtracts = node.kind == Node::Sub;
  for (size_t e = 0; e < out.size(); ++e)
    out[e] = subtracts ? a[e] - b[e] : a[e] + b[e];
  const Interval asSigned = node.word.signedRange(), asUnsigned = node.word.unsignedRange();
  return findWorst(out, {Fault::Overflow, id, 0, 0, {}, {}},
                   [&](unsigned e) { return out[e].lo < 0 ? asSigned : asUnsigned; });
}

std::optional<Fault> Ranges::combineDoubles(NodeId id, ArrayRef<Interval> a, ArrayRef<Interval> b,
                                            MutableArrayRef<Interval> out) const {
  const Node &node = network.nodes[id];
  const Interval asSigned = node.word.signedRange();
  if (node.kind != Node::Mul) {
    for (size_t e = 0; e < out.size(); ++e)
      out[e] = highOfSum(a[e], b[e], node.kind == Node::Sub);
    return checkWithin(out, asSigned, Fault::Overflow, id);
  }
  for (const unsigned position : {0, 1})
    if (auto fault = checkWithin(position == 0 ? a : b, asSigned, Fault::Operand, id, position))
      return fault;
  for (size_t e = 0; e < out.size(); ++e) {
    const auto [least, most] =
        std::minmax({a[e].lo * b[e].lo, a[e].lo * b[e].hi, a[e].hi * b[e].lo, a[e].hi * b[e].hi});
    out[e] = {least >> node.word.bits, most >> node.word.bits};
  }
  return std::nullopt;
}

std::optional<Fault> Ranges::operate(NodeId id, unsigned first,
                                     MutableArrayRef<Interval> out) const {
  const Node &node = network.nodes[id];
  switch (node.kind) {
  case Node::Load:
  case Node::Broadcast:
  case Node::Shuffle: {
    if (ArrayRef<Element> origins = flow.origins(id); !origins.empty()) {
      for (auto [value, origin] : llvm::zip(out, origins.drop_front(first)))
        value = results[flow.offset(origin.node) + origin.index];
      return std::nullopt;
    }
    Interval all = flow.sources(id).empty() ? kernel.array(node.access.buffer).type.residues().range
                                            : Interval::none();
    for (NodeId store : flow.sources(id))
      all = hull(all, hullOf(store));
    std::fill(out.begin(), out.end(), all);
    return std::nullopt;
  }
  case Node::Constant:
    for (auto [value, word] : llvm::zip(out, llvm::drop_begin(node.factors, first)))
      value = {word, word};
    return std::nullopt;
  default:
    break;
  }
  llvm::SmallVector<ArrayRef<Interval>, 3> operands;
  for (const NodeId operand : node.operands)
    operands.push_back(values(operand).slice(first, out.size()));
  return calculate({id, first}, summary({id}), operands, out);
}

std::optional<Fault> Ranges::calculate(Element first, const Summary *routine,
                                       ArrayRef<ArrayRef<Interval>> operands,
                                       MutableArrayRef<Interval> out) const {
  const auto [id, index] = first;
  const Node &node = network.nodes[id];
  switch (node.kind) {
  case Node::Copy:
  case Node::Store:
    llvm::copy(operands[0], out.begin());
    return node.kind == Node::Store ? checkStore(id, index, out) : std::nullopt;
  case Node::Scale: {
    ArrayRef<Interval> in = operands[0];
    const Summary *const *by = &bindings[id].multipliers[index];
    if (auto fault = findWorst(in, {Fault::Operand, id, 0, 0, {}, {}},
                               [&](unsigned e) { return by[e]->domain(); }))
      return fault;
    for (size_t e = 0; e < out.size(); ++e)
      out[e] = e && by[e] == by[e - 1] && in[e] == in[e - 1] ? out[e - 1] : by[e]->image(in[e]);
    return std::nullopt;
  }
  case Node::Narrow: {
    const llvm::SmallVector<Interval, 64> lows(out.size(), node.word.unsignedRange());
    return combine(id, routine, {operands[0], lows}, out);
  }
  case Node::NonZero:
  case Node::ZeroWhere: {
    for (auto [value, in] : llvm::zip(out, operands[0]))
      value = node.kind == Node::ZeroWhere ? hull(in, {0, 0})
                                           : Interval{1, std::max<int64_t>(in.hi, 1)};
    const unsigned tested = node.operands.size() - 1;
    return checkWithin(operands[tested], {0, program.ring.q - 1}, Fault::Operand, id, tested);
  }
  default:
    return combine(id, routine, operands, out);
  }
}

Ranges::Operation Ranges::operationOf(Element element) const {
  const Node &node = network.nodes[element.node];
  const std::vector<const Summary *> &variants = bindings[element.node].variants;
  return {node.kind,
          node.kind == Node::Accumulate ? 2 : static_cast<unsigned>(node.operands.size()),
          node.word.bits,
          node.isDouble,
          variants.empty() ? summary(element) : variants[0],
          node.kind == Node::Store && flow.survives(element)
              ? network.buffers[node.access.buffer].required
              : std::nullopt};
}

void Ranges::tryOperation(Element element, ArrayRef<Interval> operands,
                          llvm::SmallVectorImpl<Interval> &results) const {
  const llvm::SmallVector<ArrayRef<Interval>, 2> each(operands.begin(), operands.end());
  const Summary *const plain = nullptr;
  const ArrayRef<const Summary *> variants = bindings[element.node].variants;
  for (const Summary *routine : variants.empty() ? ArrayRef(plain) : variants)
    if (Interval result; !calculate(element, routine, each, result))
      results.push_back(result);
}

std::optional<Fault> Ranges::reduce(NodeId id, MutableArrayRef<Interval> values,
                                    unsigned links) const {
  for (unsigned link = 0; link < links; ++link) {
    const Summary &function = *reducers[chains[id][link]];
    if (auto fault = checkWithin(values, function.domain(), Fault::Link, id, link))
      return fault;
    Interval input = Interval::none(), output;
    for (Interval &value : values) {
      if (value != input)
        output = function.image(input = value);
      value = output;
    }
  }
  return std::nullopt;
}

/// The whole chain runs in every iteration. With fewer links, the result is the hull over them all.
std::optional<Fault> Ranges::accumulate(NodeId id, Interval &out, unsigned links) const {
  const Node &node = network.nodes[id];
  Interval total{0, 0}, partWay = Interval::none();
  for (unsigned trip = 0; trip < network.passes[node.pass].trips.back(); ++trip) {
    Interval sum;
    if (auto fault = combine(id, summary({id}), {total, values(node.operands[0])}, sum))
      return fault;
    Interval next = sum;
    if (auto fault = reduce(id, next, chains[id].size()))
      return fault;
    reduce(id, sum, links);
    partWay = hull(partWay, sum);
    if (std::exchange(total, next) == next)
      break;
  }
  out = links == chains[id].size() ? total : partWay;
  return std::nullopt;
}

std::optional<Fault> Ranges::compute(NodeId id, unsigned first, MutableArrayRef<Interval> out,
                                     unsigned links) const {
  if (network.nodes[id].kind == Node::Accumulate)
    return accumulate(id, out[0], links);
  if (auto fault = operate(id, first, out))
    return fault;
  return reduce(id, out, links);
}

Interval Ranges::hullOf(NodeId id) const { return hullOfAll(values(id)); }

Interval Ranges::before(Element element, unsigned links) const {
  Interval value;
  compute(element.node, element.index, value, links);
  return value;
}

Interval Ranges::hullBefore(NodeId id, unsigned links) const {
  if (links == chains[id].size())
    return hullOf(id);
  llvm::SmallVector<Interval, 64> all(flow.elements(id));
  compute(id, 0, all, links);
  return hullOfAll(all);
}

void Ranges::setStale(NodeId id, bool value) {
  if (stale[id] == value)
    return;
  log.push_back({Change::Staleness, id, {}});
  stale[id] = value;
  firstStale = std::min(firstStale, id);
}

void Ranges::setChain(NodeId id, const Chain &chain) {
  if (chains[id] == chain)
    return;
  log.push_back({Change::Reducers, id, std::exchange(chains[id], chain)});
  setStale(id, true);
}

std::optional<Fault> Ranges::settle(NodeId last) {
  llvm::SmallVector<Interval, 64> fresh;
  for (;;) {
    int next = stale.find_first_in(firstStale, stale.size());
    const NodeId id = firstStale = next < 0 ? stale.size() : next;
    if (next < 0 || id > last)
      return std::nullopt;
    fresh.resize_for_overwrite(flow.elements(id));
    elementsComputed += fresh.size() + visitCost;
    if (auto fault = compute(id, 0, fresh, chains[id].size()))
      return fault;
    setStale(id, false);
    if (values(id).equals(fresh))
      continue;
    log.push_back({Change::Values, id, {}});
    llvm::append_range(overwritten, values(id));
    llvm::copy(fresh, &results[flow.offset(id)]);
    for (NodeId user : flow.users(id))
      setStale(user, true);
  }
}

void Ranges::rollBack(Mark mark) {
  for (; log.size() > mark; log.pop_back()) {
    const NodeId id = log.back().node;
    if (log.back().kind == Change::Staleness) {
      stale.flip(id);
      firstStale = std::min(firstStale, id);
    } else if (log.back().kind == Change::Reducers) {
      chains[id] = log.back().chain;
    } else if (log.back().kind == Change::Routine) {
      bindings[id] = std::move(unbound.back());
      unbound.pop_back();
    } else {
      llvm::copy(ArrayRef(overwritten).take_back(flow.elements(id)), &results[flow.offset(id)]);
      overwritten.resize(overwritten.size() - flow.elements(id));
    }
  }
}

void Ranges::commit() {
  log.clear();
  overwritten.clear();
  unbound.clear();
}

} // namespace bfly
