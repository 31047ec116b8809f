//! A screen for tests that draw.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process;

/// A private X server where Xvfb is installed, and otherwise the desktop.
pub struct Display {
    server: Option<(Child, String)>,
}

impl Display {
    pub fn open() -> Result<Self> {
        let Some(xvfb) = process::find_on_path("Xvfb") else {
            let has_desktop = !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some();
            ensure!(has_desktop, "the rendered tests need a display: install xvfb");
            return Ok(Self { server: None });
        };
        // The server picks a free display, and prints its number once it is ready.
        let mut server = Command::new(xvfb)
            .args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start Xvfb")?;
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().expect("piped")).read_line(&mut number)?;
        let display = Self { server: Some((server, format!(":{}", number.trim()))) };
        ensure!(!number.is_empty(), "Xvfb stopped before it opened a display");
        Ok(display)
    }

    /// Sets Godot to draw on this display, with no sound.
    pub fn show(&self, mut godot: Command) -> Command {
        godot.args(["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]);
        if let Some((_, name)) = &self.server {
            godot.env("DISPLAY", name).env_remove("WAYLAND_DISPLAY");
        }
        godot
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some((server, _)) = &mut self.server {
            // Both fail only when the server is already gone.
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}
