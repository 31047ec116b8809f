//! Rust's standard library for other targets: rustup's, or else one that Cargo builds from source.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::tools::Tool;
use crate::process::{self, Watched};

/// With no way to its server, rustup may wait for minutes before it gives up.
const RUSTUP_PATIENCE: Duration = Duration::from_secs(45);

pub enum StandardLibrary {
    Installed,
    Source(PathBuf),
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(process::stdout(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into())
}

impl StandardLibrary {
    pub fn for_targets(triples: &[&str]) -> Result<Self> {
        let targets = sysroot()?.join("lib/rustlib");
        let printed = process::stdout(Command::new("rustc").arg("--version"))?;
        let source = Tool::RustSource(printed.split(' ').nth(1).context("rustc printed no version")?);
        // Source in the cache means that rustup has failed here before.
        let is_there =
            |triple: &&str| targets.join(triple).join("lib").is_dir() || !source.is_fetched() && add(triple);
        if triples.iter().all(is_there) {
            return Ok(Self::Installed);
        }
        Ok(Self::Source(source.get()?.join("lib/rustlib/src/rust/library")))
    }

    /// The web's flags are unstable ones, whichever library it gets.
    pub fn apply(&self, cargo: &mut Command, is_web: bool) {
        if is_web || matches!(self, Self::Source(_)) {
            cargo.env("RUSTC_BOOTSTRAP", "1");
        }
        if let Self::Source(library) = self {
            // Cargo's only way to take the source from outside the toolchain, which stays untouched.
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
            cargo.arg(if is_web { "-Zbuild-std=std,panic_abort" } else { "-Zbuild-std=std,panic_unwind" });
        }
    }
}

fn add(triple: &str) -> bool {
    eprintln!("Asking rustup for {triple}");
    let mut rustup = Command::new("rustup");
    rustup.args(["target", "add", triple]);
    Watched::spawn(rustup, RUSTUP_PATIENCE).and_then(Watched::finish).is_ok_and(|ending| ending.is_clean())
}
