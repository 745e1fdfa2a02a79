//! Whole key exchanges, each in a shared object with glue/probe.c.

use crate::kernels::Kernels;
use crate::races::Heat;
use crate::timing;
use std::path::Path;

/// A key pair costs far more than an exchange in sntrup761.
const EXCHANGES_PER_KEY: u64 = 25;
const KEYS: usize = 128;

/// Each has room for that of any scheme here. What a scheme leaves unused stays zero.
#[derive(Clone, PartialEq)]
struct Messages {
    public_key: [u8; 2048],
    secret_key: [u8; 4096],
    ciphertext: [u8; 2048],
    sent: [u8; 32],
    received: [u8; 32],
}

const EMPTY: Messages = Messages {
    public_key: [0; 2048],
    secret_key: [0; 4096],
    ciphertext: [0; 2048],
    sent: [0; 32],
    received: [0; 32],
};

pub struct Kem {
    library: Kernels,
    seed: *mut u64,
    keypair: unsafe extern "C" fn(*mut u8, *mut u8) -> i32,
    enc: unsafe extern "C" fn(*mut u8, *mut u8, *const u8) -> i32,
    dec: unsafe extern "C" fn(*mut u8, *const u8, *const u8) -> i32,
}

// SAFETY, throughout: these are the signatures of NIST's interface and of the probe, and `Messages`
// is large enough.
impl Kem {
    pub fn load(name: &str) -> Result<Self, String> {
        let (file, prefix) = name.rsplit_once(':').ok_or(format!("'{name}' is not FILE:PREFIX"))?;
        let library = Kernels::load(Path::new(file))?;
        unsafe {
            Ok(Self {
                seed: library.get("probe_seed")?,
                keypair: library.get(&format!("{prefix}keypair"))?,
                enc: library.get(&format!("{prefix}enc"))?,
                dec: library.get(&format!("{prefix}dec"))?,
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

    fn send(&self, m: &mut Messages, seed: u64) {
        unsafe {
            *self.seed = !seed;
            let status =
                (self.enc)(m.ciphertext.as_mut_ptr(), m.sent.as_mut_ptr(), m.public_key.as_ptr());
            assert_eq!(status, 0);
        }
    }

    fn receive(&self, m: &mut Messages) {
        let status = unsafe {
            (self.dec)(m.received.as_mut_ptr(), m.ciphertext.as_ptr(), m.secret_key.as_ptr())
        };
        assert_eq!(status, 0);
    }
}

/// Each side sends `count` secrets to the other. Both draw the same random bytes, so beyond agreeing
/// on the secret, they must make the very same keys and ciphertexts.
pub fn exchange(ours: &Kem, peer: &Kem, count: usize, kernels: &[&str]) -> Result<(), String> {
    let (mut to_us, mut to_peer) = (EMPTY, EMPTY);
    for seed in 0..count as u64 {
        let previous = to_us.sent;
        for (sender, receiver, messages) in [(peer, ours, &mut to_us), (ours, peer, &mut to_peer)] {
            if seed % EXCHANGES_PER_KEY == 0 {
                receiver.generate(messages, seed);
            }
            sender.send(messages, seed);
            receiver.receive(messages);
            if messages.received != messages.sent || messages.sent == previous {
                return Err(format!("exchange {seed} does not agree on a new secret"));
            }
        }
        if to_us != to_peer {
            return Err(format!("exchange {seed} has other bytes in one direction"));
        }
    }
    println!("{count} exchanges agree in each direction");
    ours.library.require_calls(kernels)
}

pub fn race(ours: &Kem, peer: &Kem, rounds: usize) -> Vec<Heat> {
    let mut sides = [vec![EMPTY; KEYS], vec![EMPTY; KEYS]];
    let mut heat = |kernel, operation: fn(&Kem, &mut Messages, u64)| Heat {
        kernel,
        times: timing::race_over_keys(rounds, [ours, peer], &mut sides, operation),
    };
    vec![
        heat("keypair", Kem::generate),
        heat("enc", Kem::send),
        heat("dec", |kem, messages, _| kem.receive(messages)),
    ]
}
