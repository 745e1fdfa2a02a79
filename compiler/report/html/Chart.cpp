// Draws the chart as SVG.

#include "report/html/Chart.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cmath>
#include <set>

using llvm::formatv;

namespace bfly::html {
namespace {

/// No screen shows more, so past this, neighbouring coefficients share a column.
constexpr size_t maxColumns = 1024;
constexpr unsigned shades = 32;

/// From pale to dark, with the lightness falling throughout, so that it reads in grey too.
std::string colourOf(unsigned shade) {
  static constexpr uint8_t stops[][3] = {{254, 249, 222}, {253, 218, 134}, {247, 160, 84},
                                         {224, 90, 71},   {165, 40, 87},   {78, 18, 77}};
  constexpr unsigned spans = std::size(stops) - 1, last = shades - 1;
  const unsigned span = std::min(shade * spans / last, spans - 1);
  const unsigned past = shade * spans - span * last;
  std::string colour = "#";
  for (unsigned channel = 0; channel < 3; ++channel)
    colour += llvm::utohexstr(
        (stops[span][channel] * (last - past) + stops[span + 1][channel] * past) / last, true, 2);
  return colour;
}

/// Maps excesses to 0..1.
struct HeatScale {
  double top;

  /// Wide words let an excess double at every level.
  bool isLogarithmic() const { return top > 32; }
  double heatOf(double excess) const {
    return isLogarithmic() ? std::log1p(excess) / std::log1p(top) : excess / top;
  }
  double excessAt(double heat) const {
    return isLogarithmic() ? std::expm1(heat * std::log1p(top)) : heat * top;
  }
  unsigned shadeOf(double excess) const {
    return std::min(static_cast<unsigned>(heatOf(excess) * shades), shades - 1);
  }
};

/// Calls `visit(value, first, length)` for each run of equal values.
template <typename Values, typename Visit> void forEachRun(const Values &values, Visit visit) {
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first])
      ++end;
    visit(values[first], first, end - first);
  }
}

class Chart {
public:
  Chart(llvm::raw_ostream &os, llvm::ArrayRef<ChartRow> rows, WordType word, int64_t q)
      : os(os), rows(rows), word(word), q(q), width(rows[0].cells.size()),
        step(llvm::divideCeil(width, maxColumns)), columns(llvm::divideCeil(width, step)) {
    Interval all = Interval::none();
    for (const ChartRow &row : rows)
      all = hull(all, row.range);
    axis = word.signedRange();
    if (all.hi > axis.hi)
      axis = all.lo < 0 ? hull(axis, word.unsignedRange()) : word.unsignedRange();
    // The darkest shade is a full word, unless that would leave the whole map pale.
    const double peak = std::max(excessOf(all, q), 1.0), limit = excessOf(word.signedRange(), q);
    scale.top = 4 * peak < limit ? peak : std::max(peak, limit);
  }

  void write() {
    os << formatv("<div class=chart data-q={0} data-step={1} data-width={2}>\n", q, step, width);
    writeAxes();
    for (const ChartRow &row : rows)
      if (!row.range.empty())
        writeRow(row);
    writeLegend();
    os << "</div>\n";
  }

private:
  double percentAt(int64_t value) const {
    return 100.0 * static_cast<double>(value - axis.lo) / static_cast<double>(axis.size() - 1);
  }

  /// The ends of a wide word have too many digits to stand side by side.
  std::string labelOf(int64_t value) const {
    if (word.bits == 16 || value == 0)
      return std::to_string(value);
    return formatv("{0}2<sup>{1}</sup>", value < 0 ? "-" : "", llvm::Log2_64_Ceil(std::abs(value)));
  }

  void writeTick(double percent, const llvm::Twine &label) {
    os << formatv("<span style='left:{0:F2}%'>{1}</span>", percent, label);
  }

  void writeAxes() {
    os << "<div class='row head'><div></div><div><b>Excess by coefficient</b><div class=axis>";
    for (size_t tick = 0; tick < 4 && width % 4 == 0; ++tick)
      writeTick(25.0 * static_cast<double>(tick), llvm::Twine(tick * width / 4));
    if (width % 4 != 0)
      writeTick(0, "0");
    writeTick(100, llvm::Twine(width - 1));
    os << "</div></div><div><b>Range in a " << word.bits << "-bit word</b><div class=axis>";
    for (int64_t value : std::set{axis.lo, int64_t{0}, word.signedRange().hi, axis.hi})
      writeTick(percentAt(value), labelOf(value));
    os << "</div></div><b class=n>Excess</b><b class=n>Headroom</b><b "
          "class=n>Reductions</b></div>\n";
  }

  void writeRow(const ChartRow &row) {
    os << (row.opens ? "<div class='row opens'>" : "<div class=row>") << "<div class=stage>"
       << escape(row.stage) << "</div>";

    std::vector<Interval> cells(columns, Interval::none());
    for (auto [coefficient, range] : llvm::enumerate(row.cells))
      cells[coefficient / step] = hull(cells[coefficient / step], range);
    os << formatv("<svg class=strip viewBox='0 0 {0} 24' preserveAspectRatio=none role=img "
                  "aria-label='Excess by coefficient' data-cells='",
                  columns);
    forEachRun(cells, [&](Interval range, size_t, size_t length) {
      os << length << (range.empty() ? "" : formatv(",{0},{1}", range.lo, range.hi).str()) << " ";
    });
    os << "'>";
    writeHeat(cells);
    for (const ChartRow::Mark &mark : row.marks)
      writeMark(mark);
    os << "</svg>";

    const Interval range = row.range;
    const double excess = excessOf(range, q);
    os << formatv("<div class=word title='{0}'><u style='left:{1:F2}%'></u>", toString(range),
                  percentAt(0));
    if (axis != word.signedRange())
      os << formatv("<u class=signed style='left:{0:F2}%'></u>", percentAt(word.signedRange().hi));
    os << formatv("<i style='left:{0:F2}%;width:{1:F2}%;background:{2}'></i></div>",
                  percentAt(range.lo), percentAt(range.hi) - percentAt(range.lo),
                  colourOf(scale.shadeOf(excess)));
    os << formatv("<div class=excess>{0:F2}</div><div class=excess>{1:F2}</div><div "
                  "class=excess>{2}</div></div>\n",
                  excess, headroomOf(range, word, q), row.reductions);
  }

  /// All the runs of one shade are one path, which keeps the file small.
  void writeHeat(llvm::ArrayRef<Interval> cells) {
    std::vector<std::optional<unsigned>> shadeOfCell;
    for (Interval range : cells)
      shadeOfCell.push_back(range.empty() ? std::nullopt
                                          : std::optional(scale.shadeOf(excessOf(range, q))));
    std::map<unsigned, std::string> paths;
    forEachRun(shadeOfCell, [&](std::optional<unsigned> shade, size_t first, size_t length) {
      if (shade)
        paths[*shade] += formatv("M{0} 8h{1}", first, length);
    });
    for (const auto &[shade, path] : paths)
      os << formatv("<path stroke='{0}' d='{1}'/>", colourOf(shade), path);
  }

  void writeMark(const ChartRow::Mark &mark) {
    std::vector<char> covered(columns);
    for (unsigned coefficient : mark.indices)
      covered[coefficient / step] = true;
    os << formatv("<path class=mark data-id={0} data-group={1} d='", mark.id, mark.group);
    forEachRun(covered, [&](bool isCovered, size_t first, size_t length) {
      if (isCovered)
        os << formatv("M{0} 20h{1}", first, length);
    });
    os << "'/>";
  }

  void writeLegend() {
    os << "<div class='row legend'><div></div><div><div class=scale><div class=shades>";
    for (unsigned shade = 0; shade < shades; ++shade)
      os << "<i style='background:" << colourOf(shade) << "'></i>";
    os << "</div><div class=axis>";
    for (double heat : {0.0, 0.25, 0.5, 0.75, 1.0})
      writeTick(100 * heat, formatv("{0:F1}q", scale.excessAt(heat)));
    os << "</div></div><span class=key>reduced after this stage</span></div>"
       << "<div><span class='key limit'>the word's limit</span></div>"
       << formatv("<div class=excess>of {0:F2}</div></div>\n", excessOf(axis, q));
  }

  llvm::raw_ostream &os;
  const llvm::ArrayRef<ChartRow> rows;
  const WordType word;
  const int64_t q;
  /// Coefficients in all, and in each column.
  const size_t width, step;
  const size_t columns;
  /// What a word can hold, in the ways that this phase reads words.
  Interval axis;
  HeatScale scale{};
};

} // namespace

void writeChart(llvm::raw_ostream &os, llvm::ArrayRef<ChartRow> rows, WordType word, int64_t q) {
  Chart(os, rows, word, q).write();
}

std::string escape(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream os(escaped);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text), os);
  return escaped;
}

} // namespace bfly::html
