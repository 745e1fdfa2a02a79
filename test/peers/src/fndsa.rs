//! Holds the kernels of examples/fn-dsa to the crate's own, word for word.

use crate::check::{binary, sample, unary};
use crate::kernels::Kernels;
use fn_dsa_comm::mq_avx2;

const Q: i16 = 12289;
const INPUTS: u64 = 1000;

type Divide = unsafe extern "C" fn(*mut i16, *const i16, *const i16) -> i32;

/// Two in three have every word at an end of the range, or beside one.
fn input(n: usize, seed: u64) -> Vec<i16> {
    let words = sample(&(1..=Q), n, seed);
    let near_ends = |low, high| words.iter().map(|word| [low, high][*word as usize % 2]).collect();
    match seed % 3 {
        0 => near_ends(1, Q),
        1 => near_ends(1, Q - 1),
        _ => words,
    }
}

fn unsigned(words: &[i16]) -> Vec<u16> {
    words.iter().map(|&word| word as u16).collect()
}

pub fn compare(ours: &Kernels, logn: usize) -> Result<(), String> {
    let (n, logn) = (1 << logn, logn as u32);
    let (ntt, intt) =
        (ours.unary("dropin_fndsa_int_to_NTT")?, ours.unary("dropin_fndsa_NTT_to_int")?);
    let multiply = ours.binary("dropin_fndsa_mul_ntt")?;
    let mut singular = 0;
    for seed in 0..INPUTS {
        let (a, b) = (input(n, seed), input(n, INPUTS + seed / 3));
        let same = |kernel: &str, got: &[i16], theirs: &mut dyn FnMut(&mut [u16])| {
            let mut want = unsigned(&a);
            theirs(&mut want);
            (unsigned(got) == want).then_some(()).ok_or(format!("{kernel} differs on input {seed}"))
        };
        // SAFETY: `main` checks for AVX2, and every array has the n words that both sides expect.
        unsafe {
            same("ntt", &unary(ntt, &a), &mut |a| mq_avx2::mqpoly_int_to_NTT(logn, a))?;
            same("intt", &unary(intt, &a), &mut |a| mq_avx2::mqpoly_NTT_to_int(logn, a))?;
            let product = binary(multiply, &a, &b);
            same("mul", &product, &mut |a| mq_avx2::mqpoly_mul_ntt(logn, a, &unsigned(&b)))?;

            let (mut quotient, mut invertible) = (vec![0; n], false);
            let divide: Divide = ours.get("dropin_fndsa_div_ntt")?;
            let flag = divide(quotient.as_mut_ptr(), a.as_ptr(), b.as_ptr());
            same("div", &quotient, &mut |a| {
                invertible = mq_avx2::mqpoly_div_ntt(logn, a, &unsigned(&b))
            })?;
            if flag != i32::from(!invertible) {
                return Err(format!("div returns {flag} on input {seed}"));
            }
            singular += flag;
        }
    }
    println!("n = {n}: the same words on {INPUTS} inputs, of which {singular} divide by zero");
    Ok(())
}
