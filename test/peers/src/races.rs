//! The races: each one's contract, and the hand-written code on the other side.
//!
//! Both sides work in place on the same buffers, call after call. The words soon leave the input
//! range, which costs nothing, since neither side's time depends on its data.

use crate::check::{ANY, Contract, Ring, Split, sample};
use crate::kernels::Kernels;
use crate::timing::{self, Times};
use fn_dsa_comm::mq_avx2;

// Naming a crate links its C and assembly.
use pqcrypto_mlkem as _;
use pqcrypto_ntruprime as _;

unsafe extern "C" {
    #[link_name = "PQCLEAN_MLKEM768_AVX2_qdata"]
    static KYBER_TABLES: i16;
    #[link_name = "PQCLEAN_MLKEM768_AVX2_ntt_avx"]
    fn kyber_ntt(a: *mut i16, tables: *const i16);
    #[link_name = "PQCLEAN_MLKEM768_AVX2_invntt_avx"]
    fn kyber_intt(a: *mut i16, tables: *const i16);
    #[link_name = "PQCLEAN_MLKEM768_AVX2_basemul_avx"]
    fn kyber_basemul(out: *mut i16, a: *const i16, b: *const i16, tables: *const i16);

    #[link_name = "PQCLEAN_SNTRUP761_AVX2_ntt512_7681"]
    fn ntt512_ntt(a: *mut i16, repeats: i32);
    #[link_name = "PQCLEAN_SNTRUP761_AVX2_invntt512_7681"]
    fn ntt512_intt(a: *mut i16, repeats: i32);
    #[link_name = "PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761"]
    fn sntrup761_product(out: *mut i16, a: *const i16, b: *const i8) -> i32;
}

pub struct Heat {
    pub kernel: &'static str,
    pub times: Times,
}

type Heats = Result<Vec<Heat>, String>;

pub struct Race {
    pub name: &'static str,
    pub contract: Contract,
    heats: unsafe fn(&Kernels, *mut i16, usize) -> Heats,
}

/// Room for the operands of any race, inside one page: a load waits for an earlier store whose
/// address differs by a multiple of 4096.
#[repr(align(4096))]
struct Page([i16; 2048]);

impl Race {
    pub fn run(&self, kernels: &Kernels, rounds: usize) -> Heats {
        let mut page = Page([0; 2048]);
        page.0.copy_from_slice(&sample(&self.contract.input, 2048, 1));
        let a = page.0.as_mut_ptr();
        // SAFETY: the page is large and aligned enough for every race, and `main` checks for AVX2.
        unsafe { (self.heats)(kernels, a, rounds) }
    }
}

pub static RACES: [Race; 3] = [
    Race {
        name: "fndsa",
        contract: Contract {
            q: 12289,
            n: 1024,
            ring: Ring::Negacyclic,
            input: 1..=12289,
            second_input: 1..=12289,
            output: 1..=12289,
            split: Some(Split {
                levels: 10,
                leaf_degree: 1,
                standard_root: Some(7),
                input: 1..=12289,
                output: 1..=12289,
            }),
        },
        heats: fndsa,
    },
    Race {
        name: "ntt512",
        contract: Contract {
            q: 7681,
            n: 512,
            ring: Ring::Cyclic,
            input: -2295..=2295,
            second_input: -2295..=2295,
            output: ANY,
            split: Some(Split {
                levels: 9,
                leaf_degree: 1,
                standard_root: None,
                input: -5629..=5629,
                output: ANY,
            }),
        },
        heats: ntt512,
    },
    Race {
        name: "sntrup761",
        contract: Contract {
            q: 4591,
            n: 761,
            ring: Ring::Prime,
            input: -2295..=2295,
            second_input: -1..=1,
            output: -2295..=2295,
            split: None,
        },
        heats: sntrup761,
    },
];

fn heat(kernel: &'static str, rounds: usize, ours: impl FnMut(), peer: impl FnMut()) -> Heat {
    let times = timing::race(rounds, 100, ours, peer);
    Heat { kernel, times }
}

/// The kernels of examples/pqclean-mlkem768, which keep the peer's order, factors and ranges too.
pub fn kyber(ours: &Kernels, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("dropin_mlkem_ntt")?, ours.unary("dropin_mlkem_invntt")?);
    let basemul = ours.binary("dropin_mlkem_basemul")?;
    let mut page = Page([0; 2048]);
    let (a, tables) = (page.0.as_mut_ptr(), &raw const KYBER_TABLES);
    // SAFETY: as in `Race::run`.
    unsafe {
        let (b, out) = (a.add(256), a.add(512));
        let agree = |kernel: &str, ours: &dyn Fn(), peer: &dyn Fn(), result: *mut i16| {
            let [ours, peer] = [ours, peer].map(|side| {
                a.copy_from(sample(&(-3329..=3329), 512, 1).as_ptr(), 512);
                side();
                std::slice::from_raw_parts(result, 256)
                    .iter()
                    .map(|word| word.rem_euclid(3329))
                    .collect::<Vec<_>>()
            });
            if ours == peer {
                Ok(())
            } else {
                Err(format!("kyber: {kernel} differs from the peer"))
            }
        };
        agree("ntt", &|| ntt(a, a), &|| kyber_ntt(a, tables), a)?;
        agree("intt", &|| intt(a, a), &|| kyber_intt(a, tables), a)?;
        agree("basemul", &|| basemul(out, a, b), &|| kyber_basemul(out, a, b, tables), out)?;
        Ok(vec![
            heat("ntt", rounds, || ntt(a, a), || kyber_ntt(a, tables)),
            heat("intt", rounds, || intt(a, a), || kyber_intt(a, tables)),
            heat("basemul", rounds, || basemul(out, a, b), || kyber_basemul(out, a, b, tables)),
        ])
    }
}

/// Two builds of examples/mlkem.bfly, with different options.
pub fn builds(ours: &Kernels, peer: &Kernels, rounds: usize) -> Heats {
    let mut page = Page([0; 2048]);
    let a = page.0.as_mut_ptr();
    let mut heats = Vec::new();
    // SAFETY: as in `Race::run`.
    unsafe {
        for kernel in ["ntt", "intt"] {
            let symbol = format!("mlkem_{kernel}");
            let (ours, peer) = (ours.unary(&symbol)?, peer.unary(&symbol)?);
            heats.push(heat(kernel, rounds, || ours(a, a), || peer(a, a)));
        }
        for kernel in ["basemul", "polymul"] {
            let (symbol, b) = (format!("mlkem_{kernel}"), a.add(256));
            let (ours, peer) = (ours.binary(&symbol)?, peer.binary(&symbol)?);
            heats.push(heat(kernel, rounds, || ours(a, a, b), || peer(a, a, b)));
        }
    }
    Ok(heats)
}

unsafe fn fndsa(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("ring_ntt")?, ours.unary("ring_intt")?);
    unsafe {
        let words = || std::slice::from_raw_parts_mut(a.cast::<u16>(), 1024);
        Ok(vec![
            heat("ntt", rounds, || ntt(a, a), || mq_avx2::mqpoly_int_to_NTT(10, words())),
            heat("intt", rounds, || intt(a, a), || mq_avx2::mqpoly_NTT_to_int(10, words())),
        ])
    }
}

unsafe fn ntt512(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("ring_ntt")?, ours.unary("ring_intt")?);
    unsafe {
        Ok(vec![
            heat("ntt", rounds, || ntt(a, a), || ntt512_ntt(a, 1)),
            heat("intt", rounds, || intt(a, a), || ntt512_intt(a, 1)),
        ])
    }
}

unsafe fn sntrup761(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let polymul = ours.binary("ring_polymul")?;
    unsafe {
        let b = a.add(768);
        let peer = || _ = sntrup761_product(a, a, b.cast());
        Ok(vec![heat("polymul", rounds, || polymul(a, a, b), peer)])
    }
}
