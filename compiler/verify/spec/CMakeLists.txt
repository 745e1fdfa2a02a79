# The claim: words, residues, rings, and what a contract says the output is. It knows nothing of any
# code.

bfly_add_library(verify/spec)
