//! One rope's view of a style that many share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;

use super::{LeashStyle, StyleSettings};

/// One rope's style, or the default, with a copy of its settings that is cheap to keep fresh.
#[derive(Default)]
pub struct WatchedStyle {
    pub settings: StyleSettings,
    source: Option<(Gd<LeashStyle>, Arc<AtomicU64>)>,
    /// The revision that `settings` shows. None when the style itself has been replaced.
    seen: Option<u64>,
}

impl WatchedStyle {
    pub fn get(&self) -> Option<Gd<LeashStyle>> {
        self.source.as_ref().map(|(style, _)| style.clone())
    }

    pub fn set(&mut self, style: Option<Gd<LeashStyle>>) {
        self.source = style.map(|style| {
            let revision = style.bind().revision.clone();
            (style, revision)
        });
        self.seen = None;
    }

    fn revision(&self) -> u64 {
        self.source.as_ref().map_or(0, |(_, revision)| revision.load(Ordering::Relaxed))
    }

    /// Whether `settings` needs [`Self::refresh`].
    pub fn is_stale(&self) -> bool {
        self.seen != Some(self.revision())
    }

    pub fn refresh(&mut self) {
        self.seen = Some(self.revision());
        self.settings = self.source.as_ref().map(|(style, _)| style.bind().settings()).unwrap_or_default();
    }
}
