//! `cargo xtask`: builds, plays, tests and packages Leash.

mod addon;
mod engine;
mod export;
mod files;
mod output;
mod process;
mod project;
mod test;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use addon::Profile;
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
        /// Passed on to Godot
        #[arg(last = true)]
        godot_args: Vec<String>,
    },
    /// Run the Rust tests, then the engine tests on both physics engines
    Test(test::Options),
    /// Put a release build of the addon into a Godot project
    Install {
        /// The folder that holds project.godot
        dir: PathBuf,
        #[arg(long, default_value = "release")]
        profile: Profile,
    },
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
        Task::Demo {
            editor,
            physics,
            godot_args,
        } => {
            let engine = Engine::find()?;
            let project = Project::prepare(&engine, Profile::Dev)?;
            let mut godot = project.command(&engine, physics);
            process::run(godot.args(editor.then_some("--editor")).args(godot_args))
        }
        Task::Test(options) => test::run(&options),
        Task::Install { dir, profile } => {
            let project = Project::open(&dir)?;
            project.install_addon(&addon::build(profile)?)?;
            println!("Installed Leash in {}", project.addon_dir().display());
            Ok(())
        }
    }
}
