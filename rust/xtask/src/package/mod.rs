//! What users get: the addon with its licences, as a folder or a zip.

mod notices;
pub mod trial;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::addon::Addon;
use crate::files;

const NAME: &str = concat!("leash-", env!("CARGO_PKG_VERSION"));
/// The Asset Library's download strips a zip's single top folder, and its "Import..." keeps it. With a
/// second entry beside `addons`, both leave the paths alone.
const SECOND_ENTRY: (&str, &str) = (
    "leash-readme.txt",
    "Put the addons folder into your Godot project, and enable Leash in Project Settings > Plugins.\n\
     This file is not needed after that.\n",
);

pub fn with_notices(mut addon: Addon) -> Result<Addon> {
    addon.insert("LICENSE".into(), files::read(&files::root().join("LICENSE"))?);
    addon.insert("THIRD_PARTY_NOTICES.txt".into(), notices::gather()?.into_bytes());
    Ok(addon)
}

/// Writes the zip into `dir`. Entries are sorted and undated, so equal files give an equal zip.
pub fn write_zip(addon: Addon, dir: &Path) -> Result<PathBuf> {
    let version = concat!("version=\"", env!("CARGO_PKG_VERSION"), "\"");
    ensure!(
        addon.get("plugin.cfg").is_some_and(|text| String::from_utf8_lossy(text).contains(version)),
        "addons/leash/plugin.cfg must say {version}, as Cargo.toml does"
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in with_notices(addon)? {
        zip.start_file(format!("addons/leash/{path}"), SimpleFileOptions::default())?;
        zip.write_all(&contents)?;
    }
    zip.start_file(SECOND_ENTRY.0, SimpleFileOptions::default())?;
    zip.write_all(SECOND_ENTRY.1.as_bytes())?;
    let path = dir.join(format!("{NAME}.zip"));
    files::write(&path, zip.finish()?.into_inner())?;
    Ok(path)
}
