//! `cargo xtask`: builds, plays, tests and packages Leash.

mod addon;
mod bench;
mod cross;
mod debian;
mod display;
mod engine;
mod export;
mod files;
#[cfg(test)]
mod imports;
mod output;
mod package;
mod platform;
mod process;
mod project;
mod record;
mod soak;
mod test;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Parser;

use addon::{Help, Profile};
use cross::System;
use display::Display;
use engine::Engine;
use project::{Physics, Project};

/// Builds, plays, tests and packages Leash.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the addon and play the demo
    Demo {
        /// Open the project in the editor instead
        #[arg(long)]
        editor: bool,
        #[arg(long, default_value = "godot")]
        physics: Physics,
        #[arg(long, default_value = "dev")]
        profile: Profile,
        /// Passed on to Godot
        #[arg(last = true)]
        godot_args: Vec<String>,
    },
    /// Run the Rust tests, then the engine tests on both physics engines
    Test(test::Options),
    /// Run a command on the virtual display that the tests draw on
    Offscreen {
        program: PathBuf,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Measure what ropes cost in an exported game, against pin joints, GDScript and the floor
    Bench(bench::Options),
    /// Play seeded random games, and fail on any error, leak or growth of memory
    Soak(soak::Options),
    /// Put a release build of the addon into a Godot project
    Install {
        /// The folder that holds project.godot
        dir: PathBuf,
        #[arg(long, default_value = "release")]
        profile: Profile,
    },
    /// Make the release zip, and print its path
    Package {
        #[arg(long, default_value = "release")]
        profile: Profile,
        /// Take every platform's libraries from this folder, instead of building this machine's
        #[arg(long, conflicts_with = "profile")]
        libraries: Option<PathBuf>,
        /// Build for Windows, macOS, Linux on both processors and the web. Needs Linux and micromamba
        #[arg(long, conflicts_with = "libraries")]
        all: bool,
    },
    /// Check every system's libraries in a zip, as far as this machine can
    CheckLibraries {
        zip: PathBuf,
        #[arg(long)]
        system: Option<System>,
    },
    /// Type-check the addon for every other system
    CheckTargets,
    /// Build one platform's release libraries into a folder, named as they ship
    Libraries {
        dir: PathBuf,
        /// A Rust target triple, if not this machine's
        #[arg(long)]
        target: Option<String>,
        /// Build as `package --all` does, with the toolchain that it fetches
        #[arg(long, conflicts_with = "target")]
        system: Option<System>,
    },
    /// Try the zip, and an install from a clone, in empty projects and in their exported games
    TestPackage {
        #[arg(long, default_value = "dev")]
        profile: Profile,
    },
    /// Run a leash and the examples from a finished zip, in an empty project
    Smoke { zip: PathBuf },
    /// Write the snapshot of the public API that the tests compare with
    RecordApi,
    /// Record the README's animation and picture from the demo
    Record,
    /// Write docs/reference.md from the doc comments
    Reference,
}

fn main() -> std::process::ExitCode {
    match run(Task::parse()) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo { editor, physics, profile, godot_args } => {
            let engine = Engine::find()?;
            let help = if editor { Help::InEditor } else { Help::Without };
            let project = Project::prepare_with(&engine, &addon::build(profile, help)?)?;
            let mut godot = project.command(&engine, physics);
            process::run(godot.args(editor.then_some("--editor")).args(godot_args))
        }
        Task::Offscreen { program, args } => {
            process::run(Display::open()?.connect(Command::new(program).args(args)))
        }
        Task::Bench(options) => bench::run(&options),
        Task::Record => record::run(),
        Task::Test(options) => test::run(&options),
        Task::Soak(options) => soak::run(&options),
        Task::CheckLibraries { zip, system } => cross::checks::run(&zip, system),
        Task::CheckTargets => cross::check_targets(),
        Task::Package { profile, libraries, all } => {
            let addon = match libraries {
                Some(dir) => addon::with_prebuilt_libraries(&dir)?,
                None if all => cross::build_all(profile)?,
                None => addon::build(profile, Help::InEditor)?,
            };
            println!("{}", package::write_zip(addon, &files::target_dir().join("package"))?.display());
            Ok(())
        }
        Task::Libraries { dir, target, system } => {
            let libraries = match system {
                Some(system) => system.libraries(Profile::Release)?,
                None => addon::libraries(Profile::Release, Help::InEditor, target.as_deref())?,
            };
            libraries.iter().try_for_each(|(name, library)| files::write(&dir.join(name), library))
        }
        Task::TestPackage { profile } => package::trial::all(&Engine::find()?, profile),
        Task::Smoke { zip } => package::trial::unzip_and_run(&Engine::find()?, &zip).map(drop),
        Task::RecordApi => run_script("res://tests/api/record.gd"),
        Task::Reference => run_script("res://tests/docs/write_reference.gd"),
        Task::Install { dir, profile } => {
            let project = Project::open(&dir)?;
            project.install_addon(&package::with_notices(addon::build(profile, Help::InEditor)?)?)?;
            println!("Installed Leash in {}", project.addon_dir().display());
            Ok(())
        }
    }
}

/// Runs a script of the test project, with a fresh build of the addon.
fn run_script(path: &str) -> Result<()> {
    let engine = Engine::find()?;
    let mut godot = Project::prepare(&engine, Profile::Dev)?.command(&engine, Physics::Godot);
    godot.args(["--headless", "--script", path]);
    output::run_clean(godot, output::TIME_LIMIT).map(drop)
}
