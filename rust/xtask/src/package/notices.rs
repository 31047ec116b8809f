//! The notices of the crates that are linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process};

const INTRODUCTION: &str = "\
Third-party software in Leash's libraries
=========================================

The libraries in bin/ contain the Rust standard library (MIT OR Apache-2.0, copyright The Rust
Project Contributors) and the unmodified crates below. Each one's source is at the address given.

The godot crates (gdext) are subject to the terms of the Mozilla Public License, v. 2.0, which you
can obtain at https://mozilla.org/MPL/2.0/. It covers their own source files, and not Leash or your
game. Ship this file with your game, so that players are told where that source is.
";

/// A list of the crates, then each distinct licence text with the crates that carry it.
pub fn gather() -> Result<String> {
    let linked = linked_crates()?;
    let metadata = process::stdout(process::cargo().args(["metadata", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo metadata lists no packages")?;

    let mut notices = INTRODUCTION.to_owned();
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for package in packages.iter().filter(|package| !package["source"].is_null()) {
        let field =
            |key: &str| package[key].as_str().with_context(|| format!("{} states no {key}", package["name"]));
        let id = format!("{} v{}", field("name")?, field("version")?);
        if linked.contains(&id) {
            notices += &format!("\n{id}\n    {}\n    {}\n", field("license")?, field("repository")?);
            let authors = package["authors"].as_array().into_iter().flatten();
            for author in authors.filter_map(Value::as_str) {
                notices += &format!("    By {author}\n");
            }
            for text in licence_texts(&Path::new(field("manifest_path")?).with_file_name(""))? {
                texts.entry(text).or_default().push(id.clone());
            }
        }
    }
    for (text, crates) in texts {
        notices += &format!("\n{0}\n{1}\n{0}\n\n{text}\n", "=".repeat(80), crates.join("\n"));
    }
    Ok(notices)
}

/// Such as `glam v0.32.1`. Macros and build scripts do not ship, so they are left out.
fn linked_crates() -> Result<BTreeSet<String>> {
    let options = ["--edges=normal,no-proc-macro", "--target=all", "--prefix=none"];
    let tree = process::stdout(process::cargo().args(["tree", "--package=leash-godot"]).args(options))?;
    Ok(tree.lines().map(|line| line.split(" (").next().unwrap_or(line).into()).collect())
}

fn licence_texts(dir: &Path) -> Result<Vec<String>> {
    let is_licence = |file: &String| {
        let name = file.to_uppercase();
        ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
    };
    let found = files::list(dir)?.into_iter().filter(is_licence);
    found.map(|file| Ok(files::read_text(&dir.join(file))?.trim().replace("\r\n", "\n"))).collect()
}
