# Questions about machine code other than a verdict: what its contract is, and where it reduces. No
# verdict rests on this.

bfly_add_library(verify/explore USES verify/code verify/judge)
