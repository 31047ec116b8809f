//! Where things are, and copying them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// The root of the checkout.
pub fn root() -> PathBuf {
    // Read at run time: a target folder may be shared with, or copied from, another checkout.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| PathBuf::from(env!("CARGO_MANIFEST_DIR")), PathBuf::from);
    manifest.ancestors().nth(2).expect("xtask is in rust/xtask").into()
}

pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The user's cache, where fetched programs are kept.
pub fn cache_dir() -> Result<PathBuf> {
    let chosen = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os);
    chosen
        .map(PathBuf::from)
        .find(|dir| dir.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("there is no home folder to keep Godot in")
}

/// A folder outside the checkout that is removed when dropped.
pub fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("leash-").context("cannot make a temporary folder")
}

/// The files under `dir`, sorted, as relative paths with `/`. Like Godot, it skips hidden folders.
pub fn list(dir: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.path().is_dir() {
            files.push(name);
        } else if !name.starts_with('.') {
            files.extend(list(&entry.path())?.iter().map(|file| format!("{name}/{file}")));
        }
    }
    files.sort();
    Ok(files)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

/// Writes a file and its folders, unless it already has these contents.
///
/// The file is replaced by a rename, since writing into a loaded library crashes its process.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    let partial = path.with_added_extension("partial");
    fs::create_dir_all(path.parent().context("a file needs a folder")?)
        .and_then(|()| fs::write(&partial, contents))
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, read(from)?)
}

pub fn copy_dir(from: &Path, to: &Path) -> Result<()> {
    list(from)?.iter().try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

/// Waits until no other xtask holds `path`, and holds it until the result is dropped.
pub fn lock(path: &Path) -> Result<fs::File> {
    fs::create_dir_all(path.parent().context("a file needs a folder")?)
        .and_then(|()| fs::File::create(path))
        .and_then(|file| file.lock().map(|()| file))
        .with_context(|| format!("cannot lock {}", path.display()))
}
