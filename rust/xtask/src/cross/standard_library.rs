//! Rust's standard library for other targets: rustup's, or else one that Cargo builds from source.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::WEB;
use super::tools::Tool;
use crate::process::{self, Watched};

/// With no way to its server, rustup may wait for minutes before it gives up.
const RUSTUP_PATIENCE: Duration = Duration::from_secs(45);
const SOURCE: &str = "lib/rustlib/src/rust/library";

pub fn sysroot() -> Result<PathBuf> {
    Ok(process::stdout(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into())
}

/// Sets `cargo` to build the standard library for these targets, unless rustup's will do.
pub fn provide(cargo: &mut Command, triples: &[&str]) -> Result<()> {
    let sysroot = sysroot()?;
    let printed = process::stdout(Command::new("rustc").arg("--version"))?;
    let source = Tool::RustSource(printed.split(' ').nth(1).context("rustc printed no version")?);
    // Source in the cache means that rustup has failed here before.
    let is_there = |folder: &str, kind, name: &str| {
        sysroot.join(folder).is_dir() || !source.is_fetched() && add(kind, name)
    };
    // Rustup's library for the web unwinds by exceptions, which Godot's template does not provide.
    let is_web = triples == [WEB];
    if !is_web
        && triples.iter().all(|triple| is_there(&format!("lib/rustlib/{triple}/lib"), "target", triple))
    {
        return Ok(());
    }
    let root = if is_web && is_there(SOURCE, "component", "rust-src") { sysroot } else { source.get()? };
    // Cargo's only way to take the source from outside the toolchain, which stays untouched.
    cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", root.join(SOURCE));
    cargo.arg(if is_web { "-Zbuild-std=std,panic_abort" } else { "-Zbuild-std=std,panic_unwind" });
    Ok(())
}

fn add(kind: &str, name: &str) -> bool {
    eprintln!("Asking rustup for {name}");
    let mut rustup = Command::new("rustup");
    rustup.args([kind, "add", name]);
    Watched::spawn(rustup, RUSTUP_PATIENCE).and_then(Watched::finish).is_ok_and(|ending| ending.is_clean())
}
