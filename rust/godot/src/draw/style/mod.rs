//! The `LeashStyle` resource.

mod setters;
mod settings;
mod watched;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use godot::classes::{AudioStream, Material, Mesh};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use leash_core::drawn::{Look, Shape};
use leash_format::save::RenderingRecord;

use crate::engine::convert::to_core;
use setters::{MAX_WIND, SPACINGS, WIDTHS};
use settings::DEFAULT_COLOR;
pub use settings::{LinkMesh, LinkSettings, StyleSettings};
pub use watched::WatchedStyle;

/// Shapes in the order of their constants.
const SHAPES: [Shape; 3] = [Shape::Sag, Shape::Catenary, Shape::Simulated];

/// How many end scenes all styles have. With none, no rope need be asked for its own.
static END_SCENES: AtomicUsize = AtomicUsize::new(0);

pub fn any_has_end_scene() -> bool {
    END_SCENES.load(Ordering::Relaxed) > 0
}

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
    #[init(val = DEFAULT_COLOR)]
    color: Color,
    /// The rope's diameter. At 0 no rope is drawn, only its links.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
    #[var(pub, set)]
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
    /// The wind's velocity in world space, in m/s. A slack rope leans with it, unless it moves along
    /// with it. A catenary and a simulated rope also sway in its gusts.
    #[export]
    #[var(set)]
    wind: Vector3,
    /// A far rope is widened to cover this many pixels, so that it does not break into dots. Try 1.5.
    #[export(range = (0.0, 4.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    min_pixel_width: f64,
    /// Draws up to 64 ropes of this style in one call. They are then culled together, so it suits
    /// many ropes in one place.
    #[export]
    #[var(pub, set)]
    batched: bool,

    /// A mesh that is repeated along the rope, with its -Z towards B: a link, a bead, a flag or a
    /// light. It keeps its own materials, which get `color` as the vertex colour.
    #[export_group(name = "Links", prefix = "link_")]
    #[export]
    #[var(pub, set)]
    link_mesh: Option<Gd<Mesh>>,
    /// The distance from one link to the next. Paying out adds links at B.
    #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "m"))]
    #[var(pub, set)]
    #[init(val = 0.1)]
    link_spacing: f64,
    /// How far each link is turned about the rope from the one before, in radians. A chain has a
    /// quarter turn.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    #[var(pub, set)]
    link_twist: f64,

    /// A scene with a Node3D at its root that is kept on end A, with -Z into the rope: a hook, a knot
    /// or a shackle. A grapple's end A is the one that flies.
    #[export_group(name = "Ends")]
    #[export]
    #[var(set)]
    end_a_scene: Option<Gd<PackedScene>>,
    /// Likewise on end B, also with -Z into the rope.
    #[export]
    #[var(set)]
    end_b_scene: Option<Gd<PackedScene>>,

    /// The render layers of the rope and its links, as `VisualInstance3D.layers`.
    #[export_group(name = "Rendering")]
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    layers: i64,
    /// One of GeometryInstance3D's `SHADOW_CASTING_SETTING_` constants.
    #[export(enum = (Off, On, DoubleSided, ShadowsOnly))]
    #[var(set)]
    #[init(val = 1)]
    cast_shadow: i64,
    /// One of GeometryInstance3D's `GI_MODE_` constants.
    #[export(enum = (Disabled, Static, Dynamic))]
    #[var(set)]
    #[init(val = 1)]
    gi_mode: i64,
    /// From 0 for opaque to 1 for unseen. As on any GeometryInstance3D, it needs Forward+.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    transparency: f64,
    /// The rope is hidden while the camera is nearer to its middle than this. 0 is no limit.
    #[export_subgroup(name = "Visibility Range", prefix = "visibility_range_")]
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    visibility_range_begin: f64,
    /// The hysteresis, or the fading distance, at `visibility_range_begin`.
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    visibility_range_begin_margin: f64,
    /// The rope is hidden while the camera is further from its middle than this. 0 is no limit.
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    visibility_range_end: f64,
    /// The hysteresis, or the fading distance, at `visibility_range_end`.
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    visibility_range_end_margin: f64,
    /// One of GeometryInstance3D's `VISIBILITY_RANGE_FADE_` constants.
    #[export(enum = (Disabled = 0, FadeSelf = 1, Dependencies = 2))]
    #[var(set)]
    visibility_range_fade_mode: i64,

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

    /// What is known of `link_mesh`, and the callable that hears of its changes.
    link: Option<(LinkMesh, Callable)>,
    /// Counts changes, so that a thousand ropes can check for one without locking the style.
    revision: Arc<AtomicU64>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for LeashStyle {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_idle = match property.property_name.to_string().as_str() {
            "sag" => self.shape != Self::SHAPE_SAG,
            "link_spacing" | "link_twist" => self.link_mesh.is_none(),
            _ => false,
        };
        if is_idle {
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
        self.change_amount("sag", sag, |style| &mut style.sag);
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
        self.change_amount("fade_time", time, |style| &mut style.fade_time);
    }

    #[func]
    fn set_snap_effect(&mut self, effect: Option<Gd<PackedScene>>) {
        self.store(effect, |style| &mut style.snap_effect);
    }

    #[func]
    fn set_snap_sound(&mut self, sound: Option<Gd<AudioStream>>) {
        self.store(sound, |style| &mut style.snap_sound);
    }

    #[func]
    fn set_min_pixel_width(&mut self, min_pixel_width: f64) {
        self.change(
            "min_pixel_width",
            min_pixel_width,
            WIDTHS.contains(&min_pixel_width),
            "from 0 to 1000",
            |style| &mut style.min_pixel_width,
        );
    }

    #[func]
    fn set_link_mesh(&mut self, mesh: Option<Gd<Mesh>>) {
        self.change_link(mesh);
    }

    #[func]
    fn set_link_spacing(&mut self, link_spacing: f64) {
        self.change(
            "link_spacing",
            link_spacing,
            SPACINGS.contains(&link_spacing),
            "from 0.001 to 1000",
            |style| &mut style.link_spacing,
        );
    }

    #[func]
    fn set_link_twist(&mut self, link_twist: f64) {
        self.change("link_twist", link_twist, link_twist.is_finite(), "a finite number", |style| {
            &mut style.link_twist
        });
    }

    #[func]
    fn set_end_a_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.change_end("end_a_scene", scene, |style| &mut style.end_a_scene);
    }

    #[func]
    fn set_end_b_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.change_end("end_b_scene", scene, |style| &mut style.end_b_scene);
    }

    #[func]
    fn set_layers(&mut self, layers: i64) {
        self.change(
            "layers",
            layers,
            u32::try_from(layers).is_ok(),
            "a mask of layers, from 0 to 4294967295",
            |style| &mut style.layers,
        );
    }

    #[func]
    fn set_cast_shadow(&mut self, cast_shadow: i64) {
        self.change(
            "cast_shadow",
            cast_shadow,
            (0..=3).contains(&cast_shadow),
            "a SHADOW_CASTING_SETTING_ constant, from 0 to 3",
            |style| &mut style.cast_shadow,
        );
    }

    #[func]
    fn set_gi_mode(&mut self, gi_mode: i64) {
        self.change(
            "gi_mode",
            gi_mode,
            (0..=2).contains(&gi_mode),
            "a GI_MODE_ constant, from 0 to 2",
            |style| &mut style.gi_mode,
        );
    }

    #[func]
    fn set_transparency(&mut self, transparency: f64) {
        self.change(
            "transparency",
            transparency,
            (0.0..=1.0).contains(&transparency),
            "from 0 to 1",
            |style| &mut style.transparency,
        );
    }

    #[func]
    fn set_visibility_range_begin(&mut self, distance: f64) {
        self.change_amount("visibility_range_begin", distance, |style| &mut style.visibility_range_begin);
    }

    #[func]
    fn set_visibility_range_begin_margin(&mut self, distance: f64) {
        self.change_amount("visibility_range_begin_margin", distance, |style| {
            &mut style.visibility_range_begin_margin
        });
    }

    #[func]
    fn set_visibility_range_end(&mut self, distance: f64) {
        self.change_amount("visibility_range_end", distance, |style| &mut style.visibility_range_end);
    }

    #[func]
    fn set_visibility_range_end_margin(&mut self, distance: f64) {
        self.change_amount("visibility_range_end_margin", distance, |style| {
            &mut style.visibility_range_end_margin
        });
    }

    #[func]
    fn set_visibility_range_fade_mode(&mut self, mode: i64) {
        let (valid, allowed) = ((0..=2).contains(&mode), "a VISIBILITY_RANGE_FADE_ constant, from 0 to 2");
        self.change("visibility_range_fade_mode", mode, valid, allowed, |style| {
            &mut style.visibility_range_fade_mode
        });
    }
}

impl Drop for LeashStyle {
    fn drop(&mut self) {
        END_SCENES.fetch_sub(self.end_a_scene.iter().chain(&self.end_b_scene).count(), Ordering::Relaxed);
        self.forget_link();
    }
}

impl LeashStyle {
    pub fn settings(&self) -> StyleSettings {
        let link = self.link.as_ref().map(|(link, _)| link);
        let has_tube = self.width > 0.0;
        let rendering = RenderingRecord {
            layers: self.layers as u32,
            cast_shadow: self.cast_shadow as u32,
            gi_mode: self.gi_mode as u32,
            transparency: self.transparency,
            visibility_range_begin: self.visibility_range_begin,
            visibility_range_begin_margin: self.visibility_range_begin_margin,
            visibility_range_end: self.visibility_range_end,
            visibility_range_end_margin: self.visibility_range_end_margin,
            visibility_range_fade_mode: self.visibility_range_fade_mode as u32,
        };
        StyleSettings {
            look: Look {
                shape: SHAPES[self.shape as usize],
                width: link.filter(|_| !has_tube).map_or(self.width, |link| link.width.min(*WIDTHS.end())),
                segments: self.segments as usize,
                sag: self.sag,
                wind: to_core(self.wind),
                fade_time: self.fade_time,
            },
            has_tube,
            color: self.color,
            // A batch has one middle for all its ropes.
            batched: self.batched && self.visibility_range_begin + self.visibility_range_end == 0.0,
            min_pixel_width: self.min_pixel_width,
            material: self.material.clone(),
            links: link.map(|mesh| LinkSettings {
                mesh: mesh.clone(),
                spacing: self.link_spacing,
                twist: self.link_twist,
            }),
            end_scenes: [self.end_a_scene.clone(), self.end_b_scene.clone()],
            rendering,
            snap_effect: self.snap_effect.clone(),
            snap_sound: self.snap_sound.clone(),
        }
    }
}
