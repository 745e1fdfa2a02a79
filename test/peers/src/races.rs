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
    /// The speed-up that the project promises, where it promises one.
    pub target: Option<f64>,
    pub times: Times,
}

type Heats = Result<Vec<Heat>, String>;

enum Peer {
    Code(unsafe fn(&Kernels, *mut i16, usize) -> Heats),
    /// Code that is in no package. It was timed beside the Kyber team's forward transform, which
    /// stands in for it here, scaled by those ratios.
    StandIn {
        ntt: f64,
        intt: f64,
        target: f64,
    },
}

pub struct Race {
    pub name: &'static str,
    pub contract: Contract,
    peer: Peer,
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
        unsafe {
            match self.peer {
                Peer::Code(heats) => heats(kernels, a, rounds),
                Peer::StandIn { ntt, intt, target } => [("ntt", ntt), ("intt", intt)]
                    .into_iter()
                    .map(|(kernel, ratio)| {
                        let ours = kernels.unary(&format!("ring_{kernel}"))?;
                        let peer = || kyber_ntt(a, &raw const KYBER_TABLES);
                        let mut heat = heat(kernel, Some(target), rounds, || ours(a, a), peer);
                        heat.times.peer *= ratio;
                        Ok(heat)
                    })
                    .collect(),
            }
        }
    }
}

/// Inputs within q in both domains, any word out, and any order.
const fn lazy(q: i16, n: usize, ring: Ring, levels: u32, leaf_degree: usize) -> Contract {
    Contract {
        q: q as i64,
        n,
        ring,
        input: -q..=q,
        second_input: -q..=q,
        output: ANY,
        split: Some(Split { levels, leaf_degree, standard_root: None, input: -q..=q, output: ANY }),
    }
}

pub static RACES: [Race; 7] = [
    Race {
        name: "kyber",
        contract: Contract {
            q: 3329,
            n: 256,
            ring: Ring::Negacyclic,
            input: -3329..=3329,
            second_input: -3329..=3329,
            output: -14870..=14870,
            split: Some(Split {
                levels: 7,
                leaf_degree: 2,
                standard_root: None,
                input: ANY,
                output: -16118..=16118,
            }),
        },
        peer: Peer::Code(kyber),
    },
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
        peer: Peer::Code(fndsa),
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
        peer: Peer::Code(ntt512),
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
        peer: Peer::Code(sntrup761),
    },
    Race {
        name: "seiler",
        contract: lazy(7681, 256, Ring::Negacyclic, 8, 1),
        peer: Peer::StandIn { ntt: 1.50, intt: 1.50, target: 1.3 },
    },
    Race {
        name: "nttru",
        contract: lazy(7681, 768, Ring::Trinomial, 8, 3),
        peer: Peer::StandIn { ntt: 3.19, intt: 3.84, target: 1.3 },
    },
    Race {
        name: "ntruplus",
        contract: lazy(3457, 768, Ring::Trinomial, 7, 4),
        peer: Peer::StandIn { ntt: 3.22, intt: 3.23, target: 1.15 },
    },
];

fn heat(
    kernel: &'static str,
    target: Option<f64>,
    rounds: usize,
    ours: impl FnMut(),
    peer: impl FnMut(),
) -> Heat {
    let times = timing::race(rounds, 100, ours, peer);
    Heat { kernel, target, times }
}

unsafe fn kyber(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("ring_ntt")?, ours.unary("ring_intt")?);
    let (basemul, polymul) = (ours.binary("ring_basemul")?, ours.binary("ring_polymul")?);
    unsafe {
        let (b, out, tables) = (a.add(256), a.add(512), &raw const KYBER_TABLES);
        let kyber_polymul = || {
            kyber_ntt(a, tables);
            kyber_ntt(b, tables);
            kyber_basemul(out, a, b, tables);
            kyber_intt(out, tables);
        };
        Ok(vec![
            heat("ntt", Some(1.6), rounds, || ntt(a, a), || kyber_ntt(a, tables)),
            heat("intt", Some(1.25), rounds, || intt(a, a), || kyber_intt(a, tables)),
            heat(
                "basemul",
                None,
                rounds,
                || basemul(out, a, b),
                || kyber_basemul(out, a, b, tables),
            ),
            heat("polymul", Some(1.4), rounds, || polymul(out, a, b), kyber_polymul),
        ])
    }
}

/// The kernels of examples/pqclean-mlkem768, which keep the peer's order, factors and ranges too.
pub fn kyber_drop_in(ours: &Kernels, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("dropin_mlkem_ntt")?, ours.unary("dropin_mlkem_invntt")?);
    let basemul = ours.binary("dropin_mlkem_basemul")?;
    let mut page = Page([0; 2048]);
    let (a, tables) = (page.0.as_mut_ptr(), &raw const KYBER_TABLES);
    // SAFETY: as in `Race::run`.
    unsafe {
        let (b, out) = (a.add(256), a.add(512));
        Ok(vec![
            heat("ntt", None, rounds, || ntt(a, a), || kyber_ntt(a, tables)),
            heat("intt", None, rounds, || intt(a, a), || kyber_intt(a, tables)),
            heat(
                "basemul",
                None,
                rounds,
                || basemul(out, a, b),
                || kyber_basemul(out, a, b, tables),
            ),
        ])
    }
}

unsafe fn fndsa(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("ring_ntt")?, ours.unary("ring_intt")?);
    unsafe {
        let words = || std::slice::from_raw_parts_mut(a.cast::<u16>(), 1024);
        Ok(vec![
            heat(
                "ntt",
                Some(3.2),
                rounds,
                || ntt(a, a),
                || mq_avx2::mqpoly_int_to_NTT(10, words()),
            ),
            heat(
                "intt",
                Some(3.2),
                rounds,
                || intt(a, a),
                || mq_avx2::mqpoly_NTT_to_int(10, words()),
            ),
        ])
    }
}

unsafe fn ntt512(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let (ntt, intt) = (ours.unary("ring_ntt")?, ours.unary("ring_intt")?);
    unsafe {
        Ok(vec![
            heat("ntt", Some(1.1), rounds, || ntt(a, a), || ntt512_ntt(a, 1)),
            heat("intt", Some(1.1), rounds, || intt(a, a), || ntt512_intt(a, 1)),
        ])
    }
}

unsafe fn sntrup761(ours: &Kernels, a: *mut i16, rounds: usize) -> Heats {
    let polymul = ours.binary("ring_polymul")?;
    unsafe {
        let b = a.add(768);
        let peer = || _ = sntrup761_product(a, a, b.cast());
        Ok(vec![heat("polymul", Some(1.25), rounds, || polymul(a, a, b), peer)])
    }
}
