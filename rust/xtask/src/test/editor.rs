//! Tests that run inside the real editor, in an empty project that holds only the addon.

use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::engine::Engine;
use crate::files;
use crate::project::{Physics, Project};

const TEST_FOLDERS: [&str; 3] = ["editor", "runner", "support"];

/// Leash's own plugin starts off, as it does for a new user.
fn settings(physics: Physics) -> String {
    format!(
        "config_version=5\n\
         [application]\nconfig/name=\"Editor tests\"\nrun/flush_stdout_on_print=true\n\
         [editor_plugins]\nenabled=PackedStringArray(\"res://tests/editor/driver/plugin.cfg\")\n\
         [physics]\n3d/physics_engine=\"{}\"\n",
        physics.setting()
    )
}

/// A project that has never been opened. It is removed when dropped.
pub struct EditorProject {
    project: Project,
    physics: Physics,
    _dir: TempDir,
}

impl EditorProject {
    pub fn new(source: &Project, physics: Physics) -> Result<Self> {
        let dir = files::scratch()?;
        files::write(&dir.path().join("project.godot"), settings(physics))?;
        let project = Project::open(dir.path())?;
        files::copy_dir(&source.addon_dir(), &project.addon_dir())?;
        for folder in TEST_FOLDERS.map(|folder| format!("tests/{folder}")) {
            files::copy_dir(&source.dir.join(&folder), &project.dir.join(&folder))?;
        }
        Ok(Self { project, physics, _dir: dir })
    }

    pub fn command(&self, engine: &Engine) -> Command {
        let mut godot = self.project.command(engine, self.physics);
        // Software rendering is slow, so tests draw only the frames that they look at.
        godot.args(["--editor", "--single-window", "--disable-render-loop", "--language", "en"]);
        godot.args(["--windowed", "--position", "0,0", "--resolution", "1600x900"]);
        // The editor also probes Vulkan. If that driver is from another Mesa, it resizes the cache
        // that the OpenGL driver has mapped, which ends in a bus error.
        godot.env("MESA_SHADER_CACHE_DISABLE", "true");
        godot
    }
}
