// The AArch64 architecture. This is the folder's only header for the outside.

#pragma once

#include "target/Architecture.h"

namespace bfly::aarch64 {

const Architecture &architecture();

} // namespace bfly::aarch64
