//! Finding Godot, or getting it.

mod official;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{debian, files, process};

const OLDEST_VERSION: (u32, u32) = (4, 4);

pub struct Engine {
    editor: PathBuf,
    variables: debian::Variables,
    /// As `--version` prints it, such as `4.6.3.stable.official.7d41c59c4`.
    pub version: String,
}

impl Engine {
    /// `$GODOT`, the official `$GODOT_VERSION`, `PATH`, or else a copy fetched into the user's cache.
    pub fn find() -> Result<Self> {
        if let Some(chosen) = env::var_os("GODOT").filter(|value| !value.is_empty()) {
            let path = process::find_on_path(&chosen.to_string_lossy()).unwrap_or(chosen.into());
            return Self::at(&path).context("$GODOT is not a usable Godot");
        }
        if let Ok(number) = env::var("GODOT_VERSION") {
            return Self::at(&fetch_official(&number)?);
        }
        let mut on_path = ["godot", "godot4"].into_iter().filter_map(process::find_on_path);
        if let Some(engine) = on_path.find_map(|path| Self::at(&path).ok()) {
            return Ok(engine);
        }
        fetch()
            .and_then(|path| Self::at(&path))
            .context("found no Godot 4.4 or later and could not get one; set $GODOT to its program")
    }

    fn at(path: &Path) -> Result<Self> {
        let variables = debian::variables_for(path)?;
        let printed = process::stdout(Command::new(path).args(["--headless", "--version"]))?;
        let version = printed.lines().last().unwrap_or_default().trim().to_owned();
        ensure!(
            is_supported(&version),
            "{} is version '{version}', and Leash needs Godot 4.4 or later",
            path.display()
        );
        Ok(Self { editor: std::path::absolute(path)?, variables, version })
    }

    pub fn command(&self) -> Command {
        let mut godot = Command::new(&self.editor);
        godot.envs(self.variables.clone());
        godot
    }

    /// `$GODOT_TEMPLATE`, then Debian's beside the editor, then the official one of this version.
    pub fn release_template(&self) -> Result<PathBuf> {
        if let Some(chosen) = env::var_os("GODOT_TEMPLATE") {
            ensure!(Path::new(&chosen).is_file(), "$GODOT_TEMPLATE is not a file");
            return Ok(std::path::absolute(chosen)?);
        }
        let beside = self.editor.with_file_name(debian::TEMPLATE);
        if beside.is_file() {
            return Ok(beside);
        }
        official::Release::of(&self.version, &files::cache_dir()?)
            .and_then(|release| release.template())
            .context("found no release export template; set $GODOT_TEMPLATE to its program")
    }
}

/// Gives a Godot process its own `user://`, settings and caches under `home`.
pub fn isolate<'a>(godot: &'a mut Command, home: &Path) -> &'a mut Command {
    let variables: &[&str] = match env::consts::OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
    };
    godot
        .envs(variables.iter().map(|name| (name, home)))
        .env("GODOT_SILENCE_ROOT_WARNING", "1")
        .env_remove("RUST_BACKTRACE")
        .arg("--no-header")
}

/// Has glibc overwrite freed memory, so that a use of it fails at once. Not for the editor: under glibc 2.43
/// it can then take minutes to write its help cache, as each `realloc` wipes the free block beside it.
pub fn poison_freed_memory(game: &mut Command) -> &mut Command {
    game.env("MALLOC_PERTURB_", "165")
}

/// The official editor of a release such as `4.4.1`, from the cache or the network.
fn fetch_official(number: &str) -> Result<PathBuf> {
    official::Release::of(&format!("{number}.stable"), &files::cache_dir()?)?.editor()
}

fn fetch() -> Result<PathBuf> {
    if debian::is_host() {
        Ok(debian::Unpacked::get()?.editor())
    } else {
        fetch_official(official::DEFAULT_VERSION)
    }
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|found| found >= OLDEST_VERSION)
}

#[cfg(test)]
mod tests {
    use super::is_supported;

    #[test]
    fn versions_compare_as_numbers() {
        for version in ["4.4.stable.official", "4.6.3.stable", "4.10.beta1"] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["4.3.stable.official", "3.6.stable", "", "bash 5.2"] {
            assert!(!is_supported(version), "{version}");
        }
    }
}
