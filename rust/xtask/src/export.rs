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
        let template = engine.release_template()?;
        let game = Self { dir: files::scratch()?, variables: debian::variables_for(&template)? };
        let [first, second] = Physics::ALL.map(|physics| game.folder(physics));
        std::fs::create_dir(&first)?;
        let settings = format!("[application]\nrun/main_scene=\"{main_scene}\"\n");
        export(engine, project, &settings, &desktop_preset(&template)?, &game.program(Physics::Godot))?;

        // A game reads `override.cfg` beside its program, so each physics engine gets a folder.
        std::fs::create_dir(&second)?;
        for file in files::list(&first)? {
            std::fs::hard_link(first.join(&file), second.join(&file))?;
        }
        for physics in Physics::ALL {
            files::write(&game.folder(physics).join("override.cfg"), choose(physics))?;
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

/// A folder with the game as `index.html`. The template must have extensions on and threads off.
pub fn for_web(engine: &Engine, project: &Project, template: &Path, physics: Physics) -> Result<TempDir> {
    let dir = files::scratch()?;
    let options = "variant/extensions_support=true\nvariant/thread_support=false";
    let preset = preset("Web", &std::path::absolute(template)?, options);
    export(engine, project, &choose(physics), &preset, &dir.path().join("index.html"))?;
    Ok(dir)
}

/// `settings` are added to those of a copy of the project.
fn export(engine: &Engine, project: &Project, settings: &str, preset: &str, game: &Path) -> Result<()> {
    let staging = files::scratch()?;
    let copy = project.copy_to(staging.path())?;
    let file = copy.dir.join("project.godot");
    files::write(&file, files::read_text(&file)? + "\n" + settings)?;
    files::write(&copy.dir.join("export_presets.cfg"), preset)?;
    let printed = copy.run_editor(engine, &["--export-release", "game", &game.to_string_lossy()]);
    printed.map(drop).context("cannot export the project")
}

fn choose(physics: Physics) -> String {
    format!("[physics]\n3d/physics_engine=\"{}\"\n", physics.setting())
}

fn desktop_preset(template: &Path) -> Result<String> {
    let platform = match OS {
        "linux" => "Linux",
        "windows" => "Windows Desktop",
        other => bail!("xtask exports games on Linux and Windows, not on {other}"),
    };
    let architecture = Platform::HOST.architecture();
    let options =
        format!("binary_format/architecture=\"{architecture}\"\napplication/modify_resources=false");
    Ok(preset(platform, template, &options))
}

fn preset(platform: &str, template: &Path, options: &str) -> String {
    let template = template.to_string_lossy().replace('\\', "/");
    // Scripts stay text, so that errors name their lines.
    format!(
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
{options}
"#
    )
}
