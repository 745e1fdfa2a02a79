//! The peers' C and assembly as one static library, for `scripts/drop-in` to link kernels into.

// Naming a crate links it.
use pqcrypto_mlkem as _;
use pqcrypto_ntruprime as _;
