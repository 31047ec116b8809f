//! `cargo xtask bench`: exports `godot_project/bench` as a game, and runs it on each physics engine.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::addon::Profile;
use crate::engine::Engine;
use crate::export::Game;
use crate::platform::Platform;
use crate::project::{Physics, Project};
use crate::{files, process};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases with these names; `*` matches anything
    cases: Vec<String>,
    /// Use one physics engine instead of both
    #[arg(long)]
    physics: Option<Physics>,
    /// How many times each case runs; the median counts
    #[arg(long, default_value_t = 7)]
    rounds: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::find()?;
    let project = Project::prepare(&engine, Profile::Release)?;
    let scratch = files::scratch()?;
    let manifest = build_extension(Profile::Release, scratch.path())?;

    let staging = files::scratch()?;
    let project = project.copy_to(staging.path())?;
    let settings = project.dir.join("project.godot");
    // Jolt allows 10,240 bodies unless told otherwise.
    files::write(
        &settings,
        files::read_text(&settings)? + "\n[physics]\njolt_physics_3d/limits/max_bodies=32768\n",
    )?;
    let game = Game::export(&engine, &project, "res://bench/bench.tscn")?;
    for physics in options.physics.map_or(Physics::ALL.to_vec(), |physics| vec![physics]) {
        let mut command = game.command(physics);
        command.args(["--headless", "--no-header", "--fixed-fps", "60", "--"]).arg(&manifest);
        process::run(command.arg(options.rounds.to_string()).args(&options.cases))?;
    }
    Ok(())
}

/// Builds the baselines and meters, and writes their manifest into `dir`. A game loads that itself,
/// so that the demo project never holds them.
pub fn build_extension(profile: Profile, dir: &Path) -> Result<PathBuf> {
    process::run(process::cargo().args(["build", "--package", "leash-bench", "--profile", profile.name()]))?;
    let name = Platform::HOST.cargo_library().replace("leash", "leash_bench");
    let library = files::target_dir().join(profile.folder()).join(name);
    let manifest = dir.join("bench.gdextension");
    let configuration = "[configuration]\nentry_symbol=\"leash_bench_init\"\ncompatibility_minimum=4.4\n";
    let library = library.to_string_lossy();
    files::write(
        &manifest,
        format!("{configuration}[libraries]\ntemplate={library:?}\neditor={library:?}\n"),
    )?;
    Ok(manifest)
}
