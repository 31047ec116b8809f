//! A Godot project with the addon in it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Addon, Help, Profile};
use crate::engine::{self, Engine};
use crate::{files, output};

const EXTENSION: &str = "res://addons/leash/leash.gdextension";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Physics {
    Godot,
    Jolt,
}

impl Physics {
    pub const ALL: [Self; 2] = [Self::Godot, Self::Jolt];

    /// Also the feature tag that selects this engine in `godot_project/project.godot`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Godot => "godot",
            Self::Jolt => "jolt",
        }
    }

    /// The value of the project setting `physics/3d/physics_engine`.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Godot => "GodotPhysics3D",
            Self::Jolt => "Jolt Physics",
        }
    }
}

pub struct Project {
    pub dir: PathBuf,
}

impl Project {
    pub fn open(dir: &Path) -> Result<Self> {
        ensure!(
            dir.join("project.godot").is_file(),
            "{} is not a Godot project: it has no project.godot",
            dir.display()
        );
        Ok(Self { dir: std::path::absolute(dir)? })
    }

    /// This checkout's `godot_project`, with a fresh build of the addon, imported and ready to run.
    pub fn prepare(engine: &Engine, profile: Profile) -> Result<Self> {
        Self::prepare_with(engine, &addon::build(profile, Help::Without)?)
    }

    pub fn prepare_with(engine: &Engine, addon: &Addon) -> Result<Self> {
        let project = Self::open(&files::root().join("godot_project"))?;
        let _lock = files::lock(&project.dir.join(".godot/xtask.lock"))?;
        project.install_addon(addon)?;
        project.remove_all_but(addon)?;
        project.import_if_stale(engine)?;
        Ok(project)
    }

    /// A copy in `dir` to change at will, which needs no new import.
    pub fn copy_to(&self, dir: &Path) -> Result<Self> {
        files::copy_dir(&self.dir, dir)?;
        files::copy_dir(&self.dir.join(".godot"), &dir.join(".godot"))?;
        Self::open(dir)
    }

    pub fn addon_dir(&self) -> PathBuf {
        self.dir.join("addons/leash")
    }

    pub fn install_addon(&self, addon: &Addon) -> Result<()> {
        for (path, contents) in addon {
            files::write(&self.addon_dir().join(path), contents)?;
        }
        self.register_extension()
    }

    /// Only the editor looks for extensions. A game, and the first import, go by this list.
    pub fn register_extension(&self) -> Result<()> {
        let path = self.dir.join(".godot/extension_list.cfg");
        let old = fs::read_to_string(&path).unwrap_or_default();
        let others = old.lines().filter(|line| *line != EXTENSION);
        files::write(&path, others.chain([EXTENSION, ""]).collect::<Vec<_>>().join("\n"))
    }

    /// Godot, set to run this project.
    pub fn command(&self, engine: &Engine, physics: Physics) -> Command {
        let mut godot = engine.command();
        godot.arg("--path").arg(&self.dir).env("GODOT_EDITOR_CUSTOM_FEATURES", physics.name());
        godot
    }

    /// Runs the editor with no window and none of the user's settings, and fails on any error.
    pub fn run_editor(&self, engine: &Engine, args: &[&str]) -> Result<Vec<String>> {
        let home = files::scratch()?;
        let mut godot = self.command(engine, Physics::Godot);
        engine::isolate(&mut godot, home.path()).arg("--headless").args(args);
        output::run_clean(godot, output::TIME_LIMIT)
    }

    /// Removes files that have left the addon, but not what Godot wrote beside those that stay.
    fn remove_all_but(&self, addon: &Addon) -> Result<()> {
        for file in files::list(&self.addon_dir())? {
            if !addon.contains_key(&file)
                && !sidecar_owner(&file).is_some_and(|owner| addon.contains_key(owner))
            {
                fs::remove_file(self.addon_dir().join(file))?;
            }
        }
        Ok(())
    }

    pub fn import(&self, engine: &Engine) -> Result<()> {
        self.run_editor(engine, &["--import"]).map(drop).context("cannot import the project")
    }

    fn import_if_stale(&self, engine: &Engine) -> Result<()> {
        let stamp = self.dir.join(".godot/xtask_import_stamp");
        let fingerprint = self.import_fingerprint(engine)?;
        if fs::read_to_string(&stamp).is_ok_and(|old| old == fingerprint) {
            return Ok(());
        }
        // An enabled plugin loads before its icons are imported, so a first pass may complain.
        self.import(engine).or_else(|_| self.import(engine))?;
        files::write(&stamp, fingerprint)
    }

    /// Covers all that an import records: global script classes, and assets to convert.
    fn import_fingerprint(&self, engine: &Engine) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        engine.version.hash(&mut hasher);
        for file in files::list(&self.dir)? {
            let path = self.dir.join(&file);
            match file.rsplit('.').next() {
                Some("gd") => {
                    let source = files::read_text(&path)?;
                    let starting = |word| source.lines().find(|line| line.starts_with(word));
                    if let Some(class) = starting("class_name") {
                        (&file, class, starting("extends")).hash(&mut hasher);
                    }
                }
                Some("uid" | "import" | "tscn" | "tres" | "so" | "dll" | "dylib") => {}
                _ => (&file, files::read(&path)?).hash(&mut hasher),
            }
        }
        Ok(hasher.finish().to_string())
    }
}

/// The file that Godot wrote `file` for, if it is one of those.
fn sidecar_owner(file: &str) -> Option<&str> {
    file.strip_suffix(".uid").or(file.strip_suffix(".import"))
}
