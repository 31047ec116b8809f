//! Styles as records, and the only place where a record makes the game load a file.

use std::collections::HashMap;

use godot::classes::{AudioStream, Material, Mesh, Resource, ResourceLoader};
use godot::obj::Inherits;
use godot::prelude::*;
use leash_core::drawn::Shape;
use leash_format::save::{LinksRecord, ResourceKind, ResourcePath, StyleRecord};

use crate::draw::style::LeashStyle;
use crate::engine::scenes::root_class;
use crate::nodes::leash::Leash;

pub fn path_for(path: GString, kind: ResourceKind) -> Option<ResourcePath> {
    ResourcePath::try_from(path.to_string()).ok().filter(|path| path.suits(kind))
}

pub fn style_record(style: &Gd<LeashStyle>) -> StyleRecord {
    fn path<T: Inherits<Resource>>(resource: Option<&Gd<T>>, kind: ResourceKind) -> Option<ResourcePath> {
        path_for(resource?.upcast_ref().get_path(), kind)
    }
    let own = style.bind();
    let settings = own.settings();
    let [end_a_scene, end_b_scene] =
        settings.end_scenes.map(|scene| path(scene.as_ref(), ResourceKind::Scene));
    let (look, Color { r, g, b, a }) = (settings.look, settings.color);
    StyleRecord {
        resource: path(Some(style), ResourceKind::Style),
        material: path(settings.material.as_ref(), ResourceKind::Material),
        color: [r, g, b, a],
        width: own.get_width(),
        segments: look.segments as u32,
        shape: look.shape.into(),
        sag: look.sag,
        wind: look.wind.into(),
        batched: own.get_batched(),
        fade_time: look.fade_time,
        snap_effect: path(settings.snap_effect.as_ref(), ResourceKind::Scene),
        snap_sound: path(settings.snap_sound.as_ref(), ResourceKind::Sound),
        end_a_scene,
        end_b_scene,
        min_pixel_width: settings.min_pixel_width,
        links: LinksRecord {
            mesh: path(own.get_link_mesh().as_ref(), ResourceKind::Mesh),
            spacing: own.get_link_spacing(),
            twist: own.get_link_twist(),
        },
        rendering: settings.rendering,
    }
}

/// Loads each file once.
#[derive(Default)]
pub struct Library {
    files: HashMap<String, Option<Gd<Resource>>>,
    /// The files that were gone or held something else.
    pub warnings: Vec<String>,
}

impl Library {
    fn load<T: Inherits<Resource>>(
        &mut self,
        path: Option<&ResourcePath>,
        kind: ResourceKind,
    ) -> Option<Gd<T>> {
        let path = path.filter(|path| path.suits(kind))?;
        let mut loader = ResourceLoader::singleton();
        let resource = loader.get_cached_ref(path.as_str()).or_else(|| {
            let read = || loader.exists(path.file()).then(|| loader.load(path.file())).flatten();
            // Keeping the file keeps what is built into it in the engine's cache.
            let whole = self.files.entry(path.file().into()).or_insert_with(read).clone();
            if path.file() == path.as_str() { whole } else { loader.get_cached_ref(path.as_str()) }
        });
        let resource = resource.and_then(|resource| resource.try_cast().ok());
        if resource.is_none() {
            self.warnings.push(format!("{} is gone, or is not a {}", path.as_str(), T::class_id()));
        }
        resource
    }

    /// The style's own resource if it still has one, and otherwise one made from the record.
    pub fn style(&mut self, record: &StyleRecord) -> Gd<LeashStyle> {
        self.load(record.resource.as_ref(), ResourceKind::Style).unwrap_or_else(|| {
            let style = LeashStyle::new_gd();
            self.restyle(&style, record);
            style
        })
    }

    /// Writes the properties that differ. A resource with no file is not in a record, and stays.
    pub fn restyle(&mut self, style: &Gd<LeashStyle>, record: &StyleRecord) {
        let now = style_record(style);
        let mut style = style.clone();
        let mut set = |property: &str, value: Variant| {
            if style.get(property) != value {
                style.set(property, &value);
            }
        };
        let [r, g, b, a] = record.color;
        set("color", Color { r, g, b, a }.to_variant());
        set("width", record.width.to_variant());
        set("segments", record.segments.to_variant());
        set("shape", (Shape::from(record.shape) as i64).to_variant());
        set("sag", record.sag.to_variant());
        set("wind", Vector3::from_array(record.wind.0).to_variant());
        set("batched", record.batched.to_variant());
        set("fade_time", record.fade_time.to_variant());
        set("min_pixel_width", record.min_pixel_width.to_variant());
        set("link_spacing", record.links.spacing.to_variant());
        set("link_twist", record.links.twist.to_variant());
        let rendering = record.rendering;
        set("layers", rendering.layers.to_variant());
        set("cast_shadow", rendering.cast_shadow.to_variant());
        set("gi_mode", rendering.gi_mode.to_variant());
        set("transparency", rendering.transparency.to_variant());
        set("visibility_range_begin", rendering.visibility_range_begin.to_variant());
        set("visibility_range_begin_margin", rendering.visibility_range_begin_margin.to_variant());
        set("visibility_range_end", rendering.visibility_range_end.to_variant());
        set("visibility_range_end_margin", rendering.visibility_range_end_margin.to_variant());
        set("visibility_range_fade_mode", rendering.visibility_range_fade_mode.to_variant());
        let resources = [
            ("material", &now.material, &record.material, ResourceKind::Material),
            ("link_mesh", &now.links.mesh, &record.links.mesh, ResourceKind::Mesh),
            ("end_a_scene", &now.end_a_scene, &record.end_a_scene, ResourceKind::Scene),
            ("end_b_scene", &now.end_b_scene, &record.end_b_scene, ResourceKind::Scene),
            ("snap_effect", &now.snap_effect, &record.snap_effect, ResourceKind::Scene),
            ("snap_sound", &now.snap_sound, &record.snap_sound, ResourceKind::Sound),
        ];
        for (property, _, path, kind) in resources.into_iter().filter(|(_, now, wanted, _)| now != wanted) {
            set(property, self.load_any(path.as_ref(), kind));
        }
    }

    fn load_any(&mut self, path: Option<&ResourcePath>, kind: ResourceKind) -> Variant {
        match kind {
            ResourceKind::Style => self.load::<LeashStyle>(path, kind).to_variant(),
            ResourceKind::Material => self.load::<Material>(path, kind).to_variant(),
            ResourceKind::Mesh => self.load::<Mesh>(path, kind).to_variant(),
            ResourceKind::Scene => self.load::<PackedScene>(path, kind).to_variant(),
            ResourceKind::Sound => self.load::<AudioStream>(path, kind).to_variant(),
        }
    }

    /// A new leash: the scene's if that is there and its root is a Leash, and otherwise a plain one.
    pub fn leash(&mut self, path: Option<&ResourcePath>) -> Gd<Leash> {
        let scene = self.load::<PackedScene>(path, ResourceKind::Scene).filter(|scene| {
            let fits = root_class(scene) == "Leash";
            if !fits {
                self.warnings.push(format!("the root of {} is not a Leash", scene.get_path()));
            }
            fits
        });
        scene.and_then(|scene| scene.try_instantiate_as()).unwrap_or_else(Leash::new_alloc)
    }
}
