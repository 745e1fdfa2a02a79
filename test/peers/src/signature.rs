//! Whole signatures of mldsa-native, each build in a shared object with glue/probe.c.

use crate::kernels::Kernels;
use crate::races::Heat;
use crate::timing;
use std::path::Path;
use std::ptr::null;

const KEYS: usize = 128;

/// Each has room for that of any parameter set. What a set leaves unused stays zero.
#[derive(Clone, PartialEq)]
struct Messages {
    public_key: [u8; 2592],
    secret_key: [u8; 4896],
    signature: [u8; 4627],
}

const EMPTY: Messages =
    Messages { public_key: [0; 2592], secret_key: [0; 4896], signature: [0; 4627] };

pub struct Signer {
    library: Kernels,
    seed: *mut u64,
    keypair: unsafe extern "C" fn(*mut u8, *mut u8) -> i32,
    sign: unsafe extern "C" fn(*mut u8, *const u8, usize, *const u8, usize, *const u8) -> i32,
    verify: unsafe extern "C" fn(*const u8, *const u8, usize, *const u8, usize, *const u8) -> i32,
}

// SAFETY, throughout: these are the signatures of the library and of the probe, and `Messages` is
// large enough.
impl Signer {
    pub fn load(file: &str) -> Result<Self, String> {
        let library = Kernels::load(Path::new(file))?;
        unsafe {
            Ok(Self {
                seed: library.get("probe_seed")?,
                keypair: library.get("mldsa_keypair")?,
                sign: library.get("mldsa_signature")?,
                verify: library.get("mldsa_verify")?,
                library,
            })
        }
    }

    fn generate(&self, m: &mut Messages, seed: u64) {
        unsafe {
            *self.seed = seed;
            assert_eq!((self.keypair)(m.public_key.as_mut_ptr(), m.secret_key.as_mut_ptr()), 0);
        }
    }

    /// The message is the seed.
    fn sign(&self, m: &mut Messages, seed: u64) {
        let (text, key) = (seed.to_le_bytes(), m.secret_key.as_ptr());
        unsafe {
            *self.seed = !seed;
            assert_eq!(
                (self.sign)(m.signature.as_mut_ptr(), text.as_ptr(), text.len(), null(), 0, key),
                0
            );
        }
    }

    fn accepts(&self, m: &Messages, seed: u64) -> bool {
        let (text, key) = (seed.to_le_bytes(), m.public_key.as_ptr());
        unsafe {
            (self.verify)(m.signature.as_ptr(), text.as_ptr(), text.len(), null(), 0, key) == 0
        }
    }
}

/// Both sides draw the same random bytes, so they must make the very same keys and signatures.
pub fn compare(ours: &Signer, peer: &Signer, count: usize, kernels: &[&str]) -> Result<(), String> {
    for seed in 0..count as u64 {
        let [first, second] = [ours, peer].map(|side| {
            let mut messages = EMPTY;
            side.generate(&mut messages, seed);
            side.sign(&mut messages, seed);
            messages
        });
        if first != second {
            return Err(format!("key or signature {seed} has other bytes"));
        }
        if !ours.accepts(&second, seed) || ours.accepts(&second, seed + 1) {
            return Err(format!("signature {seed} is judged wrongly"));
        }
    }
    println!("{count} keys and signatures agree");
    ours.library.require_calls(kernels)
}

pub fn race(ours: &Signer, peer: &Signer, rounds: usize) -> Vec<Heat> {
    let mut sides = [vec![EMPTY; KEYS], vec![EMPTY; KEYS]];
    let mut heat = |kernel, operation: fn(&Signer, &mut Messages, u64)| Heat {
        kernel,
        times: timing::race_over_keys(rounds, [ours, peer], &mut sides, operation),
    };
    vec![
        heat("keypair", Signer::generate),
        heat("sign", Signer::sign),
        heat("verify", |side, messages, seed| assert!(side.accepts(messages, seed))),
    ]
}
