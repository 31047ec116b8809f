//! Reads a document, or says where it is wrong.

use std::borrow::Cow;
use std::fmt::Display;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

use super::values::{objects, optional_whole, table};
use super::{
    Document, FORMAT, LeashRecord, MAX_BYTES, MAX_DEPTH, ResourceKind, ResourcePath, StyleRecord, VERSION,
};
use leash_core::drawn::SavedStrand;
use leash_core::wrap::MAX_BENDS;

/// A message quotes the bad value, which may be of any length.
const MOST_QUOTED: usize = 300;
/// The parser calls a cut within a number a syntax error.
const CUT_SHORT: &str = "the document is cut short";

/// What is wrong, after the place where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

fn error_at(place: impl Display, problem: impl Display) -> LoadError {
    LoadError(format!("{place}: {problem}"))
}

/// Read first and alone, since the rest of a newer version may not make sense.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct Header {
    format: Option<String>,
    #[serde(default, deserialize_with = "optional_whole")]
    version: Option<u32>,
}
objects!(Header);

/// Counts the leashes without building them.
#[derive(Deserialize)]
struct Census {
    #[serde(rename = "leashes", deserialize_with = "table")]
    _leashes: Vec<IgnoredAny>,
}

pub fn check_size(bytes: u64) -> Result<(), LoadError> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(error_at("the document", format_args!("{bytes} bytes is over the limit of {} MiB", MAX_BYTES >> 20)))
}

/// A file's text: UTF-8, or UTF-16 with a byte-order mark, as Windows tools write it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LoadError> {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            let not_text = |error: std::str::Utf8Error| {
                error_at(line_of(bytes, error.valid_up_to()), "the text is not UTF-8; save the file as UTF-8")
            };
            return str::from_utf8(bytes).map(Cow::from).map_err(not_text);
        }
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<String, _>>();
    let text = text.ok().filter(|_| odd_byte.is_empty());
    text.map(Cow::from).ok_or_else(|| error_at("the document", "its UTF-16 is damaged"))
}

fn line_of(text: &[u8], offset: usize) -> String {
    format!("line {}", 1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count())
}

pub fn from_json(text: &str) -> Result<Document, LoadError> {
    check_size(text.len() as u64)?;
    let text = text.trim_start_matches('\u{feff}');
    check_depth(text.as_bytes())?;
    check_header(&parse(text)?)?;
    parse::<Census>(text)?;
    let document: Document = parse(text)?;
    for (index, style) in document.styles.iter().enumerate() {
        style.check().map_err(|error| LoadError(format!("styles[{index}].{error}")))?;
    }
    for (index, leash) in document.leashes.iter().enumerate() {
        let styled = match leash.style {
            Some(style) if style as usize >= document.styles.len() => {
                Err(error_at("style", format_args!("there is no styles[{style}]")))
            }
            _ => Ok(()),
        };
        styled
            .and_then(|()| leash.check())
            .map_err(|error| LoadError(format!("leashes[{index}].{error}")))?;
    }
    Ok(document)
}

/// The parser skips an unknown field however deep it is, so the depth is measured here.
fn check_depth(text: &[u8]) -> Result<(), LoadError> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (offset, byte) in text.iter().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = *byte == b'\\',
            b'[' | b'{' if depth == MAX_DEPTH => {
                let problem = format_args!("nested deeper than the limit of {MAX_DEPTH}");
                return Err(error_at(line_of(text, offset), problem));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

fn check_header(header: &Header) -> Result<(), LoadError> {
    match header.version {
        _ if header.format.as_deref() != Some(FORMAT) => Err(error_at(
            "format",
            format_args!("this is not a Leash save, which has \"format\": \"{FORMAT}\""),
        )),
        Some(1..=VERSION) => Ok(()),
        None | Some(0) => Err(error_at("version", "a version of 1 or more is needed")),
        Some(newer) => Err(error_at(
            "version",
            format_args!("version {newer} is from a newer Leash; this one reads up to version {VERSION}"),
        )),
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        // Keeping track of the path is slow, so only a failed parse is repeated with it.
        let traced = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        let path =
            traced.err().map(|traced| traced.path().to_string()).filter(|path| path != "." && path != "?");
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let message = shorten(message.trim_end_matches(&format!(" at line {line} column {column}")));
        let problem = match error.classify() {
            Category::Eof => CUT_SHORT.into(),
            Category::Syntax if text.ends_with(['-', '+', '.', 'e', 'E']) => CUT_SHORT.into(),
            Category::Data => message,
            Category::Syntax | Category::Io => format!("not valid JSON: {message}"),
        };
        let field = path.map(|path| shorten(path.trim_end_matches(".?")) + ", ").unwrap_or_default();
        error_at(format_args!("{field}line {line} column {column}"), problem)
    })
}

fn shorten(text: &str) -> String {
    text.char_indices().nth(MOST_QUOTED).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn check_resource(field: &str, path: Option<&ResourcePath>, kind: ResourceKind) -> Result<(), LoadError> {
    match path.filter(|path| !path.suits(kind)) {
        Some(path) => {
            Err(error_at(field, format_args!("{:?} is not a type of file that can hold one", path.as_str())))
        }
        None => Ok(()),
    }
}

impl StyleRecord {
    /// The rules that no single value can check.
    pub fn check(&self) -> Result<(), LoadError> {
        check_resource("resource", self.resource.as_ref(), ResourceKind::Style)?;
        check_resource("material", self.material.as_ref(), ResourceKind::Material)?;
        check_resource("links.mesh", self.links.mesh.as_ref(), ResourceKind::Mesh)?;
        check_resource("end_a_scene", self.end_a_scene.as_ref(), ResourceKind::Scene)?;
        check_resource("end_b_scene", self.end_b_scene.as_ref(), ResourceKind::Scene)?;
        check_resource("snap_effect", self.snap_effect.as_ref(), ResourceKind::Scene)?;
        check_resource("snap_sound", self.snap_sound.as_ref(), ResourceKind::Sound)
    }
}

impl LeashRecord {
    /// The rules that no single value can check.
    pub fn check(&self) -> Result<(), LoadError> {
        check_resource("scene", self.scene.as_ref(), ResourceKind::Scene)?;
        if self.holder.is_some() && (self.hand.is_none() || self.b.node.is_none()) {
            return Err(error_at("holder", "a leash that a tool holds needs a \"hand\" and an end b"));
        }
        if self.bends.len() > MAX_BENDS {
            return Err(error_at("bends", format_args!("more entries than the limit of {MAX_BENDS}")));
        }
        if let Some(index) =
            self.bends.iter().position(|bend| bend.leg as usize > self.guides.len() + self.grips.len())
        {
            return Err(error_at(format_args!("bends[{index}].leg"), "it is past the last guide"));
        }
        self.shape.iter().enumerate().try_for_each(|(index, strand)| {
            SavedStrand::from(strand).check().map_err(|error| error_at(format_args!("shape[{index}]"), error))
        })
    }
}
