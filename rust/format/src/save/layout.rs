//! Writes a document with one line for each field of a leash, which reads and diffs well.

use std::io::{Result, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::{Document, FORMAT, LeashRecord};

/// The document, its lists and their entries are spread over lines. What lies deeper is not.
const SPREAD_LEVELS: usize = 3;

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    document: &'a Document,
}

pub fn to_json(document: &Document) -> String {
    let mut text = Vec::new();
    let version = document.leashes.iter().map(LeashRecord::version).fold(1, u32::max);
    Versioned { format: FORMAT, version, document }
        .serialize(&mut Serializer::with_formatter(&mut text, Indenter::default()))
        .expect("the records have only string keys, and memory takes any write");
    text.push(b'\n');
    String::from_utf8(text).expect("serde_json writes UTF-8")
}

#[derive(Default)]
struct Indenter {
    depth: usize,
    /// Nothing has been written since the last opening bracket.
    empty: bool,
}

impl Indenter {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> Result<()> {
        (self.depth, self.empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.empty) && self.depth < SPREAD_LEVELS {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn entry(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> Result<()> {
        self.empty = false;
        let spread = self.depth <= SPREAD_LEVELS;
        if !first {
            out.write_all(if spread { b"," } else { b", " })?;
        }
        if spread { self.new_line(out) } else { Ok(()) }
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> Result<()> {
        out.write_all(&b"\n\t\t\t"[..=self.depth])
    }
}

impl Formatter for Indenter {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.entry(out, first)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }
}
