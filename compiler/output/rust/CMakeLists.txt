# A Rust module with the assembly inside it.

bfly_add_library(output/rust USES output/llvm)
