//! Reading a crate's modules: the names that each one has, and the paths that it mentions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, ItemMod, ItemUse, UseTree, Visibility};

use crate::files;

/// The parts of `a::b::c`.
pub type Segments = Vec<String>;
/// By their path from the crate's root, whose own is empty.
pub type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub names: Vec<Name>,
    pub mentions: Vec<Segments>,
}

pub struct Name {
    /// `*` for a glob import.
    pub text: String,
    pub origin: Origin,
    pub is_private: bool,
}

pub enum Origin {
    Item,
    Module,
    Import(Segments),
}

/// The crate whose root is this file. Modules count whatever their `cfg`.
pub fn read(root: &Path) -> Result<Modules> {
    let mut modules = Modules::new();
    add(&mut modules, Vec::new(), root, &root.with_file_name(""), &parse(root)?)?;
    Ok(modules)
}

fn parse(file: &Path) -> Result<Vec<Item>> {
    let parsed = syn::parse_file(&files::read_text(file)?);
    Ok(parsed.with_context(|| format!("cannot parse {}", file.display()))?.items)
}

/// Adds a module and its children, whose files are in `dir`.
fn add(modules: &mut Modules, path: Segments, file: &Path, dir: &Path, items: &[Item]) -> Result<()> {
    let module = modules.entry(path.clone()).or_default();
    module.file = file.into();
    module.names.extend(items.iter().filter_map(definition));
    items.iter().for_each(|item| module.visit_item(item));

    for item in items {
        let Item::Mod(child) = item else { continue };
        let name = child.ident.to_string();
        let (dir, path) = (dir.join(&name), [&path[..], &[name]].concat());
        if let Some((_, items)) = &child.content {
            add(modules, path, file, &dir, items)?;
        } else {
            let file = chosen_file(child).map(|chosen| file.with_file_name(chosen));
            let beside = Some(dir.with_extension("rs")).filter(|file| file.is_file());
            let file = file.or(beside).unwrap_or(dir.join("mod.rs"));
            let dir = if file.ends_with("mod.rs") { file.with_file_name("") } else { dir };
            add(modules, path, &file, &dir, &parse(&file)?)?;
        }
    }
    Ok(())
}

/// The value of `#[path = "…"]`.
fn chosen_file(module: &ItemMod) -> Option<String> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

fn definition(item: &Item) -> Option<Name> {
    let (ident, visibility) = match item {
        Item::Const(item) => (&item.ident, &item.vis),
        Item::Enum(item) => (&item.ident, &item.vis),
        Item::Fn(item) => (&item.sig.ident, &item.vis),
        Item::Macro(item) => (item.ident.as_ref()?, &Visibility::Inherited),
        Item::Mod(item) => (&item.ident, &item.vis),
        Item::Static(item) => (&item.ident, &item.vis),
        Item::Struct(item) => (&item.ident, &item.vis),
        Item::Trait(item) => (&item.ident, &item.vis),
        Item::Type(item) => (&item.ident, &item.vis),
        Item::Union(item) => (&item.ident, &item.vis),
        _ => return None,
    };
    let origin = if matches!(item, Item::Mod(_)) { Origin::Module } else { Origin::Item };
    Some(Name { text: ident.to_string(), origin, is_private: matches!(visibility, Visibility::Inherited) })
}

impl Module {
    fn import(&mut self, mut path: Segments, tree: &UseTree, is_private: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree, is_private));
            }
            UseTree::Name(name) => (Some(&name.ident), None),
            UseTree::Rename(name) => (Some(&name.ident), Some(name.rename.to_string())),
            UseTree::Glob(_) => (None, Some("*".into())),
        };
        path.extend(last.filter(|last| *last != "self").map(ToString::to_string));
        let text = alias.or(path.last().cloned()).unwrap_or_default();
        self.mentions.push([&["self".into()], &path[..]].concat());
        self.names.push(Name { text, origin: Origin::Import(path), is_private });
    }

    /// Finds what looks like a path among tokens that have no grammar. Each starts with `prefix`.
    fn scan(&mut self, prefix: &[String], tokens: TokenStream) {
        let mut path = prefix.to_vec();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            let continues = std::mem::take(&mut colons) == 2;
            if !continues {
                self.mentions.push(std::mem::replace(&mut path, prefix.to_vec()));
            }
            match token {
                TokenTree::Ident(ident) => path.push(ident.to_string()),
                TokenTree::Group(list) if continues && list.delimiter() == Delimiter::Brace => {
                    self.scan(&path, list.stream());
                }
                TokenTree::Group(group) => self.scan(&[], group.stream()),
                // As in `#[serde(with = "super::values")]`.
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(text) = syn::Lit::new(literal)
                        && let Ok(quoted) = text.parse::<syn::Path>()
                        && quoted.segments.len() > 1
                    {
                        self.visit_path(&quoted);
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
        self.mentions.push(path);
    }
}

impl Visit<'_> for Module {
    /// A child is a module of its own.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(Vec::new(), &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// The arguments of a macro or an attribute.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.scan(&[], tokens.clone());
    }
}
