//! The programs that building for other systems takes, fetched into the user's cache.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::{files, process};

#[derive(Clone, Copy)]
pub enum Tool<'a> {
    /// Zig and cargo-zigbuild, as their makers publish them for Python.
    Zig,
    Llvm,
    /// Godot 4.6 needs 4.0 or later.
    Emscripten,
    OldGlibc,
    /// The standard library's source, at this version.
    RustSource(&'a str),
}

pub fn cache() -> Result<PathBuf> {
    Ok(files::cache_dir()?.join("leash-cross"))
}

impl Tool<'_> {
    /// Its packages from conda-forge, and those for pip.
    fn packages(self) -> (String, &'static [&'static str]) {
        match self {
            Self::Zig => ("pip".into(), &["ziglang==0.15.2", "cargo-zigbuild==0.24.1"]),
            Self::Llvm => ("llvm-tools".into(), &[]),
            Self::Emscripten => ("emscripten=4.0.9".into(), &[]),
            Self::OldGlibc => (format!("sysroot_linux-64={}", super::OLDEST_GLIBC), &[]),
            Self::RustSource(version) => (format!("rust-src={version}"), &[]),
        }
    }

    fn folder(self) -> Result<PathBuf> {
        let (conda, pip) = self.packages();
        Ok(cache()?.join(pip.first().copied().unwrap_or(&conda).replace("==", "-").replace('=', "-")))
    }

    pub fn is_fetched(self) -> bool {
        self.folder().is_ok_and(|folder| folder.join("fetched").exists())
    }

    /// The folder that it is installed in.
    pub fn get(self) -> Result<PathBuf> {
        let (folder, (conda, pip)) = (self.folder()?, self.packages());
        let _lock = files::lock(&cache()?.join("lock"))?;
        if self.is_fetched() {
            return Ok(folder);
        }
        let micromamba = process::find_on_path("micromamba")
            .with_context(|| format!("install micromamba, which gets {conda} and the other toolchains"))?;
        eprintln!("Getting {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let mut create = Command::new(micromamba);
        create.args(["create", "-qy", "--override-channels", "-c", "conda-forge", &conda, "-p"]).arg(&folder);
        process::run(create.args(matches!(self, Self::RustSource(_)).then_some("--no-deps")))?;
        if !pip.is_empty() {
            process::run(
                Command::new(folder.join("bin/python3")).args(["-m", "pip", "install", "-q"]).args(pip),
            )?;
        }
        // Last, so that an interrupted fetch starts again.
        files::write(&folder.join("fetched"), "")?;
        Ok(folder)
    }

    pub fn program(self, name: &str) -> Result<PathBuf> {
        Ok(self.get()?.join("bin").join(name))
    }

    pub fn put_on_path(self, command: &mut Command) -> Result<()> {
        let (folder, path) = (self.get()?, env::var_os("PATH").unwrap_or_default());
        command
            .env("PATH", env::join_paths([folder.join("bin")].into_iter().chain(env::split_paths(&path)))?);
        // Emscripten's first run finds its compiler by this.
        command.env("CONDA_PREFIX", folder);
        Ok(())
    }
}
