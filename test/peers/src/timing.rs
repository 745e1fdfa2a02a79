//! Timing on a shared core without counters.
//!
//! The two sides run in short alternating rounds, so both meet the same clock speed and the same
//! neighbours. Noise only ever adds time, and a busy neighbour drags the medians together, so the
//! figure kept is the lowest decile.

use std::arch::asm;
use std::time::Instant;

/// Nanoseconds for one call of each side, and for one core cycle.
pub struct Times {
    pub ours: f64,
    pub peer: f64,
    pub cycle: f64,
}

pub fn race(rounds: usize, calls: u32, mut ours: impl FnMut(), mut peer: impl FnMut()) -> Times {
    let mut samples = [const { Vec::new() }; 3];
    for number in 0..rounds {
        // The side that follows the scalar chain finds the vector units cold, so they take turns.
        for side in [number % 2, 1 - number % 2] {
            samples[side].push(if side == 0 {
                round(calls, &mut ours)
            } else {
                round(calls, &mut peer)
            });
        }
        samples[2].push(round(100, &mut spend_300_cycles) / 300.0);
    }
    let [ours, peer, cycle] = samples.map(lowest_decile);
    Times { ours, peer, cycle }
}

/// Each round goes through all the keys, of which each side has its own copy. With one key, the
/// branch predictor would learn the rejection sampling and hide its cost.
pub fn race_over_keys<Library, Key: PartialEq>(
    rounds: usize,
    [ours, peer]: [&Library; 2],
    [first, second]: &mut [Vec<Key>; 2],
    operation: fn(&Library, &mut Key, u64),
) -> Times {
    let count = first.len();
    let run = |library, keys: &mut [Key], next: &mut usize| {
        operation(library, &mut keys[*next], *next as u64);
        *next = (*next + 1) % count;
    };
    let (mut i, mut j) = (0, 0);
    let times =
        race(rounds, count as u32, || run(ours, first, &mut i), || run(peer, second, &mut j));
    assert!(first == second, "the two sides give other bytes");
    times
}

fn round(calls: u32, call: &mut impl FnMut()) -> f64 {
    let start = Instant::now();
    for _ in 0..calls {
        call();
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
}

fn lowest_decile(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 10]
}

/// A multiply waits three cycles for the one before it, on Intel cores and on Zen alike. The
/// register is never set, so the chain runs on from one call to the next.
fn spend_300_cycles() {
    // SAFETY: only a scratch register changes.
    unsafe { asm!(".rept 100", "imul r11, r11", ".endr", out("r11") _, options(nomem, nostack)) }
}
