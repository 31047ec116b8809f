//! LeashSave, and the steps between leashes and records that LeashSync shares.

pub mod bends;
pub mod capture;
mod file;
mod load;
pub mod rebuild;
pub mod resources;

use godot::init::is_main_thread;
use godot::prelude::*;
use leash_format::save::{self, Document};

use crate::engine::node_ref::NodeRef;
use crate::engine::validate::describe;
use crate::engine::{threads, tree};
use crate::nodes::leash::Leash;
use crate::runtime::sessions::{self, Standing};
use crate::runtime::signals;

/// A leash's warnings name this many absent nodes and count the rest, so that they stay readable.
const MOST_NAMED: usize = 8;

/// Saves and loads every leash under a node, as JSON.
///
/// It saves ropes only. Restore your bodies and tools first, then load the ropes. Call it on the main
/// thread.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct LeashSave;

#[godot_api]
impl LeashSave {
    /// Every leash under `root` as a JSON document. Nodes are named by their paths from `root`, or
    /// by their `leash_id` metadata when they have it.
    #[func]
    fn to_json(root: Option<Gd<Node>>) -> GString {
        let Ok(root) = require(root, "to_json") else { return GString::new() };
        (&save::to_json(&capture::document(&root).0)).into()
    }

    /// Replaces the leashes under `root` by those in `text`. The result has `ok`, `error`, the
    /// loaded `leashes`, those `missing` because an end is gone, and `warnings` of lesser losses.
    /// When `ok` is false, nothing has changed.
    #[func]
    fn from_json(root: Option<Gd<Node>>, text: GString) -> VarDictionary {
        answer(require(root, "from_json").and_then(|root| {
            save::check_size(text.len() as u64).map_err(|error| error.to_string())?;
            let document = save::from_json(&String::from_utf8_lossy(text.to_utf8_buffer().as_slice()));
            restore(&root, &document.map_err(|error| error.to_string())?)
        }))
    }

    /// Writes `to_json()` to a file, making its folder if need be. An old file is replaced whole or
    /// not at all. The result is like that of `from_json()`.
    #[func]
    fn save_file(root: Option<Gd<Node>>, path: GString) -> VarDictionary {
        answer(require(root, "save_file").and_then(|root| {
            let (document, report) = capture::document(&root);
            let text = save::to_json(&document);
            save::from_json(&text)
                .map_err(|error| format!("{path}: not written, as it would not load: {error}"))?;
            file::replace(&path, &text).map_err(|error| format!("{path}: {error}"))?;
            Ok(report)
        }))
    }

    /// As `from_json()`, with the text of a file.
    #[func]
    fn load_file(root: Option<Gd<Node>>, path: GString) -> VarDictionary {
        answer(
            require(root, "load_file").and_then(|root| {
                restore(&root, &file::read(&path).map_err(|error| format!("{path}: {error}"))?)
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
    fn warn(&mut self, index: usize, mut gaps: impl Iterator<Item = rebuild::Gap>) {
        self.warnings.extend(gaps.by_ref().take(MOST_NAMED).map(|gap| format!("leashes[{index}].{gap}")));
        match gaps.count() {
            0 => {}
            more => self.warnings.push(format!("leashes[{index}]: {more} more of its nodes cannot be found")),
        }
    }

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

/// These are mistakes in the script, so they are printed as well as returned.
fn require(root: Option<Gd<Node>>, method: &str) -> Result<Gd<Node>, String> {
    let root = root.ok_or_else(|| "root must be a node, not null".to_owned());
    let root = if is_main_thread() { root } else { Err(threads::complaint(method)) };
    root.inspect_err(|error| godot_error!("LeashSave: {error}."))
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
