// Takes the values that a fault depends on, and raises their rungs for as long as the fault stays.
// What cannot be raised is the conflict.

#include "excess/bound/Conflicts.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly {

/// A cell with a fault, and those up to some distance before it. All others are at their best.
class ConflictFinder::Cone {
public:
  Cone(ConflictFinder &finder, CellId root, unsigned radius, llvm::ArrayRef<Rung> rungs)
      : relaxation(finder.relaxation), positions(finder.positions), members{root} {
    const llvm::ArrayRef<Cell> cells = relaxation.cells();
    positions[root] = 0;
    size_t next = 0;
    for (unsigned distance = 0; distance < radius && next < members.size(); ++distance)
      for (const size_t end = members.size(); next < end; ++next)
        for (const CellId operand : cells[members[next]].operands)
          if (std::exchange(positions[operand], 0) < 0) {
            members.push_back(operand);
            if (const WireId wire = cells[operand].wire; wire != 0)
              wires.insert({wire, {rungs[wire], distance, {}}});
          }
    isWhole = next == members.size();

    llvm::sort(members);
    for (auto [position, id] : llvm::enumerate(members))
      positions[id] = position;
    users.resize(members.size());
    values.resize(members.size());
    stale.resize(members.size(), true);
    rungOf.resize(members.size(), relaxation.ladder.top());
    for (auto [position, id] : llvm::enumerate(members)) {
      for (const CellId operand : cells[id].operands)
        if (operand != id && positions[operand] >= 0)
          users[positions[operand]].push_back(position);
      if (auto *wire = wires.find(cells[id].wire); wire != wires.end()) {
        wire->second.positions.push_back(position);
        rungOf[position] = wire->second.rung;
      }
    }
    settle();
  }
  Cone(const Cone &) = delete;
  ~Cone() {
    for (const CellId id : members)
      positions[id] = -1;
  }

  bool fails() const { return values.back() == ProspectTable::none; }

  /// Requires that it fails.
  Conflict shrink(Support support, std::mt19937 &random) {
    // Each wire first gets the rungs that have support. The far ones, which matter least, go next.
    struct Step {
      double support;
      unsigned distance;
      unsigned draw;
      Demand demand;
    };
    const Rung top = relaxation.ladder.top();
    std::vector<Step> steps;
    for (const auto &[id, wire] : wires)
      for (Rung rung = wire.rung + 1; rung <= top; ++rung) {
        const double share = support({id, rung});
        if (rung == top || support({id, rung + 1}) < share)
          steps.push_back({share, wire.distance, unsigned(random()), {id, rung}});
      }
    llvm::sort(steps, [](const Step &a, const Step &b) {
      return std::tie(a.support, a.distance, a.draw, a.demand) >
             std::tie(b.support, b.distance, b.draw, b.demand);
    });

    Conflict conflict;
    for (const Step &step : steps) {
      Loose &wire = wires[step.demand.wire];
      if (wire.isDone || raise(wire, step.demand.rung))
        continue;
      while (wire.rung + 1 < step.demand.rung && raise(wire, wire.rung + 1)) {
      }
      wire.isDone = true;
      conflict.demands.push_back({step.demand.wire, wire.rung + 1});
    }
    llvm::sort(conflict.demands);
    return conflict;
  }

  /// Whether a greater radius would add nothing.
  bool isWhole = false;

private:
  struct Loose {
    Rung rung = 0;
    unsigned distance = 0;
    llvm::SmallVector<unsigned, 2> positions;
    bool isDone = false;
  };

  /// Another cell's fault is no part of this conflict.
  Prospects valueOf(CellId id) const {
    const int position = positions[id];
    return position < 0 || values[position] == ProspectTable::none ? relaxation.best(id)
                                                                   : values[position];
  }

  void settle() {
    for (int position = stale.find_first(); position >= 0; position = stale.find_next(position)) {
      const Cell &cell = relaxation.cells()[members[position]];
      const Prospects value = relaxation.evaluate(cell, valueOf(cell.operands[0]),
                                                  valueOf(cell.operands[1]), rungOf[position]);
      if (value == values[position])
        continue;
      overwritten.emplace_back(position, std::exchange(values[position], value));
      for (const unsigned user : users[position])
        stale.set(user);
    }
    stale.reset();
  }

  /// Keeps the change if the fault stays.
  bool raise(Loose &wire, Rung rung) {
    overwritten.clear();
    for (const unsigned position : wire.positions) {
      rungOf[position] = rung;
      stale.set(position);
    }
    settle();
    if (fails()) {
      wire.rung = rung;
      return true;
    }
    for (const auto &[position, value] : overwritten)
      values[position] = value;
    for (const unsigned position : wire.positions)
      rungOf[position] = wire.rung;
    return false;
  }

  Relaxation &relaxation;
  std::vector<int> &positions;
  /// In rising order, so the root is last.
  std::vector<CellId> members;
  llvm::MapVector<WireId, Loose> wires;
  /// For each member.
  std::vector<llvm::SmallVector<unsigned, 2>> users;
  std::vector<Prospects> values;
  std::vector<Rung> rungOf;
  llvm::BitVector stale;
  std::vector<std::pair<unsigned, Prospects>> overwritten;
};

ConflictFinder::ConflictFinder(Relaxation &relaxation)
    : relaxation(relaxation), positions(relaxation.cells().size(), -1) {}

std::vector<Conflict> ConflictFinder::find(llvm::ArrayRef<Rung> rungs, Support support,
                                           uint64_t deadline) {
  const llvm::ArrayRef<Cell> cells = relaxation.cells();
  std::vector<Prospects> values(cells.size());
  // The cells of one node are much alike, so one of them is drawn.
  std::vector<std::vector<CellId>> faults;
  for (auto [id, cell] : llvm::enumerate(cells)) {
    values[id] = relaxation.evaluate(cell, values[cell.operands[0]], values[cell.operands[1]],
                                     rungs[cell.wire]);
    if (values[id] != ProspectTable::none)
      continue;
    values[id] = relaxation.best(id);
    if (faults.empty() || cells[faults.back()[0]].element.node != cell.element.node)
      faults.emplace_back();
    faults.back().push_back(id);
  }

  std::vector<Conflict> conflicts;
  for (const std::vector<CellId> &group : faults) {
    const CellId root = group[random() % group.size()];
    for (unsigned radius = 4; relaxation.work() < deadline; radius += radius / 2) {
      Cone cone(*this, root, radius, rungs);
      if (cone.fails())
        conflicts.push_back(cone.shrink(support, random));
      if (cone.fails() || cone.isWhole)
        break;
    }
  }
  return conflicts;
}

} // namespace bfly
