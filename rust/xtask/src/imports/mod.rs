//! A test that sibling modules never import each other in a circle, in any crate of the workspace.
//!
//! A module counts with all that is inside it. What a parent defines belongs to none of its
//! children, so they may all use it.

mod resolve;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pathfinding::directed::bfs::bfs_loop;

use crate::{files, process};
use source::{Modules, Segments};

/// For each module, the siblings that it imports, each with a file that does so.
type Graph<'a> = BTreeMap<Segments, BTreeMap<Segments, &'a Path>>;

fn sibling_imports(modules: &Modules) -> Graph<'_> {
    let mut graph = Graph::new();
    for (from, module) in modules {
        let mentions: BTreeSet<_> = module.mentions.iter().collect();
        for to in mentions.into_iter().flat_map(|path| resolve::dependencies(modules, from, path)) {
            // Two paths part at a pair of siblings, unless one module is inside the other.
            if let Some(level) = from.iter().zip(&to).position(|(a, b)| a != b) {
                let imports = graph.entry(from[..=level].to_vec()).or_default();
                imports.entry(to[..=level].to_vec()).or_insert(&module.file);
            }
        }
    }
    graph
}

/// Describes the shortest circle through each module that is on one, with files named from `base`.
fn circles(crate_root: &Path, base: &Path) -> Result<Vec<String>> {
    let modules = source::read(crate_root)?;
    let graph = sibling_imports(&modules);
    let imported = |module: &&Segments| graph.get(*module).into_iter().flat_map(BTreeMap::keys);
    let mut seen = BTreeSet::new();
    let mut descriptions = Vec::new();
    for circle in graph.keys().filter_map(|start| bfs_loop(&start, imported)) {
        if seen.insert(BTreeSet::from_iter(circle.clone())) {
            let names: Vec<_> = circle.iter().map(|module| module.join("::")).collect();
            let mut text = names.join(" -> ");
            for (pair, names) in circle.windows(2).zip(names.windows(2)) {
                let file = graph[pair[0]][pair[1]].strip_prefix(base)?.to_string_lossy().replace('\\', "/");
                text += &format!("\n    {} imports {} in {file}", names[0], names[1]);
            }
            descriptions.push(text);
        }
    }
    Ok(descriptions)
}

/// The first file of every library, program, test and benchmark.
fn crate_roots() -> Result<Vec<PathBuf>> {
    let metadata = process::stdout(process::cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo metadata lists no packages")?;
    let targets = packages.iter().filter_map(|package| package["targets"].as_array()).flatten();
    Ok(targets.filter_map(|target| target["src_path"].as_str()).map(PathBuf::from).collect())
}

#[test]
fn no_crate_has_a_circle_of_imports() -> Result<()> {
    let roots = crate_roots()?;
    ensure!(roots.iter().any(|root| root.ends_with("xtask/src/main.rs")), "the crates were not found");
    let mut found = Vec::new();
    for root in roots {
        found.extend(circles(&root, &files::root())?);
    }
    assert!(found.is_empty(), "sibling modules import each other:\n{}", found.join("\n"));
    Ok(())
}

mod tests {
    use super::*;

    fn circles_in(tree: &[(&str, &str)]) -> Vec<String> {
        let dir = files::scratch().unwrap();
        for (file, source) in tree {
            files::write(&dir.path().join(file), source).unwrap();
        }
        circles(&dir.path().join("lib.rs"), dir.path()).unwrap()
    }

    /// `b` imports `a`, so there is a circle just when this source of `a` imports `b`.
    fn closes_a_circle(a: &str) -> bool {
        let lib = "mod a; mod b; mod c; use b::Thing; pub use b::Other as Renamed;
                   pub use b::*; pub use c::*; struct Shared;";
        let b = "use crate::a::A; use crate::c::Third; pub struct Thing; pub struct Other; pub fn make() {}";
        !circles_in(&[("lib.rs", lib), ("a.rs", a), ("b.rs", b), ("c.rs", "pub struct Third;")]).is_empty()
    }

    #[test]
    fn a_circle_is_named_with_a_file_for_each_edge() {
        let found = circles_in(&[
            ("lib.rs", "mod top;"),
            ("top/mod.rs", "mod a; mod b; #[path = \"other.rs\"] mod c; mod bystander;"),
            ("top/a.rs", "mod deep;"),
            ("top/a/deep.rs", "use crate::top::b::B;"),
            ("top/b.rs", "pub struct B(super::c::C);"),
            ("top/other.rs", "pub struct C; mod inline { use super::super::a; }"),
            ("top/bystander.rs", "use super::{a, b, c};"),
        ]);
        let expected = "top::a -> top::b -> top::c -> top::a
    top::a imports top::b in top/a/deep.rs
    top::b imports top::c in top/b.rs
    top::c imports top::a in top/other.rs";
        assert_eq!(found, [expected]);
    }

    #[test]
    fn every_way_to_reach_a_sibling_counts() {
        for a in [
            "use crate::b;",
            "use super::{b::{self as other}, c};",
            "use crate::b::*;",
            "use crate::b::MadeByAMacro;",
            "fn f() { use crate::b::Thing; }",
            "fn f() -> Vec<super::b::Thing> {}",
            "fn f() { assert!(matches!(x, Some(crate::b::Thing))); }",
            "macro_rules! m { () => { $crate::b::make() } }",
            "m! { use crate::{c, b::Thing}; }",
            "m! { field: crate::Thing }",
            "#[serde(with = \"crate::b\")] struct A;",
            "use crate::Thing;",
            "use super::Renamed;",
            "fn f() { crate::make(); }",
            "use super::*; fn f() { Thing::new(); }",
            "use super::*; fn f() { b::make(); }",
        ] {
            assert!(closes_a_circle(a), "{a}");
        }
    }

    #[test]
    fn what_is_no_import_of_a_sibling_does_not_count() {
        for a in [
            "",
            "use super::Shared;",
            "use crate::Third;",
            "use other_crate::b::Thing;",
            "/// See [`crate::b::Thing`].\nstruct A;",
            "use super::*; fn f(b: Shared) { g(b); m!(b); }",
            "use super::*; struct Thing; fn f(_: Thing) {}",
            "mod b { pub struct Thing; } use b::Thing;",
        ] {
            assert!(!closes_a_circle(a), "{a}");
        }
    }
}
