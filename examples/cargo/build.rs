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

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let object = out.join("kernels.o");
    let bfly = env::var_os("BFLY").unwrap_or("bfly".into());
    run(Command::new(bfly).args(["compile", PROGRAM, "-o"]).arg(&object));
    run(Command::new("ar").arg("crs").arg(out.join("libkernels.a")).arg(&object));

    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=static=kernels");
    println!("cargo:rerun-if-changed={PROGRAM}");
    println!("cargo:rerun-if-env-changed=BFLY");
}
