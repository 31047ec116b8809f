//! Replaces a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Whatever fails, and whenever the power does, `path` holds all of the old bytes or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Two running copies of a game must not write into one draft.
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create(&draft)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
