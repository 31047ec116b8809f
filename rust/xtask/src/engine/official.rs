//! Godot's official releases, checked against their published SHA-512 sums.

use std::env::consts::OS;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::{addon, files, process};

pub const DEFAULT_VERSION: &str = "4.6.3";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";

pub struct Release {
    /// Such as `4.6.3-stable`.
    tag: String,
    server: String,
    dir: PathBuf,
}

impl Release {
    /// The release that prints `version`, kept under `cache`.
    pub fn of(version: &str, cache: &Path) -> Result<Self> {
        let (number, _) = version
            .split_once(".stable")
            .with_context(|| format!("Godot {version} is not a stable release"))?;
        let tag = format!("{number}-stable");
        Ok(Self {
            dir: cache.join("official-godot").join(&tag),
            server: RELEASES.into(),
            tag,
        })
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let (archive, program) = self.editor_names();
        self.get(&archive, "editor", &program, |zip, dir| {
            Ok(zip.extract(dir)?)
        })
    }

    pub fn template(&self) -> Result<PathBuf> {
        let architecture = addon::host_architecture();
        let program = match OS {
            "windows" => format!("windows_release_{architecture}.exe"),
            _ => format!("linux_release.{architecture}"),
        };
        let archive = format!("Godot_v{}_export_templates.tpz", self.tag);
        self.get(&archive, "template", &program, |zip, dir| {
            let mut entry = zip.by_name(&format!("templates/{program}"))?;
            std::io::copy(&mut entry, &mut File::create(dir.join(&program))?)?;
            Ok(())
        })
    }

    /// The editor's archive for this machine, and the program in it.
    fn editor_names(&self) -> (String, String) {
        let stem = format!("Godot_v{}", self.tag);
        match OS {
            "windows" => (format!("{stem}_win64.exe.zip"), format!("{stem}_win64.exe")),
            "macos" => (
                format!("{stem}_macos.universal.zip"),
                "Godot.app/Contents/MacOS/Godot".into(),
            ),
            _ => {
                let program = format!("{stem}_linux.{}", addon::host_architecture());
                (format!("{program}.zip"), program)
            }
        }
    }

    /// `program` in the cache's `folder`, which appears only once it is verified and whole.
    fn get(
        &self,
        archive: &str,
        folder: &str,
        program: &str,
        unpack: impl Fn(&mut ZipArchive<File>, &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let _lock = files::lock(&self.dir.join("lock"))?;
        let folder = self.dir.join(folder);
        if !folder.is_dir() {
            eprintln!("Getting {archive} into {}", self.dir.display());
            let scratch = tempfile::tempdir_in(&self.dir)?;
            let download = self.download_verified(archive, scratch.path())?;
            let unpacked = scratch.path().join("unpacked");
            fs::create_dir(&unpacked)?;
            unpack(&mut ZipArchive::new(File::open(download)?)?, &unpacked)?;
            ensure!(
                unpacked.join(program).is_file(),
                "{archive} holds no {program}"
            );
            fs::rename(unpacked, &folder)?;
        }
        Ok(folder.join(program))
    }

    fn download_verified(&self, name: &str, dir: &Path) -> Result<PathBuf> {
        let sums = files::read_text(&self.download("SHA512-SUMS.txt", dir)?)?;
        let expected = sums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find_map(|(sum, file)| (file.trim() == name).then_some(sum))
            .with_context(|| format!("the release lists no checksum for {name}"))?;
        let path = self.download(name, dir)?;
        ensure!(
            sha512(File::open(&path)?)? == expected,
            "{name} does not match its checksum"
        );
        Ok(path)
    }

    /// Uses curl, which Windows and macOS include and rustup's installer needs, to spare every
    /// checkout the build of a TLS stack.
    fn download(&self, name: &str, dir: &Path) -> Result<PathBuf> {
        let (url, path) = (
            format!("{}/{}/{name}", self.server, self.tag),
            dir.join(name),
        );
        let options = [
            "--fail",
            "--location",
            "--silent",
            "--show-error",
            "--noproxy",
            "127.0.0.1",
        ];
        process::stdout(
            Command::new("curl")
                .args(options)
                .arg("--output")
                .arg(&path)
                .arg(&url),
        )
        .with_context(|| format!("cannot download {url}"))?;
        Ok(path)
    }
}

fn sha512(data: impl std::io::Read) -> Result<String> {
    let (mut reader, mut hasher) = (BufReader::new(data), Sha512::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
