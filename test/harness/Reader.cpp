#include "harness/Reader.h"

#include "harness/Terms.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace harness {
namespace {

struct Type {
  Layout layout;
  std::vector<int> shape{};
  std::string cacheOf{};
};

/// A polynomial, a vector or a matrix, as a kernel's expression has it.
struct Array {
  Basis basis;
  std::vector<int> shape;
  std::vector<Expression> elements;
};

class Reader {
public:
  std::vector<Contract> read(const std::string &program,
                             const std::vector<std::string> &definitions) {
    std::vector<Tokens> declarations;
    for (Tokens tokens(program); !tokens.atEnd();)
      declarations.push_back(tokens.takeDeclaration());
    for (const Tokens &declaration : declarations)
      readGlobal(declaration);
    for (const std::string &definition : definitions)
      readGlobal(Tokens("param " + definition + ";"));
    readRing();
    for (const Tokens &declaration : declarations)
      readOrdered(declaration);
    return contracts;
  }

private:
  Integer constant(const Term &term) const {
    return evaluate(term, [&](const std::string &name) {
      return indices.contains(name) ? indices.at(name) : constant(parameters.at(name));
    });
  }
  int64_t residue(const Term &term) const {
    return oracle::residue(constant(term) % ring.q, ring.q);
  }

  /// These are visible everywhere.
  void readGlobal(Tokens in) {
    if (in.take("module")) {
      module = in.take();
    } else if (in.take("word")) {
      bits = std::stoi(in.take());
    } else if (in.take("param")) {
      std::string name = in.take();
      in.expect({"="});
      parameters[name] = in.takeTerm();
    } else if (in.take("ring")) {
      ringName = in.take();
      in.expect({"=", "Z", "("});
      modulus = in.takeTerm();
      in.expect({")", "["});
      variable = in.take();
      in.expect({"]", "/"});
      polynomial = in.takeTerm();
    }
  }

  void readRing() {
    const Term &rest = polynomial.operands.at(0);
    bool hasMiddle = rest.head == "-", endsInPlus = polynomial.head == "+";
    const Term &degree = (hasMiddle ? rest.operands[0] : rest).operands.at(1);
    parameters.try_emplace("q", modulus);
    parameters.try_emplace("n", degree);
    ring = {int(constant(modulus)), int(constant(degree)),
            hasMiddle ? (endsInPlus ? Trinomial : Prime) : (endsInPlus ? Negacyclic : Cyclic)};
    orders = {{"standard", standardOrder(ring.n)}, {"any", {}}};
    addBasis(ringName, 0, 1);
  }

  void addBasis(const std::string &name, int levels, int root) {
    types.emplace(name, Type{{{}, Basis(ring, levels, root), standardOrder(ring.n)}});
  }

  void readOrdered(Tokens in) {
    std::string keyword = in.take(), name = in.take();
    if (keyword == "basis") {
      readBasis(name, in);
    } else if (keyword == "order") {
      readOrder(name, in);
    } else if (keyword == "transform") {
      in.expect({":"});
      in.take();
      in.expect({"->"});
      transforms.emplace(name, types.at(in.take()).layout.basis);
    } else if (keyword == "type") {
      in.expect({"="});
      types.emplace(name, readType(in));
    } else if (keyword == "kernel") {
      readKernel(name, in);
    }
  }

  void readBasis(const std::string &name, Tokens &in) {
    std::map<std::string, int64_t> options{{"levels", oracle::maxLevels(ring)}};
    in.expect({"=", "split", "(", ringName.c_str()});
    while (in.take(",")) {
      std::string key = in.take();
      options[key] = key == "root" ? residue(in.takeTerm()) : constant(in.takeTerm());
    }
    int levels = options["levels"];
    addBasis(name, levels,
             options.contains("root") ? options["root"] : oracle::roots(ring, levels).at(0));
  }

  void readOrder(const std::string &name, Tokens &in) {
    Values &order = orders[name];
    if (in.take("=")) {
      for (in.expect({"["}); !in.take("]"); in.take(","))
        order.push_back(constant(in.takeTerm()));
      return;
    }
    in.expect({"("});
    std::string position = in.take();
    in.expect({")", "="});
    Term formula = in.takeTerm();
    for (Integer &p = indices[position]; p < ring.n; ++p)
      order.push_back(constant(formula));
    indices.clear();
  }

  Type readType(Tokens &in) const {
    Type type = types.at(in.take());
    Layout &layout = type.layout;
    // As in C, the extents of a named type are the inner ones.
    for (int outer = 0; in.take("["); in.expect({"]"}))
      layout.count *= *type.shape.insert(type.shape.begin() + outer++, constant(in.takeTerm()));
    if (in.take("in")) {
      layout.range = signedWord(bits);
      if (!in.take("any")) {
        layout.range.lo = constant(in.takeTerm());
        in.expect({".."});
        layout.range.hi = constant(in.takeTerm());
      }
    }
    if (in.take("compressed")) {
      layout.compressed = constant(in.takeTerm());
      layout.range = unsignedWord(layout.compressed);
    }
    if (in.take("scale"))
      layout.scale = residue(in.takeTerm());
    if (in.take("order")) {
      const std::string name = in.take();
      layout.order = orders.contains(name) ? orders.at(name) : naturalOrder(layout.basis);
    }
    if (in.take("with") && in.take("companions"))
      layout.form = Layout::WithCompanions;
    if (in.take("cache"))
      layout.form = Layout::Cache;
    if (in.take("of"))
      type.cacheOf = in.take();
    if (in.take("packed"))
      layout.packed = constant(in.takeTerm());
    return type;
  }

  Values naturalOrder(const Basis &basis) const {
    Values order = standardOrder(ring.n);
    const int degree = basis.leafDegree();
    if (basis.levels() > 0)
      std::ranges::sort(order, {}, [&](int64_t index) {
        return basis.exponents()[index / degree] * degree + index % degree;
      });
    return order;
  }

  std::vector<Layout> readResults(Tokens &in) const {
    if (!in.take("("))
      return {readType(in).layout};
    std::vector<Layout> results;
    for (; !in.take(")"); in.take(",")) {
      in.take();
      in.expect({":"});
      results.push_back(readType(in).layout);
    }
    return results;
  }

  /// Gives its results. The kernel's arguments are in `arguments`.
  std::vector<Array> readBody(Tokens &in) {
    if (!in.take("="))
      for (in.expect({"{"}); !in.take("return"); in.expect({";"})) {
        in.expect({"let"});
        const std::string name = in.take();
        in.expect({"="});
        arguments.emplace(name, arrayOf(in.takeTerm()));
      }
    const Term term = in.takeTerm();
    if (kernels.contains(term.head) && !transforms.contains(term.head) && !term.operands.empty())
      return callKernel(term);
    std::vector<Array> results;
    for (const Term &part : term.head == "," ? term.operands : std::vector{term})
      results.push_back(arrayOf(part));
    return results;
  }

  /// Reads the callee's body again, on other arguments.
  std::vector<Array> callKernel(const Term &call) {
    auto [names, body] = kernels.at(call.head);
    std::map<std::string, Array> passed;
    for (size_t i = 0; i < names.size(); ++i)
      passed.emplace(names[i], arrayOf(call.operands.at(i)));
    std::map<std::string, Integer> own;
    arguments.swap(passed);
    indices.swap(own);
    std::vector<Array> results = readBody(body);
    arguments.swap(passed);
    indices.swap(own);
    return results;
  }

  void readKernel(const std::string &name, Tokens &in) {
    std::vector<Type> inputs;
    std::vector<std::string> names;
    arguments.clear();
    for (in.expect({"("}); !in.take(")"); in.take(",")) {
      const std::string argument = names.emplace_back(in.take());
      in.expect({":"});
      const Type &type = inputs.emplace_back(readType(in));
      Array array{type.layout.basis, type.shape, {}};
      for (int element = 0; element < type.layout.count; ++element)
        array.elements.push_back({.input = int(inputs.size()) - 1, .element = element});
      arguments.emplace(argument, array);
    }
    in.expect({"->"});
    const std::vector<Layout> results = readResults(in);
    Contract contract{name, module + "_" + name, ring, bits,
                      {},   results[0],          {},   {results.begin() + 1, results.end()}};
    for (Type &type : inputs) {
      if (!type.cacheOf.empty())
        type.layout.cacheOf = arguments.at(type.cacheOf).elements[0].input;
      contract.inputs.push_back(type.layout);
    }
    const Tokens body = in;
    // A constant stands for every polynomial of its result.
    auto layout = results.begin();
    for (const Array &array : readBody(in))
      for (size_t element = 0, count = layout++->count; element < count; ++element)
        contract.function.push_back(array.elements[element % array.elements.size()]);
    kernels.emplace(name, std::pair(names, body));
    if (in.take("by"))
      in.expect({"hand"});
    if (in.take("symbol"))
      contract.symbol = in.take();
    in.expect({";"});
    contracts.push_back(contract);
  }

  bool isConstant(const Term &term) const {
    if (term.operands.empty())
      return !arguments.contains(term.head) && term.head != variable;
    return std::ranges::all_of(term.operands, [&](const Term &part) { return isConstant(part); });
  }

  Array arrayOf(const Term &term) {
    const auto &[head, operands] = term;
    if (isConstant(term) && !transforms.contains(head))
      return times(residue(term), powerOfX(0));
    if (operands.empty())
      return arguments.contains(head) ? arguments.at(head) : powerOfX(1);
    if (head == "^" && operands[0].head == variable)
      return powerOfX(constant(operands[1]));
    if (kernels.contains(head) && !transforms.contains(head))
      return callKernel(term).at(0);
    if (head == "[")
      return rowOf(arrayOf(operands[0]), constant(operands[1]));
    if (head == "each" || head == "sum")
      return repeat(term);
    if (operands.size() == 1)
      return call(head, arrayOf(operands[0]));

    for (int side : {0, 1})
      if (head == "*" && isConstant(operands[side]))
        return times(residue(operands[side]), arrayOf(operands[1 - side]));
    Array right = times(head == "-" ? -1 : 1, arrayOf(operands[1]));
    // Negation is written as 0 - a.
    if (isConstant(operands[0]) && constant(operands[0]) == 0)
      return right;
    return combine(head == "*" ? Expression::Multiply : Expression::Add, arrayOf(operands[0]),
                   right);
  }

  Array powerOfX(int64_t exponent) const {
    return {Basis(ring, 0, 1), {}, {{.kind = Expression::Power, .exponent = exponent}}};
  }

  /// A reducer changes nothing mod q, and a transform changes only the basis.
  Array call(const std::string &name, Array array) const {
    if (transforms.contains(name))
      array.basis = transforms.at(name);
    else if (name == "inverse")
      for (Expression &element : array.elements)
        element = {.kind = Expression::Inverse, .operands = {element}, .basis = array.basis};
    return array;
  }

  Array repeat(const Term &term) {
    const Term &bound = term.operands[0];
    const int count = constant(bound.operands.at(1));
    auto round = [&](int index) {
      indices[bound.operands[0].head] = index;
      return arrayOf(term.operands.at(1));
    };
    Array all = round(0);
    for (int index = 1; index < count; ++index)
      if (term.head == "sum")
        all = combine(Expression::Add, all, round(index));
      else
        std::ranges::copy(round(index).elements, std::back_inserter(all.elements));
    if (term.head == "each")
      all.shape.insert(all.shape.begin(), count);
    indices.erase(bound.operands[0].head);
    return all;
  }

  static Array rowOf(const Array &array, int index) {
    size_t size = array.elements.size() / array.shape.at(0);
    auto first = array.elements.begin() + index * size;
    return {array.basis, {array.shape.begin() + 1, array.shape.end()}, {first, first + size}};
  }

  static Array times(int64_t factor, Array array) {
    if (factor != 1)
      for (Expression &element : array.elements)
        element = {.kind = Expression::Times, .operands = {element}, .factor = factor};
    return array;
  }

  /// Element by element. A single polynomial meets every element of the other side.
  static Array combine(Expression::Kind kind, const Array &a, const Array &b) {
    Array all = a.shape.empty() ? b : a;
    // A constant counts as coefficients.
    all.basis = (a.basis.levels() > 0 ? a : b).basis;
    for (size_t i = 0; i < all.elements.size(); ++i)
      all.elements[i] = {
          kind, {a.elements.at(a.shape.empty() ? 0 : i), b.elements.at(b.shape.empty() ? 0 : i)}};
    return all;
  }

  std::string module = "ring", ringName, variable;
  int bits = 16;
  Term modulus, polynomial;
  Ring ring;
  std::map<std::string, Term> parameters;
  std::map<std::string, Integer> indices;
  std::map<std::string, Type> types;
  std::map<std::string, Values> orders;
  std::map<std::string, Basis> transforms;
  std::map<std::string, Array> arguments;
  /// The names of each one's arguments, and its body.
  std::map<std::string, std::pair<std::vector<std::string>, Tokens>> kernels;
  std::vector<Contract> contracts;
};

} // namespace

std::vector<Contract> readContracts(const std::string &program,
                                    const std::vector<std::string> &definitions) {
  return Reader().read(program, definitions);
}

} // namespace harness
