//! LeashSave, and the steps between leashes and records that LeashSync shares.

pub mod capture;
mod load;
pub mod rebuild;
pub mod resources;

use std::path::PathBuf;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::error_string;
use godot::prelude::*;
use leash_format::save::{self, Document};

use crate::engine::node_ref::NodeRef;
use crate::engine::tree;
use crate::engine::validate::describe;
use crate::nodes::leash::Leash;
use crate::runtime::sessions::{self, Standing};
use crate::runtime::signals;

/// Saves and loads every leash under a node, as JSON.
///
/// It saves ropes only. Restore your bodies and tools first, then load the ropes.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct LeashSave;

#[godot_api]
impl LeashSave {
    /// Every leash under `root` as a JSON document. Nodes are named by their paths from `root`, or
    /// by their `leash_id` metadata when they have it.
    #[func]
    fn to_json(root: Option<Gd<Node>>) -> GString {
        let Ok(root) = require(root) else { return GString::new() };
        (&save::to_json(&capture::document(&root).0)).into()
    }

    /// Replaces the leashes under `root` by those in `text`. The result has `ok`, `error`, the
    /// loaded `leashes`, those `missing` because an end is gone, and `warnings` of lesser losses.
    /// When `ok` is false, nothing has changed.
    #[func]
    fn from_json(root: Option<Gd<Node>>, text: GString) -> VarDictionary {
        answer(require(root).and_then(|root| {
            save::check_size(text.len() as u64).map_err(|error| error.to_string())?;
            let text = String::from_utf8_lossy(text.to_utf8_buffer().as_slice()).into_owned();
            restore(&root, &save::from_json(&text).map_err(|error| error.to_string())?)
        }))
    }

    /// Writes `to_json()` to a file, making its folder if need be. An old file is replaced whole or
    /// not at all. The result is like that of `from_json()`.
    #[func]
    fn save_file(root: Option<Gd<Node>>, path: GString) -> VarDictionary {
        answer(require(root).and_then(|root| {
            let (document, report) = capture::document(&root);
            let text = save::to_json(&document);
            save::from_json(&text)
                .map_err(|error| format!("{path}: not written, as it would not load: {error}"))?;
            save::write_atomically(&on_disk(&path)?, text.as_bytes())
                .map_err(|error| format!("{path}: cannot write the file: {error}"))?;
            Ok(report)
        }))
    }

    /// As `from_json()`, with the text of a file.
    #[func]
    fn load_file(root: Option<Gd<Node>>, path: GString) -> VarDictionary {
        answer(
            require(root).and_then(|root| {
                restore(&root, &read_file(&path).map_err(|error| format!("{path}: {error}"))?)
            }),
        )
    }
}

/// What came of a save or a load.
#[derive(Default)]
pub struct SaveReport {
    leashes: Vec<NodeRef<Leash>>,
    missing: Array<VarDictionary>,
    warnings: Vec<String>,
}

impl SaveReport {
    fn miss(&mut self, index: usize, record: &save::LeashRecord, gap: &rebuild::Gap) {
        let mut entry = VarDictionary::new();
        entry.set("index", index as i64);
        entry.set("name", record.name.as_ref().map_or("", |name| name.as_str()));
        entry.set("node", gap.key.to_string().as_str());
        entry.set("reason", format!("leashes[{index}].{gap}").as_str());
        self.missing.push(&entry);
    }
}

fn answer(outcome: Result<SaveReport, String>) -> VarDictionary {
    let mut result = VarDictionary::new();
    result.set("ok", outcome.is_ok());
    result.set("error", outcome.as_ref().err().map_or("", String::as_str));
    let report = outcome.unwrap_or_default();
    result.set("leashes", &report.leashes.iter().filter_map(NodeRef::cloned).collect::<Array<_>>());
    result.set("missing", &report.missing);
    result.set("warnings", &report.warnings.iter().map(GString::from).collect::<Array<_>>());
    result
}

fn require(root: Option<Gd<Node>>) -> Result<Gd<Node>, String> {
    root.ok_or_else(|| {
        let error = "root must be a node, not null";
        godot_error!("LeashSave: {error}.");
        error.into()
    })
}

fn restore(root: &Gd<Node>, document: &Document) -> Result<SaveReport, String> {
    if tree::in_editor() {
        return Err("leashes load only in a running game".into());
    }
    if root.is_class("Leash") {
        return Err(format!("root must be a node above the leashes, not {}", describe(root)));
    }
    if sessions::standing(root) != Standing::Decides {
        return Err(
            "in a multiplayer game only the authority loads, and its LeashSync tells the others".into()
        );
    }
    let report = load::replace(root, document);
    signals::flush();
    Ok(report)
}

fn on_disk(path: &GString) -> Result<PathBuf, String> {
    // To Godot a relative path is one in res://.
    let full = if path.is_relative_path() { GString::from(&format!("res://{path}")) } else { path.clone() };
    let place = PathBuf::from(ProjectSettings::singleton().globalize_path(&full).to_string());
    if path.is_empty() || path.ends_with("/") || !place.has_root() {
        return Err(format!("'{path}' is not a file that can be written; use one such as user://ropes.json"));
    }
    Ok(place)
}

fn read_file(path: &GString) -> Result<Document, Box<dyn std::error::Error>> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        format!("cannot open the file: {}", error_string(FileAccess::get_open_error().ord().into()))
    })?;
    let size = file.get_length();
    save::check_size(size)?;
    let bytes = file.get_buffer(size as i64);
    Ok(save::from_json(&save::decode(bytes.as_slice())?)?)
}
