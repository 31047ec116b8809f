//! A style as it is saved. The defaults here are the format's, and stay when the resource's change.

use serde::{Deserialize, Serialize};

use super::ResourcePath;
use super::values::*;

objects!(StyleRecord, LinksRecord, RenderingRecord);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct StyleRecord {
    /// The style's own file. The other fields stand in when there is none, or it is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<ResourcePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<ResourcePath>,
    #[serde(deserialize_with = "singles")]
    pub color: [f32; 4],
    #[serde(deserialize_with = "width")]
    pub width: f64,
    #[serde(deserialize_with = "segments")]
    pub segments: u32,
    pub shape: SavedShape,
    #[serde(deserialize_with = "extent")]
    pub sag: f64,
    #[serde(deserialize_with = "wind")]
    pub wind: Vector,
    pub batched: bool,
    #[serde(deserialize_with = "extent")]
    pub fade_time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snap_effect: Option<ResourcePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snap_sound: Option<ResourcePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_a_scene: Option<ResourcePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_b_scene: Option<ResourcePath>,
    #[serde(deserialize_with = "width", skip_serializing_if = "is_default")]
    pub min_pixel_width: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub links: LinksRecord,
    #[serde(skip_serializing_if = "is_default")]
    pub rendering: RenderingRecord,
}

impl Default for StyleRecord {
    fn default() -> Self {
        Self {
            resource: None,
            material: None,
            color: [0.6, 0.5, 0.35, 1.0],
            width: 0.04,
            segments: 18,
            shape: SavedShape::Sag,
            sag: 0.6,
            wind: Vector::default(),
            batched: false,
            fade_time: 0.4,
            snap_effect: None,
            snap_sound: None,
            end_a_scene: None,
            end_b_scene: None,
            min_pixel_width: 0.0,
            links: LinksRecord::default(),
            rendering: RenderingRecord::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct LinksRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<ResourcePath>,
    #[serde(deserialize_with = "spacing")]
    pub spacing: f64,
    #[serde(deserialize_with = "finite")]
    pub twist: f64,
}

impl Default for LinksRecord {
    fn default() -> Self {
        Self { mesh: None, spacing: 0.1, twist: 0.0 }
    }
}

/// The numbers of the enumerations are Godot's, which scenes store too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct RenderingRecord {
    #[serde(deserialize_with = "whole")]
    pub layers: u32,
    #[serde(deserialize_with = "one_of_four")]
    pub cast_shadow: u32,
    #[serde(deserialize_with = "one_of_three")]
    pub gi_mode: u32,
    #[serde(deserialize_with = "share")]
    pub transparency: f64,
    #[serde(deserialize_with = "extent")]
    pub visibility_range_begin: f64,
    #[serde(deserialize_with = "extent")]
    pub visibility_range_begin_margin: f64,
    #[serde(deserialize_with = "extent")]
    pub visibility_range_end: f64,
    #[serde(deserialize_with = "extent")]
    pub visibility_range_end_margin: f64,
    #[serde(deserialize_with = "one_of_three")]
    pub visibility_range_fade_mode: u32,
}

impl Default for RenderingRecord {
    fn default() -> Self {
        Self {
            layers: 1,
            cast_shadow: 1,
            gi_mode: 1,
            transparency: 0.0,
            visibility_range_begin: 0.0,
            visibility_range_begin_margin: 0.0,
            visibility_range_end: 0.0,
            visibility_range_end_margin: 0.0,
            visibility_range_fade_mode: 0,
        }
    }
}

saved_enum!(SavedShape for leash_core::drawn::Shape { Sag, Catenary, Simulated });
