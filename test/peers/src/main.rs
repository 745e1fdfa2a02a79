//! Races generated kernels against hand-written AVX2 code, for `scripts/bench`, and tests libraries
//! that have them linked in, for `scripts/drop-in`.

mod check;
mod fndsa;
mod jobs;
mod kem;
mod kernels;
mod races;
mod signature;
mod timing;

use kem::Kem;
use kernels::Kernels;
use races::{Heat, RACES, Race};
use signature::Signer;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use timing::Times;

const USAGE: &str = "usage:
  bfly-peers list                    names the races
  bfly-peers options RACE            gives the options of `bfly new` for a race
  bfly-peers FOLDER ROUNDS RACE...   checks and times each FOLDER/RACE.so
  bfly-peers builds FILE FILE ROUNDS times two builds of examples/mlkem.bfly
  bfly-peers jobs FILE ROUNDS        checks and times the jobs of a file in jobs/
  bfly-peers fndsa FILE LOGN         compares kernels with the fn-dsa crate's
  bfly-peers exchange KEM KEM COUNT [KERNEL]...
                                     exchanges keys both ways; the first must call each KERNEL
  bfly-peers operations NAME KEM KEM ROUNDS
                                     times the first's operations against the second's
  bfly-peers signatures FILE FILE COUNT [KERNEL]...
  bfly-peers signing NAME FILE FILE ROUNDS
                                     the same two, for builds of mldsa-native
A KEM is FILE:PREFIX, for a shared object with PREFIXkeypair, PREFIXenc and PREFIXdec.";

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map_or("unknown", |(_, value)| value.trim())
    };
    // A virtual machine often gives a bare name, and then only the numbers tell the core.
    format!("{} (family {}, model {})", field("model name"), field("cpu family"), field("model"))
}

fn print_heat(race: &str, heat: &Heat) {
    print_times(race, heat.kernel, &heat.times);
}

fn print_times(race: &str, kernel: &str, times: &Times) {
    println!(
        "{race:<14}{kernel:<9}{:>9.1}{:>8.0}{:>10.1}{:>8.0}{:>10.3}",
        times.ours,
        times.ours / times.cycle,
        times.peer,
        times.peer / times.cycle,
        times.peer / times.ours,
    );
}

fn find_race(name: &str) -> Result<&'static Race, String> {
    let race = RACES.iter().find(|race| race.name == name);
    race.ok_or_else(|| format!("there is no race '{name}'"))
}

fn number(text: &str) -> Result<usize, String> {
    text.parse().map(NonZeroUsize::get).map_err(|_| format!("'{text}' is not a positive number"))
}

/// Prints the head of the table, and gives the number of rounds.
fn begin_timing(rounds: &str) -> Result<usize, String> {
    let rounds = number(rounds)?;
    println!("CPU: {}", cpu_name());
    println!("Lowest decile of {rounds} alternating rounds. Cycles are estimated.\n");
    println!("race          kernel     bfly ns  cycles   peer ns  cycles  speed-up");
    Ok(rounds)
}

fn run_races(folder: &Path, rounds: usize, names: &[&str]) -> Result<(), String> {
    for name in names {
        let kernels = Kernels::load(&folder.join(format!("{name}.so")))?;
        let heats = if *name == "kyber" {
            races::kyber(&kernels, rounds)?
        } else {
            let race = find_race(name)?;
            race.contract.check(&kernels).map_err(|fault| format!("{name}: {fault}"))?;
            race.run(&kernels, rounds)?
        };
        heats.iter().for_each(|heat| print_heat(name, heat));
    }
    Ok(())
}

fn run(arguments: &[&str]) -> Result<(), String> {
    if !is_x86_feature_detected!("avx2") {
        return Err("this CPU lacks AVX2".into());
    }
    match arguments {
        ["list"] => RACES.iter().for_each(|race| println!("{}", race.name)),
        ["options", name] => println!("{}", find_race(name)?.contract.options()),
        ["fndsa", file, logn] => fndsa::compare(&Kernels::load(Path::new(file))?, number(logn)?)?,
        ["builds", ours, peer, rounds] => {
            let (ours, peer) = (Kernels::load(Path::new(ours))?, Kernels::load(Path::new(peer))?);
            let heats = races::builds(&ours, &peer, begin_timing(rounds)?)?;
            heats.iter().for_each(|heat| print_heat("mlkem", heat));
        }
        ["exchange", ours, peer, count, kernels @ ..] => {
            kem::exchange(&Kem::load(ours)?, &Kem::load(peer)?, number(count)?, kernels)?
        }
        ["operations", name, ours, peer, rounds] => {
            let heats = kem::race(&Kem::load(ours)?, &Kem::load(peer)?, begin_timing(rounds)?);
            heats.iter().for_each(|heat| print_heat(name, heat));
        }
        ["jobs", file, rounds] => {
            jobs::race(&Kernels::load(Path::new(file))?, begin_timing(rounds)?, print_times)?
        }
        ["signatures", ours, peer, count, kernels @ ..] => {
            signature::compare(&Signer::load(ours)?, &Signer::load(peer)?, number(count)?, kernels)?
        }
        ["signing", name, ours, peer, rounds] => {
            let heats =
                signature::race(&Signer::load(ours)?, &Signer::load(peer)?, begin_timing(rounds)?);
            heats.iter().for_each(|heat| print_heat(name, heat));
        }
        [folder, rounds, names @ ..] => run_races(Path::new(folder), begin_timing(rounds)?, names)?,
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("bfly-peers: error: {message}");
            ExitCode::FAILURE
        }
    }
}
