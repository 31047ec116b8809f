//! The `LeashStyle` resource.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::{AudioStream, Material};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use leash_core::drawn::{Look, Shape};

use crate::engine::convert::to_core;
use crate::engine::validate::refuse;

/// Shapes in the order of their constants.
const SHAPES: [Shape; 3] = [Shape::Sag, Shape::Catenary, Shape::Simulated];
/// Limits that keep the mesh's 32-bit numbers meaningful, in m and m/s.
const WIDTHS: std::ops::RangeInclusive<f64> = 0.0..=1e3;
const MAX_WIND: f32 = 1e3;

/// How a leash looks, and what is seen and heard when it snaps. It never changes a force.
/// Any number of leashes may share one style, and all follow its changes at once.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct LeashStyle {
    /// Any material. With none, the rope is lit, twisted fibre in `color`.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,
    /// Tints the default rope and the ready styles. Other materials get it as the vertex colour.
    #[export]
    #[var(set)]
    #[init(val = Self::DEFAULT_COLOR)]
    color: Color,
    /// The rope's diameter. At 0 nothing is drawn.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Look::default().width)]
    width: f64,
    /// How many straight pieces the rope is drawn with. A simulated rope has this many from each
    /// guide to the next.
    #[export(range = (1.0, 256.0, 1.0))]
    #[var(set)]
    #[init(val = Look::default().segments as i64)]
    segments: i64,
    /// How a slack rope is laid out between its ends.
    #[export(enum = (Sag, Catenary, Simulated))]
    #[var(set)]
    shape: i64,
    /// How far a fully slack rope droops, with `SHAPE_SAG`.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Look::default().sag)]
    sag: f64,
    /// The wind's velocity in world space, in m/s. A slack rope leans with it, and a simulated one
    /// also sways in its gusts.
    #[export]
    #[var(set)]
    wind: Vector3,
    /// Draws up to 64 ropes of this style in one call. They are then culled together, so it suits
    /// many ropes in one place.
    #[export]
    #[var(set)]
    batched: bool,

    /// How long the two halves of a snapped rope take to thin away.
    #[export_group(name = "Snap")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Look::default().fade_time)]
    fade_time: f64,
    /// A scene that is placed at the break, with -Z along the rope. Its particles are started, and
    /// it is freed once they and its sounds and animations are over.
    #[export]
    #[var(set)]
    snap_effect: Option<Gd<PackedScene>>,
    /// Played once at the break.
    #[export]
    #[var(set)]
    snap_sound: Option<Gd<AudioStream>>,

    /// Counts changes, so that a thousand ropes can check for one without locking the style.
    revision: Arc<AtomicU64>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for LeashStyle {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "sag" && self.shape != Self::SHAPE_SAG {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

#[godot_api]
impl LeashStyle {
    /// Straight when taut, and drooping smoothly to at most `sag` when fully slack.
    #[constant]
    const SHAPE_SAG: i64 = 0;
    /// The curve that a rope of this length really hangs in.
    #[constant]
    const SHAPE_CATENARY: i64 = 1;
    /// A rope that swings, and lies on whatever is in the leash's `collision_mask`.
    #[constant]
    const SHAPE_SIMULATED: i64 = 2;

    #[func]
    fn set_material(&mut self, material: Option<Gd<Material>>) {
        self.store(material, |style| &mut style.material);
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        let finite = [color.r, color.g, color.b, color.a].iter().all(|part| part.is_finite());
        self.change("color", color, finite, "a finite colour", |style| &mut style.color);
    }

    #[func]
    fn set_width(&mut self, width: f64) {
        self.change("width", width, WIDTHS.contains(&width), "from 0 to 1000", |style| &mut style.width);
    }

    #[func]
    fn set_segments(&mut self, segments: i64) {
        let valid = (1..=Look::MAX_SEGMENTS as i64).contains(&segments);
        self.change("segments", segments, valid, "from 1 to 256", |style| &mut style.segments);
    }

    #[func]
    fn set_shape(&mut self, shape: i64) {
        let valid = (Self::SHAPE_SAG..=Self::SHAPE_SIMULATED).contains(&shape);
        let allowed = "SHAPE_SAG, SHAPE_CATENARY or SHAPE_SIMULATED";
        if shape != self.shape {
            self.change("shape", shape, valid, allowed, |style| &mut style.shape);
            self.base_mut().notify_property_list_changed();
        }
    }

    #[func]
    fn set_sag(&mut self, sag: f64) {
        self.change("sag", sag, is_amount(sag), AMOUNT, |style| &mut style.sag);
    }

    #[func]
    fn set_wind(&mut self, wind: Vector3) {
        let allowed = "a velocity of at most 1000 m/s";
        self.change("wind", wind, wind.length() <= MAX_WIND, allowed, |style| &mut style.wind);
    }

    #[func]
    fn set_batched(&mut self, batched: bool) {
        self.store(batched, |style| &mut style.batched);
    }

    #[func]
    fn set_fade_time(&mut self, time: f64) {
        self.change("fade_time", time, is_amount(time), AMOUNT, |style| &mut style.fade_time);
    }

    #[func]
    fn set_snap_effect(&mut self, effect: Option<Gd<PackedScene>>) {
        self.store(effect, |style| &mut style.snap_effect);
    }

    #[func]
    fn set_snap_sound(&mut self, sound: Option<Gd<AudioStream>>) {
        self.store(sound, |style| &mut style.snap_sound);
    }
}

const AMOUNT: &str = "a finite number, 0 or more";

fn is_amount(value: f64) -> bool {
    (0.0..f64::INFINITY).contains(&value)
}

impl LeashStyle {
    const DEFAULT_COLOR: Color = Color::from_rgb(0.6, 0.5, 0.35);

    fn change<T: std::fmt::Display + PartialEq>(
        &mut self,
        property: &str,
        value: T,
        valid: bool,
        allowed: &str,
        field: fn(&mut Self) -> &mut T,
    ) {
        if valid {
            self.store(value, field);
        } else {
            refuse(&self.to_gd(), property, value, allowed);
        }
    }

    fn store<T: PartialEq>(&mut self, value: T, field: fn(&mut Self) -> &mut T) {
        if *field(self) != value {
            *field(self) = value;
            self.revision.fetch_add(1, Ordering::Relaxed);
            self.base_mut().emit_changed();
        }
    }

    pub fn settings(&self) -> StyleSettings {
        StyleSettings {
            look: Look {
                shape: SHAPES[self.shape as usize],
                width: self.width,
                segments: self.segments as usize,
                sag: self.sag,
                wind: to_core(self.wind),
                fade_time: self.fade_time,
            },
            color: self.color,
            batched: self.batched,
            material: self.material.clone(),
            snap_effect: self.snap_effect.clone(),
            snap_sound: self.snap_sound.clone(),
        }
    }
}

/// A copy of a style's properties.
#[derive(Clone)]
pub struct StyleSettings {
    pub look: Look,
    pub color: Color,
    pub batched: bool,
    pub material: Option<Gd<Material>>,
    pub snap_effect: Option<Gd<PackedScene>>,
    pub snap_sound: Option<Gd<AudioStream>>,
}

impl Default for StyleSettings {
    fn default() -> Self {
        Self {
            look: Look::default(),
            color: LeashStyle::DEFAULT_COLOR,
            batched: false,
            material: None,
            snap_effect: None,
            snap_sound: None,
        }
    }
}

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

    /// Brings `settings` up to date, and tells whether it had to.
    pub fn refresh(&mut self) -> bool {
        let revision = self.source.as_ref().map_or(0, |(_, revision)| revision.load(Ordering::Relaxed));
        if self.seen.replace(revision) == Some(revision) {
            return false;
        }
        self.settings = self.source.as_ref().map(|(style, _)| style.bind().settings()).unwrap_or_default();
        true
    }
}
