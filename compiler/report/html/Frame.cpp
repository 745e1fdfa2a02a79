// The page has no link to any other file, and reads in full without its script.

#include "report/html/Frame.h"

#include "report/Terms.h"
#include "report/html/Assets.h"
#include "report/html/Chart.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::formatv;

namespace bfly::html {

std::string typeset(const Ring &ring) {
  std::string text = escape(toString(ring));
  for (auto [pattern, markup] :
       {std::pair("_([0-9]+)", "<sub>\\1</sub>"), std::pair("\\^([0-9]+)", "<sup>\\1</sup>")})
    for (const llvm::Regex regex(pattern); regex.match(text);)
      text = regex.sub(markup, text);
  return text;
}

std::string signatureOf(const Kernel &kernel) {
  std::vector<std::string> arguments;
  arguments.reserve(kernel.arguments.size());
  for (const Argument &argument : kernel.arguments)
    arguments.push_back(describeType(argument.name, argument.type));
  return "(" + escape(llvm::join(arguments, ", ")) + ") &rarr; " + escape(describeResults(kernel));
}

void writeEntries(llvm::raw_ostream &os, const Entries &entries, llvm::StringRef kind) {
  os << "<dl class=" << kind << ">";
  for (const auto &[label, text] : entries)
    os << "<dt>" << escape(label) << "<dd>" << escape(text) << "\n";
  os << "</dl>\n";
}

/// What a reader sees of some markup.
static std::string withoutTags(llvm::StringRef markup) {
  std::string text;
  for (const llvm::StringRef part : llvm::split(markup, '<')) {
    text += part.split('>').second;
    text += ' ';
  }
  return text;
}

static void writeHead(llvm::raw_ostream &os, const Frame &frame) {
  const Program &program = frame.program;
  os << "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
     << "<title>" << escape(program.name) << ": bfly report</title>\n"
     << "<style>\n"
     << style << "</style>\n<nav><b>" << escape(program.name) << "</b>";
  for (const Kernel *kernel : frame.kernels)
    os << formatv("<a href='#kernel-{0}'>{0}</a>", escape(kernel->name));
  os << "<a href='#terms'>terms</a><a href='#source'>source</a></nav>\n<main>\n";
  os << formatv("<header><h1>{0} <small>{1}, {2}</small></h1>\n", escape(program.name),
                typeset(program.ring) + escape(describeDefinitions(program)),
                escape(frame.machine));
  os << formatv("</header>\n<section class='verdict {0}'><p><b>{1}.</b> {2}</p>",
                frame.verdict.objection.empty() ? "proved" : "unproved", frame.verdict.headline(),
                escape(frame.verdict.claim()));
  writeEntries(os, frame.verdict.evidence, "evidence");
  os << formatv("</section>\n<p class=guide>A signed {0}-bit word holds {1:F2} q. Each row of a "
                "chart bounds every value of one stage, for all inputs in range. Point at a row "
                "for its figures, or click a mark for its reason. The <a href='#terms'>terms</a> "
                "are at the end.</p>\n",
                program.word.bits, excessOf(program.word.signedRange(), program.ring.q));
}

void writePage(llvm::raw_ostream &os, const Frame &frame, llvm::StringRef body) {
  writeHead(os, frame);
  os << body << "<section id=terms><h2>Terms</h2>\n";
  writeEntries(os, termsIn(frame.verdict.claim() + withoutTags(body)), "terms");
  os << "</section>\n<section id=source><h2>Source</h2>\n<ol class=source>\n";
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(frame.programText.rtrim(), '\n'))
    os << formatv("<li id=line-{0}>{1}</li>\n", ++number, escape(line.rtrim()));
  os << "</ol></section>\n";
  os << "</main>\n<div id=tip hidden></div>\n<script>\n" << script << "</script>\n</html>\n";
}

} // namespace bfly::html
