//! Building the addon: the libraries, and the files that ship with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::platform::Platform;
use crate::{files, process};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release => "release",
        }
    }

    /// Where Cargo puts this profile's output.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Dev => "debug",
            Self::Release => "release",
        }
    }
}

/// Whether the editor's library holds F1 help. An exported game warns about a library that does,
/// so help takes a second library, and a second build of gdext.
#[derive(Clone, Copy, PartialEq)]
pub enum Help {
    InEditor,
    Without,
}

/// The contents of `addons/leash`, by path.
pub type Addon = BTreeMap<String, Vec<u8>>;

/// The addon with the libraries for this machine.
pub fn build(profile: Profile, help: Help) -> Result<Addon> {
    assemble(libraries(profile, help, None)?)
}

/// The addon with the libraries for every platform, all of which must be in `dir`.
pub fn with_prebuilt_libraries(dir: &Path) -> Result<Addon> {
    assemble(read_all(dir, listed_libraries()?)?)
}

/// One platform's libraries, by the name that they ship under.
pub fn libraries(profile: Profile, help: Help, triple: Option<&str>) -> Result<Addon> {
    let platform = triple.map_or(Ok(Platform::HOST), Platform::of_triple)?;
    name_libraries(platform, help, |features| {
        // Always this package alone: with others, Cargo unifies features and builds gdext again.
        process::run(
            process::cargo()
                .args(["build", "--package", "leash-godot", "--profile", profile.name()])
                .args(triple.map(|triple| format!("--target={triple}")))
                .args(features)
                .arg("--target-dir")
                .arg(files::target_dir()),
        )?;
        files::read(&cargo_output(triple, profile)?)
    })
}

/// Where Cargo puts the library for a target, or for this machine.
pub fn cargo_output(triple: Option<&str>, profile: Profile) -> Result<PathBuf> {
    let platform = triple.map_or(Ok(Platform::HOST), Platform::of_triple)?;
    Ok(files::target_dir()
        .join(triple.unwrap_or_default())
        .join(profile.folder())
        .join(platform.cargo_library()))
}

/// `compile` takes Cargo's options for features, and gives the library.
pub fn name_libraries(
    platform: Platform,
    help: Help,
    compile: impl Fn(&[&str]) -> Result<Vec<u8>>,
) -> Result<Addon> {
    // Both builds write the same file, which another xtask must not replace before it is read.
    let _lock = files::lock(&files::target_dir().join("xtask.lock"))?;
    let game = compile(&[])?;
    let mut libraries = Addon::new();
    if let Some(name) = platform.editor_library() {
        let editor = match help {
            Help::InEditor => compile(&["--features", "editor-docs"])?,
            Help::Without => game.clone(),
        };
        libraries.insert(name, editor);
    }
    libraries.insert(platform.game_library(), game);
    Ok(libraries)
}

/// The names of the libraries in `leash.gdextension`.
fn listed_libraries() -> Result<Vec<String>> {
    let manifest = files::read_text(&source_dir().join("leash.gdextension"))?;
    Ok(manifest.split('"').filter_map(|value| value.strip_prefix("bin/")).map(Into::into).collect())
}

fn source_dir() -> PathBuf {
    files::root().join("addons/leash")
}

pub fn assemble(libraries: Addon) -> Result<Addon> {
    let mut addon = read_all(&source_dir(), files::list(&source_dir())?)?;
    addon.extend(libraries.into_iter().map(|(name, library)| (format!("bin/{name}"), library)));
    Ok(addon)
}

fn read_all(dir: &Path, names: Vec<String>) -> Result<Addon> {
    names.into_iter().map(|name| files::read(&dir.join(&name)).map(|data| (name, data))).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_file_that_godot_gives_an_id_ships_with_one_of_its_own() {
        let listed = files::list(&source_dir()).unwrap();
        let has_id = |file: &&String| {
            [".gd", ".gdshader", ".gdshaderinc", ".gdextension"].iter().any(|end| file.ends_with(end))
        };
        let id = |file: &String| files::read_text(&source_dir().join(format!("{file}.uid"))).unwrap();
        let ids: BTreeSet<_> = listed.iter().filter(has_id).map(id).collect();
        assert_eq!(ids.len(), listed.iter().filter(|file| file.ends_with(".uid")).count());
        assert_eq!(ids.len(), listed.iter().filter(has_id).count());
    }

    #[test]
    fn the_release_targets_give_exactly_the_libraries_that_godot_looks_for() {
        let built: BTreeSet<_> = [
            "x86_64-unknown-linux-gnu",
            "aarch64-unknown-linux-gnu",
            "x86_64-pc-windows-msvc",
            "aarch64-apple-darwin",
            "x86_64-apple-darwin",
            "aarch64-linux-android",
            "x86_64-linux-android",
            "wasm32-unknown-emscripten",
        ]
        .into_iter()
        .map(|triple| Platform::of_triple(triple).unwrap())
        .flat_map(|platform| platform.editor_library().into_iter().chain([platform.game_library()]))
        .collect();
        assert_eq!(built, listed_libraries().unwrap().into_iter().collect());
    }
}
