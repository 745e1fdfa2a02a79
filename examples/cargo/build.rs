//! Compiles a butterfly program into a static library, with the bfly on the PATH or the one that
//! the environment variable BFLY names.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const PROGRAM: &str = "../mlkem.bfly";

fn run(command: &mut Command) {
    match command.status() {
        Ok(status) => assert!(status.success(), "{command:?} failed"),
        Err(error) => panic!("cannot run {command:?}: {error}"),
    }
}

/// The program that a variable such as AR names, for this target or for all.
fn tool(variable: &str, target: &str, usual: &str) -> Command {
    let names = [format!("{variable}_{}", target.replace('-', "_")), variable.into()];
    names.iter().for_each(|name| println!("cargo:rerun-if-env-changed={name}"));
    Command::new(names.iter().find_map(env::var_os).unwrap_or(usual.into()))
}

/// bfly's target for one of Rust's. The last two are C.
fn code_for(target: &str) -> &'static str {
    let has = |part| target.contains(part);
    if target.starts_with("x86_64-") {
        "avx2"
    } else if target.starts_with("aarch64-") && (has("-linux") || has("bsd") || has("-darwin")) {
        "neon"
    } else if has("-none") {
        "scalar"
    } else {
        "portable"
    }
}

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let (source, object) = (out.join("kernels.c"), out.join("kernels.o"));
    let mut bfly = Command::new(env::var_os("BFLY").unwrap_or("bfly".into()));
    bfly.args(["compile", PROGRAM]);
    let code = code_for(&target);
    bfly.args(["--target", code]);
    if matches!(code, "avx2" | "neon") {
        run(bfly.args(["--triple", &target, "-o"]).arg(&object));
    } else {
        run(bfly.arg("-o").arg(&source));
        run(tool("CC", &target, "cc")
            .args(["-O2", "-fPIC", "-c"])
            .arg(&source)
            .arg("-o")
            .arg(&object));
    }
    run(tool("AR", &target, "ar").arg("crs").arg(out.join("libkernels.a")).arg(&object));

    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=static=kernels");
    println!("cargo:rerun-if-changed={PROGRAM}");
    println!("cargo:rerun-if-env-changed=BFLY");
}
