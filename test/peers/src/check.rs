//! Checks the kernels in a race against the definitions, since a wrong kernel's time means nothing.

use crate::kernels::{Binary, Kernels, Unary};
use std::ops::RangeInclusive;

pub const ANY: RangeInclusive<i16> = i16::MIN..=i16::MAX;

/// What a race's kernels promise. `scripts/bench` asks the compiler for the same.
pub struct Contract {
    pub q: i64,
    pub n: usize,
    /// The value of x^n in the ring.
    pub wrap: i64,
    pub levels: u32,
    pub root: i64,
    pub standard_order: bool,
    pub input: RangeInclusive<i16>,
    pub output: RangeInclusive<i16>,
    pub ntt_input: RangeInclusive<i16>,
    pub ntt_output: RangeInclusive<i16>,
}

impl Contract {
    /// The same words on every run, spread over the input range.
    pub fn sample(&self, seed: u64) -> Vec<i16> {
        let low = i64::from(*self.input.start());
        let width = i64::from(*self.input.end()) - low + 1;
        let mut state = seed;
        (0..self.n)
            .map(|_| {
                state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
                (low + (state >> 33) as i64 % width) as i16
            })
            .collect()
    }

    pub fn check(&self, kernels: &Kernels) -> Result<(), String> {
        let (a, b) = (self.sample(1), self.sample(2));
        let (a_hat, b_hat) = (unary(kernels.ntt, &a), unary(kernels.ntt, &b));

        let (mut got, mut want) = (self.residues(&a_hat), self.transform(&a));
        if !self.standard_order {
            got.sort_unstable();
            want.sort_unstable();
        }
        if got != want || !within(&a_hat, &self.ntt_output) {
            return Err("ntt is wrong".into());
        }

        let (a_hat, b_hat) = (self.as_ntt_input(&a_hat), self.as_ntt_input(&b_hat));
        self.expect("intt", &unary(kernels.intt, &a_hat), &self.residues(&a))?;

        let product = self.product(&a, &b);
        self.expect("polymul", &binary(kernels.polymul, &a, &b), &product)?;

        let product_hat = binary(kernels.basemul, &a_hat, &b_hat);
        if !within(&product_hat, &self.ntt_output) {
            return Err("basemul leaves its output range".into());
        }
        let restored = unary(kernels.intt, &self.as_ntt_input(&product_hat));
        self.expect("basemul", &restored, &product)
    }

    fn expect(&self, kernel: &str, got: &[i16], want: &[i64]) -> Result<(), String> {
        if self.residues(got) == want && within(got, &self.output) {
            Ok(())
        } else {
            Err(format!("{kernel} is wrong"))
        }
    }

    fn residues(&self, words: &[i16]) -> Vec<i64> {
        let residue = |&word| i64::from(word).rem_euclid(self.q);
        words.iter().map(residue).collect()
    }

    fn as_ntt_input(&self, words: &[i16]) -> Vec<i16> {
        let low = i64::from(*self.ntt_input.start());
        let fit = |&word| (low + (i64::from(word) - low).rem_euclid(self.q)) as i16;
        words.iter().map(fit).collect()
    }

    fn transform(&self, a: &[i16]) -> Vec<i64> {
        let degree = self.n >> self.levels;
        let mut values = Vec::with_capacity(self.n);
        for block in 0..1u32 << self.levels {
            let reversed = block.reverse_bits() >> (32 - self.levels);
            let exponent = if self.wrap < 0 { 2 * reversed + 1 } else { reversed };
            let point = (0..exponent).fold(1, |power, _| power * self.root % self.q);
            for offset in 0..degree {
                let terms = a[offset..].iter().step_by(degree).rev();
                values.push(
                    terms.fold(0, |sum, &term| (sum * point + i64::from(term)).rem_euclid(self.q)),
                );
            }
        }
        values
    }

    fn product(&self, a: &[i16], b: &[i16]) -> Vec<i64> {
        let mut sums = vec![0; self.n];
        for (i, &x) in a.iter().enumerate() {
            for (j, &y) in b.iter().enumerate() {
                let sign = if i + j < self.n { 1 } else { self.wrap };
                sums[(i + j) % self.n] += sign * i64::from(x) * i64::from(y);
            }
        }
        sums.iter().map(|sum| sum.rem_euclid(self.q)).collect()
    }
}

fn within(words: &[i16], range: &RangeInclusive<i16>) -> bool {
    words.iter().all(|word| range.contains(word))
}

fn unary(kernel: Unary, a: &[i16]) -> Vec<i16> {
    let mut out = vec![0; a.len()];
    // SAFETY: both arrays hold the n words of the kernel's ring.
    unsafe { kernel(out.as_mut_ptr(), a.as_ptr()) };
    out
}

fn binary(kernel: Binary, a: &[i16], b: &[i16]) -> Vec<i16> {
    let mut out = vec![0; a.len()];
    // SAFETY: all three arrays hold the n words of the kernel's ring.
    unsafe { kernel(out.as_mut_ptr(), a.as_ptr(), b.as_ptr()) };
    out
}
