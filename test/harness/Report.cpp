#include "harness/Report.h"

#include "llvm/Support/JSON.h"

#include <optional>
#include <stdexcept>

namespace harness {

namespace json = llvm::json;

// LLVM's mapper finds these by the namespace of their second argument.

static bool fromJSON(const json::Value &value, ReportedArgument &argument, json::Path path) {
  json::ObjectMapper object(value, path);
  Values ends;
  if (!object || !object.map("range", ends) || ends.size() != 2)
    return false;
  argument.range = {ends[0], ends[1]};
  return object.map("scale", argument.scale) && object.map("polynomial_order", argument.order) &&
         object.map("leaf_exponents", argument.leafExponents);
}

static bool fromJSON(const json::Value &value, ReportedReduction &reduction, json::Path path) {
  json::ObjectMapper object(value, path);
  std::optional<Arguments> witness;
  if (!object || !object.map("witness", witness))
    return false;
  reduction.witness = witness.value_or(Arguments());
  return object.map("id", reduction.id) && object.map("reducer", reduction.reducer);
}

static bool fromJSON(const json::Value &value, ReportedKernel &kernel, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", kernel.name) && object.map("symbol", kernel.symbol) &&
         object.map("inputs", kernel.inputs) && object.map("output", kernel.output) &&
         object.mapOptional("outputs", kernel.outputs) &&
         object.map("reductions", kernel.reductions);
}

Report parseReport(const std::string &text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    throw std::runtime_error("the report is not JSON: " + llvm::toString(value.takeError()));

  json::Path::Root root("report");
  json::ObjectMapper object(*value, root);
  std::vector<ReportedKernel> kernels;
  if (!object || !object.map("kernels", kernels))
    throw std::runtime_error(llvm::toString(root.getError()));

  Report report;
  for (const ReportedKernel &kernel : kernels)
    report[kernel.name] = kernel;
  return report;
}

} // namespace harness
