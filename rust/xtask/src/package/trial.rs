//! Trying the addon as a user gets it, in empty projects outside the checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::addon::{self, Help, Profile};
use crate::engine::{self, Engine};
use crate::export::Game;
use crate::platform::Platform;
use crate::project::{Physics, Project};
use crate::{files, output, process};

const SCENE: &str = "res://smoke.tscn";
/// All that `smoke.gd` prints when the rope works.
const SUCCESS: &str = "the leash holds";
/// 0.1.0 shipped no `.uid` files, so each project made up its own, which the zip replaces.
const FOUND_BY_PATH: &str = " - using text path instead: res://addons/leash/";
const WITH_EXAMPLES: &[&str] = &["examples"];

pub fn all(engine: &Engine, profile: Profile) -> Result<()> {
    from_zip(engine, profile).context("the zip failed")?;
    println!("ok: the zip runs, exports, installs through the editor and upgrades a project");
    from_clone(engine, profile).context("the install from a clone failed")?;
    println!("ok: an install from a clone runs and exports");
    Ok(())
}

fn from_zip(engine: &Engine, profile: Profile) -> Result<()> {
    let dir = files::scratch()?;
    let zip = super::write_zip(addon::build(profile, Help::InEditor)?, dir.path())?;
    let (_dir, project) = unzip_and_run(engine, &zip)?;
    export_and_run(engine, &project)?;
    through_the_editor(engine, &zip).context("the editor's Import... failed")?;
    over_the_last_release(engine, &zip).context("the upgrade failed")
}

fn through_the_editor(engine: &Engine, zip: &Path) -> Result<()> {
    let (_dir, project) = copy_of("importer")?;
    project.run_editor(engine, &["--editor", "--language", "en", "--", &zip.to_string_lossy()])?;
    check_contents(&project)?;
    files::copy_dir(&projects().join("smoke"), &project.dir)?;
    project.import(engine)?;
    play(project.command(engine, Physics::Godot), WITH_EXAMPLES)
}

/// The project holds what the editor and the addon wrote under 0.1.0.
fn over_the_last_release(engine: &Engine, zip: &Path) -> Result<()> {
    let (_dir, project) = copy_of("made_with_0_1_0")?;
    unzip(zip, &project)?;
    let run = |physics, args: &[&str]| {
        let (home, mut godot) = (files::scratch()?, project.command(engine, physics));
        engine::isolate(&mut godot, home.path()).arg("--headless").args(args);
        output::run_allowing(godot, output::TIME_LIMIT, &[FOUND_BY_PATH])
    };
    run(Physics::Godot, &["--import"])?;
    for physics in Physics::ALL {
        let printed = run(physics, &["--fixed-fps", "60"])?;
        ensure!(printed == [SUCCESS], "the game printed {printed:?}");
    }
    Ok(())
}

fn from_clone(engine: &Engine, profile: Profile) -> Result<()> {
    let clone = files::scratch()?;
    let url = format!("file://{}", files::root().display());
    process::run(
        Command::new("git").args(["clone", "--quiet", "-cadvice.detachedHead=false", &url]).arg(clone.path()),
    )?;
    // A copy of what is built spares two builds of gdext. Sharing the folder instead would leave
    // the clone's output looking fresh to this checkout.
    let target = clone.path().join("target");
    for folder in [Profile::Dev.folder(), profile.folder()] {
        copy_build_cache(&files::target_dir().join(folder), &target.join(folder))?;
    }

    let (_dir, project) = copy_of("smoke")?;
    process::run(
        process::cargo()
            .current_dir(clone.path())
            .env("CARGO_TARGET_DIR", target)
            .args(["xtask", "install", "--profile", profile.name()])
            .arg(&project.dir),
    )?;
    check_contents(&project)?;
    // An install is ready to run before any editor has opened the project.
    play(project.command(engine, Physics::Godot), &[])?;
    project.import(engine)?;
    export_and_run(engine, &project)
}

/// The project lasts as long as the folder that is returned with it.
pub fn unzip_and_run(engine: &Engine, zip: &Path) -> Result<(TempDir, Project)> {
    let (dir, project) = copy_of("smoke")?;
    unzip(zip, &project)?;
    project.import(engine)?;
    for physics in Physics::ALL {
        play(project.command(engine, physics), WITH_EXAMPLES)?;
    }
    Ok((dir, project))
}

fn unzip(zip: &Path, project: &Project) -> Result<()> {
    let file = File::open(zip).with_context(|| format!("cannot open {}", zip.display()))?;
    ZipArchive::new(file)?.extract(&project.dir)?;
    check_contents(project)?;
    // Godot aborts at the end of a headless first import that discovers an extension.
    project.register_extension()
}

fn export_and_run(engine: &Engine, project: &Project) -> Result<()> {
    let game = Game::export(engine, project, SCENE)?;
    Physics::ALL
        .into_iter()
        .try_for_each(|physics| play(game.command(physics), WITH_EXAMPLES))
        .context("the exported game failed")
}

fn projects() -> PathBuf {
    files::root().join("rust/xtask/projects")
}

fn copy_of(name: &str) -> Result<(TempDir, Project)> {
    let dir = files::scratch()?;
    files::copy_dir(&projects().join(name), dir.path())?;
    let project = Project::open(dir.path())?;
    Ok((dir, project))
}

pub fn play(mut godot: Command, args: &[&str]) -> Result<()> {
    let home = files::scratch()?;
    engine::poison_freed_memory(&mut godot);
    engine::isolate(&mut godot, home.path()).args(["--headless", "--fixed-fps", "60", "--"]).args(args);
    let printed = output::run_clean(godot, output::TIME_LIMIT)?;
    ensure!(printed == [SUCCESS], "the game printed {printed:?}");
    Ok(())
}

fn check_contents(project: &Project) -> Result<()> {
    let holds = |file: &str, text: &str| {
        files::read_text(&project.addon_dir().join(file)).map(|contents| contents.contains(text))
    };
    ensure!(holds("LICENSE", "MIT License")?, "the licence is missing");
    ensure!(holds("THIRD_PARTY_NOTICES.txt", "\ngodot-core v")?, "gdext's notice is missing");
    let editor = Platform::HOST.editor_library().context("this machine has no editor library")?;
    ensure!(holds(&format!("bin/{editor}"), "<brief_description>")?, "{editor} holds no F1 help");
    Ok(())
}

/// Cargo judges freshness by file times, so they are kept.
fn copy_build_cache(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (metadata, copy) = (entry.metadata()?, to.join(entry.file_name()));
        if !metadata.is_dir() {
            fs::copy(entry.path(), &copy)?;
            File::options().write(true).open(copy)?.set_modified(metadata.modified()?)?;
        } else if entry.file_name() != "incremental" {
            copy_build_cache(&entry.path(), &copy)?;
        }
    }
    Ok(())
}
