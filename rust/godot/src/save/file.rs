//! Reads and writes a save through the engine, which knows packs and each platform's storage.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings};
use godot::global::{Error, error_string};
use godot::prelude::*;
use leash_format::save::{self, Document};

fn require_ok(error: Error, failure: &str) -> Result<(), String> {
    if error == Error::OK { Ok(()) } else { Err(explain(error, failure)) }
}

fn explain(error: Error, failure: &str) -> String {
    format!("{failure}: {}", error_string(error.ord().into()))
}

fn open(path: &GString, mode: ModeFlags, failure: &str) -> Result<Gd<FileAccess>, String> {
    FileAccess::open(path, mode).ok_or_else(|| explain(FileAccess::get_open_error(), failure))
}

pub fn read(path: &GString) -> Result<Document, Box<dyn std::error::Error>> {
    let mut file = open(path, ModeFlags::READ, "cannot open the file")?;
    let size = file.get_length();
    save::check_size(size)?;
    let bytes = file.get_buffer(size as i64);
    Ok(save::from_json(&save::decode(bytes.as_slice())?)?)
}

/// The old file stays until a draft beside it holds all of the text.
pub fn replace(path: &GString, text: &str) -> Result<(), String> {
    // To Godot a relative path is one in res://.
    let full = if path.is_relative_path() { GString::from(&format!("res://{path}")) } else { path.clone() };
    let is_packed = ProjectSettings::singleton().globalize_path(&full).is_relative_path();
    if is_packed || full.get_file().is_empty() || DirAccess::dir_exists_absolute(&full) {
        return Err("this is not a file that can be written; use one such as user://ropes.json".into());
    }
    require_ok(DirAccess::make_dir_recursive_absolute(&full.get_base_dir()), "cannot make the folder")?;
    // Two running copies of a game must not write into one draft.
    let draft = GString::from(&format!("{full}.{}.tmp", std::process::id()));
    write(&draft, text).inspect_err(|_| _ = DirAccess::remove_absolute(&draft))?;
    // On Windows the engine removes the old file first, so the draft may then be the only copy.
    let failure = format!("cannot replace the file, so the save is in {draft}");
    require_ok(DirAccess::rename_absolute(&draft, &full), &failure)
}

fn write(path: &GString, text: &str) -> Result<(), String> {
    const FAILURE: &str = "cannot write the file";
    let mut file = open(path, ModeFlags::WRITE, FAILURE)?;
    let stored = file.store_buffer(&PackedByteArray::from(text.as_bytes()));
    file.close();
    // The engine does not say when the last of its buffer fails to reach the disk.
    let is_whole = stored && open(path, ModeFlags::READ, FAILURE)?.get_length() == text.len() as u64;
    if is_whole { Ok(()) } else { Err(format!("{FAILURE}: it was cut short, as on a full disk")) }
}
