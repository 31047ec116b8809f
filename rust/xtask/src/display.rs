//! A screen for tests that draw.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::{debian, files, process};

/// The first starts quickest, and needs no Vulkan.
pub const RENDERERS: [&str; 3] = ["gl_compatibility", "forward_plus", "mobile"];

/// A private X server where there is an Xvfb to be had, and otherwise the desktop.
pub struct Display {
    server: Option<(Child, String)>,
}

impl Display {
    pub fn open() -> Result<Self> {
        if let Some(installed) = process::find_on_path("Xvfb") {
            return Self::start(Command::new(installed));
        }
        if debian::is_host() {
            let unpacked = debian::Unpacked::get().context("found no Xvfb and could not get one")?;
            return Self::start(unpacked.xvfb());
        }
        let has_desktop = !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some();
        ensure!(has_desktop, "there is no display to draw on: install Xvfb");
        Ok(Self { server: None })
    }

    fn start(mut xvfb: Command) -> Result<Self> {
        // A file, since a pipe that nobody reads would block the server once it is full.
        let log = NamedTempFile::new()?;
        // The server picks a free display, and prints its number once it is ready.
        let mut server = xvfb
            .args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(log.reopen()?)
            .spawn()
            .context("cannot start Xvfb")?;
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().expect("piped")).read_line(&mut number)?;
        let display = Self { server: Some((server, format!(":{}", number.trim()))) };
        if number.is_empty() {
            bail!("Xvfb stopped before it opened a display:\n{}", files::read_text(log.path())?.trim());
        }
        Ok(display)
    }

    /// Sets a program to open its windows on this display.
    pub fn connect<'a>(&self, program: &'a mut Command) -> &'a mut Command {
        match &self.server {
            Some((_, name)) => program.env("DISPLAY", name).env_remove("WAYLAND_DISPLAY"),
            None => program,
        }
    }

    /// Sets Godot to draw on this display, with no sound.
    pub fn show(&self, godot: Command) -> Command {
        self.show_with(godot, RENDERERS[0])
    }

    pub fn show_with(&self, mut godot: Command, renderer: &str) -> Command {
        self.connect(&mut godot).args(["--audio-driver", "Dummy", "--rendering-method", renderer]);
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
