// The page's style and script, which the build copies in from report.css and report.js.

#pragma once

namespace bfly::html {

extern const char *const style;
extern const char *const script;

} // namespace bfly::html
