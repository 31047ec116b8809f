//! Exporting a project with the release template, and running the game.

use std::env::consts::{EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::engine::Engine;
use crate::platform::Platform;
use crate::project::{Physics, Project};
use crate::{debian, files};

/// An exported game in a temporary folder.
pub struct Game {
    dir: TempDir,
    variables: debian::Variables,
}

impl Game {
    /// Exports a copy of `project` that starts in `main_scene`, a `res://` path. A release
    /// template takes no scene on its command line.
    pub fn export(engine: &Engine, project: &Project, main_scene: &str) -> Result<Self> {
        let staging = files::scratch()?;
        let copy = project.copy_to(staging.path())?;
        let settings = copy.dir.join("project.godot");
        let main_scene = format!("\n[application]\nrun/main_scene=\"{main_scene}\"\n");
        files::write(&settings, files::read_text(&settings)? + &main_scene)?;
        let template = engine.release_template()?;
        files::write(&copy.dir.join("export_presets.cfg"), preset(&template)?)?;

        let game = Self { dir: files::scratch()?, variables: debian::variables_for(&template)? };
        let program = game.program(Physics::Godot);
        let [first, second] = Physics::ALL.map(|physics| game.folder(physics));
        std::fs::create_dir(&first)?;
        copy.run_editor(engine, &["--export-release", "game", &program.to_string_lossy()])
            .context("cannot export the project")?;

        // A game reads `override.cfg` beside its program, so each physics engine gets a folder.
        std::fs::create_dir(&second)?;
        for file in files::list(&first)? {
            std::fs::hard_link(first.join(&file), second.join(&file))?;
        }
        for physics in Physics::ALL {
            let setting = format!("[physics]\n3d/physics_engine=\"{}\"\n", physics.setting());
            files::write(&game.folder(physics).join("override.cfg"), setting)?;
        }
        Ok(game)
    }

    pub fn command(&self, physics: Physics) -> Command {
        let mut game = Command::new(self.program(physics));
        game.current_dir(self.folder(physics)).envs(self.variables.clone());
        game
    }

    fn folder(&self, physics: Physics) -> PathBuf {
        self.dir.path().join(physics.name())
    }

    fn program(&self, physics: Physics) -> PathBuf {
        self.folder(physics).join(format!("game{EXE_SUFFIX}"))
    }
}

fn preset(template: &Path) -> Result<String> {
    let platform = match OS {
        "linux" => "Linux",
        "windows" => "Windows Desktop",
        other => bail!("xtask exports games on Linux and Windows, not on {other}"),
    };
    let template = template.to_string_lossy().replace('\\', "/");
    let architecture = Platform::HOST.architecture();
    // Scripts stay text, so that errors name their lines.
    Ok(format!(
        r#"[preset.0]
name="game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter="*.json"
exclude_filter=""
script_export_mode=0

[preset.0.options]
custom_template/release="{template}"
binary_format/architecture="{architecture}"
application/modify_resources=false
"#
    ))
}
