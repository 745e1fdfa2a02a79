# The list of architectures, and the names by which users pick a target or a processor.

bfly_add_library(target/all USES target target/aarch64 target/scalar target/x86)
