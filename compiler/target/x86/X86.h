// The x86-64 architecture. This is the folder's only header for the outside.

#pragma once

#include "target/Architecture.h"

namespace bfly::x86 {

const Architecture &architecture();

const Target &avx512();
const Target &avx2();
/// Plain IR, which is laid out and priced for SSE2. LLVM or a C compiler picks the instructions.
const Target &portable();

} // namespace bfly::x86
