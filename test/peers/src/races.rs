//! The races: each one's contract, and the hand-written code on the other side.
//!
//! Both sides work in place on the same buffers, call after call. The words soon leave the input
//! range, which costs nothing, since neither side's time depends on its data.

use crate::check::{ANY, Contract};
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
}

pub struct Heat {
    pub kernel: &'static str,
    /// The speed-up that the project promises, where it promises one.
    pub target: Option<f64>,
    pub times: Times,
}

pub struct Race {
    pub name: &'static str,
    pub contract: Contract,
    heats: unsafe fn(&Kernels, *mut i16, usize) -> Vec<Heat>,
}

/// Room for three ML-KEM polynomials or one of FN-DSA, inside one page: a load waits for an earlier
/// store whose address differs by a multiple of 4096.
#[repr(align(4096))]
struct Page([i16; 2048]);

impl Race {
    pub fn run(&self, kernels: &Kernels, rounds: usize) -> Vec<Heat> {
        let mut page = Page([0; 2048]);
        for (seed, words) in (1..).zip(page.0.chunks_mut(self.contract.n)) {
            words.copy_from_slice(&self.contract.sample(seed));
        }
        // SAFETY: the page is large and aligned enough for every race, and `main` checks for AVX2.
        unsafe { (self.heats)(kernels, page.0.as_mut_ptr(), rounds) }
    }
}

pub const RACES: [Race; 3] = [
    Race {
        name: "kyber",
        contract: Contract {
            q: 3329,
            n: 256,
            wrap: -1,
            levels: 7,
            root: 17,
            standard_order: false,
            input: -3329..=3329,
            output: -14870..=14870,
            ntt_input: ANY,
            ntt_output: -16118..=16118,
        },
        heats: kyber,
    },
    Race {
        name: "fndsa",
        contract: Contract {
            q: 12289,
            n: 1024,
            wrap: -1,
            levels: 10,
            root: 7,
            standard_order: true,
            input: 1..=12289,
            output: 1..=12289,
            ntt_input: 1..=12289,
            ntt_output: 1..=12289,
        },
        heats: fndsa,
    },
    Race {
        name: "ntt512",
        contract: Contract {
            q: 7681,
            n: 512,
            wrap: 1,
            levels: 9,
            root: 62,
            standard_order: false,
            input: -2295..=2295,
            output: ANY,
            ntt_input: -5629..=5629,
            ntt_output: ANY,
        },
        heats: ntt512,
    },
];

fn heat(
    kernel: &'static str,
    target: Option<f64>,
    rounds: usize,
    ours: impl FnMut(),
    peer: impl FnMut(),
) -> Heat {
    let times = timing::race(rounds, ours, peer);
    Heat { kernel, target, times }
}

unsafe fn kyber(ours: &Kernels, a: *mut i16, rounds: usize) -> Vec<Heat> {
    unsafe {
        let (b, out, tables) = (a.add(256), a.add(512), &raw const KYBER_TABLES);
        vec![
            heat("ntt", Some(1.3), rounds, || (ours.ntt)(a, a), || kyber_ntt(a, tables)),
            heat("intt", Some(1.1), rounds, || (ours.intt)(a, a), || kyber_intt(a, tables)),
            heat(
                "basemul",
                None,
                rounds,
                || (ours.basemul)(out, a, b),
                || kyber_basemul(out, a, b, tables),
            ),
            heat(
                "polymul",
                None,
                rounds,
                || (ours.polymul)(out, a, b),
                || {
                    kyber_ntt(a, tables);
                    kyber_ntt(b, tables);
                    kyber_basemul(out, a, b, tables);
                    kyber_intt(out, tables);
                },
            ),
        ]
    }
}

unsafe fn fndsa(ours: &Kernels, a: *mut i16, rounds: usize) -> Vec<Heat> {
    unsafe {
        let words = || std::slice::from_raw_parts_mut(a.cast::<u16>(), 1024);
        vec![
            heat(
                "ntt",
                Some(2.5),
                rounds,
                || (ours.ntt)(a, a),
                || mq_avx2::mqpoly_int_to_NTT(10, words()),
            ),
            heat(
                "intt",
                Some(2.5),
                rounds,
                || (ours.intt)(a, a),
                || mq_avx2::mqpoly_NTT_to_int(10, words()),
            ),
        ]
    }
}

unsafe fn ntt512(ours: &Kernels, a: *mut i16, rounds: usize) -> Vec<Heat> {
    unsafe {
        vec![
            heat("ntt", None, rounds, || (ours.ntt)(a, a), || ntt512_ntt(a, 1)),
            heat("intt", None, rounds, || (ours.intt)(a, a), || ntt512_intt(a, 1)),
        ]
    }
}
