//! Godot's official releases, checked against their published SHA-512 sums.

use std::env::consts::OS;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::platform::Platform;
use crate::{files, process};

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
        Ok(Self { dir: cache.join("official-godot").join(&tag), server: RELEASES.into(), tag })
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let (archive, program) = self.editor_names();
        self.get(&archive, "editor", &program, |zip, dir| Ok(zip.extract(dir)?))
    }

    pub fn template(&self) -> Result<PathBuf> {
        let architecture = Platform::HOST.architecture();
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
            "macos" => (format!("{stem}_macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".into()),
            _ => {
                let program = format!("{stem}_linux.{}", Platform::HOST.architecture());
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
            ensure!(unpacked.join(program).is_file(), "{archive} holds no {program}");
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
        ensure!(sha512(File::open(&path)?)? == expected, "{name} does not match its checksum");
        Ok(path)
    }

    /// Uses curl, which Windows and macOS include and rustup's installer needs, to spare every
    /// checkout the build of a TLS stack.
    fn download(&self, name: &str, dir: &Path) -> Result<PathBuf> {
        let (url, path) = (format!("{}/{}/{name}", self.server, self.tag), dir.join(name));
        let options = ["--fail", "--location", "--silent", "--show-error", "--noproxy", "127.0.0.1"];
        process::stdout(Command::new("curl").args(options).arg("--output").arg(&path).arg(&url))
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
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};
    use std::net::TcpListener;

    use super::*;

    const PROGRAM: &[u8] = b"the editor";

    /// Answers the two requests of one download, on this machine: the sums, then the archive.
    fn serve(release: &mut Release, sums: String, archive: Vec<u8>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        release.server = format!("http://{}", listener.local_addr().unwrap());
        let names = ["SHA512-SUMS.txt".into(), release.editor_names().0];
        std::thread::spawn(move || {
            for (name, body) in names.into_iter().zip([sums.into_bytes(), archive]) {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                assert_eq!(request[0], format!("GET /4.4.1-stable/{name} HTTP/1.1"));
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(&body).unwrap();
            }
        });
    }

    #[test]
    fn only_a_download_that_matches_its_checksum_is_kept() -> Result<()> {
        let cache = files::scratch()?;
        let mut release = Release::of("4.4.1.stable.official.49a5bc7b6", cache.path())?;
        let (name, program) = release.editor_names();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(program, zip::write::SimpleFileOptions::default().unix_permissions(0o755))?;
        zip.write_all(PROGRAM)?;
        let archive = zip.finish()?.into_inner();
        let sum = sha512(&archive[..])?;

        for (sums, complaint) in [
            (format!("{}  {name}\n", sha512(PROGRAM)?), "does not match its checksum"),
            (format!("{sum}  another.zip\n"), "lists no checksum"),
        ] {
            serve(&mut release, sums, archive.clone());
            assert!(release.editor().unwrap_err().to_string().contains(complaint));
            assert_eq!(files::list(&release.dir)?, ["lock"]);
        }

        serve(&mut release, format!("0  another.zip\n{sum}  {name}\n"), archive);
        let editor = release.editor()?;
        assert_eq!(files::read(&editor)?, PROGRAM);
        #[cfg(unix)]
        assert_ne!(std::os::unix::fs::MetadataExt::mode(&editor.metadata()?) & 0o100, 0);
        // The server has given its two answers, so this comes from the cache.
        assert_eq!(release.editor()?, editor);
        Ok(())
    }

    #[test]
    fn checksums_are_written_as_sha512sum_writes_them() {
        // The "abc" example of FIPS 180.
        let sum = sha512(&b"abc"[..]).unwrap();
        assert!(sum.starts_with("ddaf35a193617abacc417349ae204131") && sum.len() == 128);
    }
}
