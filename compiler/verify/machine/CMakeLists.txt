# The form in which the verifier holds code, and a run of that code on symbolic words.

bfly_add_library(verify/machine USES verify/routine)
