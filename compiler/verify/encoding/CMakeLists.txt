# Takes packing and compression off a trace, and leaves a claim about congruent words.

bfly_add_library(verify/encoding USES verify/machine)
