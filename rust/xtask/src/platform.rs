//! The systems that Leash ships for, under Godot's names.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct Platform<'a> {
    os: &'a str,
    /// Rust's name for it.
    processor: &'a str,
}

impl<'a> Platform<'a> {
    pub const HOST: Self = Self { os: OS, processor: ARCH };

    pub fn of_triple(triple: &'a str) -> Result<Self> {
        // Android first: its triples also say linux.
        let systems = [
            ("android", "android"),
            ("linux", "linux"),
            ("windows", "windows"),
            ("darwin", "macos"),
            ("emscripten", "web"),
        ];
        let (_, os) = systems
            .into_iter()
            .find(|(word, _)| triple.contains(word))
            .with_context(|| format!("Leash does not ship for {triple}"))?;
        Ok(Self { os, processor: triple.split('-').next().unwrap_or_default() })
    }

    pub fn architecture(self) -> &'a str {
        match (self.os, self.processor) {
            ("macos", _) => "universal",
            (_, "aarch64") => "arm64",
            (_, other) => other,
        }
    }

    /// The file that Cargo builds.
    pub fn cargo_library(self) -> String {
        self.library_file("leash")
    }

    /// The file that `leash.gdextension` names for exported games.
    pub fn game_library(self) -> String {
        self.library_file(&format!("leash.{}.{}", self.os, self.architecture()))
    }

    /// The file that it names for the editor. Android's editor uses the games' library, and the web's has none.
    pub fn editor_library(self) -> Option<String> {
        let stem = format!("leash.{}.editor.{}", self.os, self.architecture());
        (!["android", "web"].contains(&self.os)).then(|| self.library_file(&stem))
    }

    fn library_file(self, stem: &str) -> String {
        match self.os {
            "windows" => format!("{stem}.dll"),
            "web" => format!("{stem}.wasm"),
            "macos" => format!("lib{stem}.dylib"),
            _ => format!("lib{stem}.so"),
        }
    }
}
