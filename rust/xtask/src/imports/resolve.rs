//! Following a path through imports and re-exports, to the module that defines what it names.

use super::source::{Modules, Origin, Segments};

/// One meaning of a path. A module and a function may share a name, so there can be several.
#[derive(Clone)]
struct Found {
    /// The module that is named, or that defines the item.
    home: Segments,
    is_module: bool,
    /// The modules whose imports led there.
    through: Vec<Segments>,
}

/// The modules of this crate that `from` depends on by mentioning `path`.
pub fn dependencies(modules: &Modules, from: &[String], path: &[String]) -> Vec<Segments> {
    let mut found = Resolver { modules, following: Vec::new() }.path(from, path);
    // A word by itself is never a module, but may be a variable that is named like one.
    found.retain(|found| path.len() > 1 || !found.is_module);
    found.into_iter().flat_map(|found| found.through.into_iter().chain([found.home])).collect()
}

struct Resolver<'a> {
    modules: &'a Modules,
    /// The imports that are being followed, by module and index. Globs may lead back to themselves.
    following: Vec<(Segments, usize)>,
}

impl Resolver<'_> {
    /// Finds nothing for a path into another crate.
    fn path(&mut self, from: &[String], path: &[String]) -> Vec<Found> {
        let mut found = vec![Found { home: from.to_vec(), is_module: true, through: Vec::new() }];
        for (index, segment) in path.iter().enumerate() {
            // Past an item come its variants and methods, which change nothing.
            let Some(mut at) = found.iter().find(|found| found.is_module).cloned() else { break };
            match segment.as_str() {
                "self" => {}
                "crate" => at.home.clear(),
                "super" => drop(at.home.pop()),
                name => {
                    found = self.name(&at.home, name, from);
                    // A macro may have made the item, so `a::b` depends on `a` even with no `b` in sight.
                    if found.is_empty() && index > 0 {
                        return vec![Found { is_module: false, ..at }];
                    }
                    found.iter_mut().for_each(|found| found.through.extend(at.through.clone()));
                    continue;
                }
            }
            found = vec![at];
        }
        found
    }

    /// What `name` means in `module`, as far as `viewer` may see.
    fn name(&mut self, module: &[String], name: &str, viewer: &[String]) -> Vec<Found> {
        let names = self.modules[module].names.iter().enumerate();
        let visible = names.filter(|(_, entry)| !entry.is_private || viewer.starts_with(module));
        let (exact, globs): (Vec<_>, Vec<_>) = visible
            .filter(|(_, entry)| entry.text == name || entry.text == "*")
            .partition(|(_, entry)| entry.text == name);

        let mut found = Vec::new();
        for (index, entry) in if exact.is_empty() { globs } else { exact } {
            let import = (module.to_vec(), index);
            let here = |home, is_module| Found { home, is_module, through: Vec::new() };
            match &entry.origin {
                Origin::Item => found.push(here(module.to_vec(), false)),
                Origin::Module => found.push(here([module, &[name.into()]].concat(), true)),
                Origin::Import(_) if self.following.contains(&import) => {}
                Origin::Import(path) => {
                    self.following.push(import);
                    let mut targets = self.path(module, path);
                    if entry.text == "*" {
                        let source = targets.into_iter().find(|target| target.is_module);
                        targets = source.map_or(Vec::new(), |source| self.name(&source.home, name, module));
                    }
                    self.following.pop();
                    targets.iter_mut().for_each(|target| target.through.push(module.to_vec()));
                    found.extend(targets);
                }
            }
        }
        found
    }
}
