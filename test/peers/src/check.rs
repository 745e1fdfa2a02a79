//! Checks the kernels in a race against the definitions, since a wrong kernel's time means nothing.

use crate::kernels::{Binary, Kernels, Unary};
use std::ops::RangeInclusive;

pub const ANY: RangeInclusive<i16> = i16::MIN..=i16::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Ring {
    Negacyclic,
    Cyclic,
    Prime,
}

/// How a ring splits, and the ranges of the transformed values.
pub struct Split {
    pub levels: u32,
    pub leaf_degree: usize,
    /// The root of a negacyclic ring in standard order. Without it, the compiler picks the order.
    pub standard_root: Option<i64>,
    pub input: RangeInclusive<i16>,
    pub output: RangeInclusive<i16>,
}

/// What a race's kernels promise.
pub struct Contract {
    pub q: i64,
    pub n: usize,
    pub ring: Ring,
    pub input: RangeInclusive<i16>,
    pub second_input: RangeInclusive<i16>,
    pub output: RangeInclusive<i16>,
    pub split: Option<Split>,
}

impl Contract {
    /// The options with which `bfly new` writes such kernels.
    pub fn options(&self) -> String {
        let ring = match self.ring {
            Ring::Negacyclic => "negacyclic",
            Ring::Cyclic => "cyclic",
            Ring::Prime => "prime",
        };
        let mut text = format!("--q {} --n {} --ring {ring}", self.q, self.n);
        let mut ranges = vec![
            ("input", &self.input),
            ("second-input", &self.second_input),
            ("output", &self.output),
        ];
        if let Some(split) = &self.split {
            let order = if split.standard_root.is_some() { "standard" } else { "any" };
            text += &format!(" --levels {} --order {order}", split.levels);
            ranges.extend([("ntt-input", &split.input), ("ntt-output", &split.output)]);
        }
        for (option, range) in ranges {
            text += &format!(" --{option} {}..{}", range.start(), range.end());
        }
        text
    }

    pub fn check(&self, kernels: &Kernels) -> Result<(), String> {
        let (a, b) = (sample(&self.input, self.n, 1), sample(&self.second_input, self.n, 2));
        let product = self.product(&a, &b);
        self.expect("polymul", &binary(kernels.binary("ring_polymul")?, &a, &b), &product)?;
        let Some(split) = &self.split else { return Ok(()) };

        let (ntt, intt) = (kernels.unary("ring_ntt")?, kernels.unary("ring_intt")?);
        let (a_hat, b_hat) = (unary(ntt, &a), unary(ntt, &b));
        let (mut got, mut want) = (self.residues(&a_hat), self.transform(split, &a));
        if split.standard_root.is_none() {
            got.sort_unstable();
            want.sort_unstable();
        }
        if got != want || !within(&a_hat, &split.output) {
            return Err("ntt is wrong".into());
        }

        let (a_hat, b_hat) = (self.lift(&a_hat, &split.input), self.lift(&b_hat, &split.input));
        self.expect("intt", &unary(intt, &a_hat), &self.residues(&a))?;

        let product_hat = binary(kernels.binary("ring_basemul")?, &a_hat, &b_hat);
        if !within(&product_hat, &split.output) {
            return Err("basemul leaves its output range".into());
        }
        self.expect("basemul", &unary(intt, &self.lift(&product_hat, &split.input)), &product)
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

    fn lift(&self, words: &[i16], range: &RangeInclusive<i16>) -> Vec<i16> {
        let low = i64::from(*range.start());
        let fit = |&word| (low + (i64::from(word) - low).rem_euclid(self.q)) as i16;
        words.iter().map(fit).collect()
    }

    /// The terms that x^n equals, each as a degree and a coefficient.
    fn wrap(&self) -> Vec<(usize, i64)> {
        match self.ring {
            Ring::Negacyclic => vec![(0, -1)],
            Ring::Cyclic => vec![(0, 1)],
            Ring::Prime => vec![(0, 1), (1, 1)],
        }
    }

    /// The c of each leaf's modulus x^d - c.
    fn leaves(&self, split: &Split) -> Vec<i64> {
        let power = |base: i64, exponent: usize| (0..exponent).fold(1, |x, _| x * base % self.q);
        let degree = split.leaf_degree;
        if let Some(root) = split.standard_root {
            let reversed = |leaf: usize| leaf.reverse_bits() >> (usize::BITS - split.levels);
            return (0..self.n / degree).map(|leaf| power(root, 2 * reversed(leaf) + 1)).collect();
        }
        let divides = |&c: &i64| {
            let wrap: i64 = self.wrap().iter().map(|(at, by)| by * power(c, at / degree)).sum();
            (power(c, self.n / degree) - wrap) % self.q == 0
        };
        (1..self.q).filter(divides).collect()
    }

    fn transform(&self, split: &Split, a: &[i16]) -> Vec<i64> {
        let mut values = Vec::with_capacity(self.n);
        for c in self.leaves(split) {
            for offset in 0..split.leaf_degree {
                let terms = a[offset..].iter().step_by(split.leaf_degree).rev();
                values.push(
                    terms.fold(0, |sum, &term| (sum * c + i64::from(term)).rem_euclid(self.q)),
                );
            }
        }
        values
    }

    fn product(&self, a: &[i16], b: &[i16]) -> Vec<i64> {
        let mut sums = vec![0; 2 * self.n];
        for (i, &x) in a.iter().enumerate() {
            for (j, &y) in b.iter().enumerate() {
                sums[i + j] += i64::from(x) * i64::from(y);
            }
        }
        for high in (0..self.n).rev() {
            for (at, by) in self.wrap() {
                sums[high + at] += by * sums[high + self.n];
            }
        }
        sums[..self.n].iter().map(|sum| sum.rem_euclid(self.q)).collect()
    }
}

/// The same words on every run, spread over the range.
pub fn sample(range: &RangeInclusive<i16>, count: usize, seed: u64) -> Vec<i16> {
    let low = i64::from(*range.start());
    let width = i64::from(*range.end()) - low + 1;
    let mut state = seed;
    (0..count)
        .map(|_| {
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            (low + (state >> 33) as i64 % width) as i16
        })
        .collect()
}

fn within(words: &[i16], range: &RangeInclusive<i16>) -> bool {
    words.iter().all(|word| range.contains(word))
}

pub fn unary(kernel: Unary, a: &[i16]) -> Vec<i16> {
    let mut out = vec![0; a.len()];
    // SAFETY: both arrays hold the n words of the kernel's ring.
    unsafe { kernel(out.as_mut_ptr(), a.as_ptr()) };
    out
}

pub fn binary(kernel: Binary, a: &[i16], b: &[i16]) -> Vec<i16> {
    let mut out = vec![0; a.len()];
    // SAFETY: all three arrays hold the n words of the kernel's ring.
    unsafe { kernel(out.as_mut_ptr(), a.as_ptr(), b.as_ptr()) };
    out
}
