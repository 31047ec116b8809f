//! Building the addon: the library, and the files that ship with it.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;

use crate::{files, process};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Profile {
    Dev,
    Release,
}

/// The contents of `addons/leash`, by path.
pub type Addon = BTreeMap<String, Vec<u8>>;

/// The addon with a library for this machine.
pub fn build(profile: Profile) -> Result<Addon> {
    let source = files::root().join("addons/leash");
    let mut addon = Addon::new();
    for file in files::list(&source)? {
        addon.insert(file.clone(), files::read(&source.join(file))?);
    }
    addon.insert(host_library_path(), files::read(&build_library(profile)?)?);
    Ok(addon)
}

fn build_library(profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    // Always this package alone: with others, Cargo unifies features and builds gdext again.
    process::run(
        process::cargo()
            .args([
                "build",
                "--package",
                "leash-godot",
                "--profile",
                name,
                "--target-dir",
            ])
            .arg(files::target_dir()),
    )?;
    Ok(files::target_dir()
        .join(folder)
        .join(format!("{DLL_PREFIX}leash{DLL_SUFFIX}")))
}

/// Godot's name for this machine's processor.
pub fn host_architecture() -> &'static str {
    match (OS, ARCH) {
        ("macos", _) => "universal",
        (_, "aarch64") => "arm64",
        (_, other) => other,
    }
}

/// Where `leash.gdextension` looks for this machine's library.
fn host_library_path() -> String {
    format!(
        "bin/{DLL_PREFIX}leash.{OS}.{}{DLL_SUFFIX}",
        host_architecture()
    )
}
