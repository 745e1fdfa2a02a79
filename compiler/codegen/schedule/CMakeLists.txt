# Orders the instructions of each loop, and plans their registers, on a model of the processor. It
# changes no value.

bfly_add_library(codegen/schedule USES target)
