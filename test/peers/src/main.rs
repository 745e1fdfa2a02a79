//! Races generated kernels against hand-written AVX2 code. `scripts/bench` builds both and runs
//! this program.

mod check;
mod kernels;
mod races;
mod timing;

use kernels::Kernels;
use races::{Heat, RACES};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map_or("unknown", |(_, value)| value.trim())
    };
    // A virtual machine often gives a bare name, and then only the numbers tell the core.
    format!("{} (family {}, model {})", field("model name"), field("cpu family"), field("model"))
}

fn print_heat(race: &str, Heat { kernel, target, times }: &Heat) {
    let ratio = times.peer / times.ours;
    let verdict = target.map_or(String::new(), |target| {
        format!("{target:>8.1}  {}", if ratio >= target { "met" } else { "missed" })
    });
    println!(
        "{race:<8}{kernel:<8}{:>9.1}{:>8.0}{:>10.1}{:>8.0}{ratio:>10.2}{verdict}",
        times.ours,
        times.ours / times.cycle,
        times.peer,
        times.peer / times.cycle,
    );
}

fn run(arguments: &[String]) -> Result<(), String> {
    let [folder, rounds, names @ ..] = arguments else {
        return Err("usage: bfly-peers FOLDER ROUNDS RACE...".into());
    };
    let rounds: NonZeroUsize =
        rounds.parse().map_err(|_| format!("'{rounds}' is not a number of rounds"))?;
    if !is_x86_feature_detected!("avx2") {
        return Err("this CPU lacks AVX2".into());
    }

    println!("CPU: {}", cpu_name());
    println!("Lowest decile of {rounds} alternating rounds. Cycles are estimated.\n");
    println!("race    kernel    bfly ns  cycles   peer ns  cycles  speed-up  target");
    for name in names {
        let race = RACES.iter().find(|race| race.name == name);
        let race = race.ok_or_else(|| format!("there is no race '{name}'"))?;
        let path = Path::new(folder).join(format!("{name}.so"));
        let kernels = Kernels::load(&path).map_err(|error| error.to_string())?;
        race.contract.check(&kernels).map_err(|fault| format!("{name}: {fault}"))?;
        for heat in race.run(&kernels, rounds.get()) {
            print_heat(name, &heat);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("bfly-peers: error: {message}");
            ExitCode::FAILURE
        }
    }
}
