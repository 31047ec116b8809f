//! The parts of a document. The defaults here are the format's, and stay when the nodes' change.

use serde::{Deserialize, Serialize};

use super::names::optional_text;
use super::values::*;
use super::{NodeKey, NodeName, ResourcePath, StyleRecord};

objects!(
    Document,
    LeashRecord,
    Placement,
    EndRecord,
    HandRecord,
    HolderRecord,
    SettingsRecord,
    StateRecord,
    WinchRecord,
    BendRecord,
    GripRecord,
    StrandRecord
);

/// All of a save but its `format` and `version`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Document {
    #[serde(default, deserialize_with = "table")]
    pub styles: Vec<StyleRecord>,
    #[serde(deserialize_with = "table")]
    pub leashes: Vec<LeashRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct LeashRecord {
    /// None when Godot made the name up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<NodeName>,
    /// Its own `leash_id` metadata.
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: NodeKey,
    /// The scene that it is the root of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<ResourcePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transform: Option<Placement>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    pub a: EndRecord,
    pub b: EndRecord,
    /// Present when end B is in a hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<HandRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<HolderRecord>,
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub guides: Vec<NodeKey>,
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub grips: Vec<GripRecord>,
    /// The distance of each grip, and of each guide and bend that holds the rope, from A to B.
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub stations: Vec<Distance>,
    /// Objects whose attachables list it, or do not, because a script said so.
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub listed_on: Vec<NodeKey>,
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub unlisted_on: Vec<NodeKey>,
    #[serde(default)]
    pub settings: SettingsRecord,
    /// An index into the styles.
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    pub style: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: StateRecord,
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub bends: Vec<BendRecord>,
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub shape: Vec<StrandRecord>,
}

impl LeashRecord {
    /// The oldest version of the format that holds it.
    pub fn version(&self) -> u32 {
        let SettingsRecord { reel_slip_force, reel_slip_length, friction, mass_per_length, dangles, .. } =
            self.settings;
        let is_plain = is_unlimited(&reel_slip_force.min(reel_slip_length))
            && friction + mass_per_length == 0.0
            && !dangles;
        if is_plain && self.grips.is_empty() && self.stations.is_empty() { 1 } else { 2 }
    }
}

fn is_unlimited(limit: &f64) -> bool {
    limit.is_infinite()
}

/// m of unstretched rope from end A.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distance(#[serde(deserialize_with = "amount")] pub f64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct GripRecord {
    pub node: NodeKey,
    pub distance: Distance,
    /// How many guides lie between end A and the grip.
    #[serde(default, deserialize_with = "whole", skip_serializing_if = "is_default")]
    pub leg: u32,
}

/// A node's transform within its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Placement {
    pub x: Vector,
    pub y: Vector,
    pub z: Vector,
    pub origin: Vector,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct EndRecord {
    /// Null for an unset end. It may not be left out, so that a misspelt key is noticed.
    #[serde(deserialize_with = "Option::deserialize")]
    pub node: Option<NodeKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Vector,
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: SavedResponse,
    /// It is the free end that a cut has left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut: bool,
    /// The tie point in world space on the last tick, from which a moving anchor's speed follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vector>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct HandRecord {
    /// What takes the pull.
    pub body: Option<NodeKey>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct HolderRecord {
    pub tool: NodeKey,
    /// Among one tool's leashes, the newest has the largest.
    #[serde(default, deserialize_with = "whole")]
    pub order: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct SettingsRecord {
    pub enabled: bool,
    /// The present length, which a winch or a ratchet may have changed.
    #[serde(deserialize_with = "amount")]
    pub max_length: f64,
    #[serde(deserialize_with = "amount")]
    pub min_length: f64,
    pub mode: SavedMode,
    #[serde(deserialize_with = "amount")]
    pub stiffness: f64,
    #[serde(deserialize_with = "amount")]
    pub damping: f64,
    pub inextensible: bool,
    #[serde(deserialize_with = "limit", serialize_with = "or_inf")]
    pub break_force: f64,
    #[serde(deserialize_with = "amount")]
    pub break_window: f64,
    #[serde(deserialize_with = "limit", serialize_with = "or_inf")]
    pub reel_max_force: f64,
    #[serde(deserialize_with = "limit", serialize_with = "or_inf", skip_serializing_if = "is_unlimited")]
    pub reel_slip_force: f64,
    #[serde(deserialize_with = "limit", serialize_with = "or_inf", skip_serializing_if = "is_unlimited")]
    pub reel_slip_length: f64,
    #[serde(deserialize_with = "amount", skip_serializing_if = "is_default")]
    pub friction: f64,
    #[serde(deserialize_with = "amount", skip_serializing_if = "is_default")]
    pub mass_per_length: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub dangles: bool,
    pub obstruction: SavedObstruction,
    #[serde(deserialize_with = "whole")]
    pub collision_mask: u32,
}

impl Default for SettingsRecord {
    fn default() -> Self {
        Self {
            enabled: true,
            max_length: 8.0,
            min_length: 0.0,
            mode: SavedMode::Rope,
            stiffness: 400.0,
            damping: 30.0,
            inextensible: false,
            break_force: 1500.0,
            break_window: 0.0,
            reel_max_force: f64::INFINITY,
            reel_slip_force: f64::INFINITY,
            reel_slip_length: f64::INFINITY,
            friction: 0.0,
            mass_per_length: 0.0,
            dangles: false,
            obstruction: SavedObstruction::Ignore,
            collision_mask: 1,
        }
    }
}

/// What the rope was doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct StateRecord {
    #[serde(deserialize_with = "finite")]
    pub tension: f64,
    pub taut: bool,
    #[serde(deserialize_with = "optional_amount", skip_serializing_if = "Option::is_none")]
    pub take_up_to: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winch: Option<WinchRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct WinchRecord {
    #[serde(deserialize_with = "amount")]
    pub target: f64,
    #[serde(deserialize_with = "speed", serialize_with = "or_inf")]
    pub speed: f64,
    #[serde(default, deserialize_with = "extent")]
    pub present_speed: f64,
    #[serde(default, deserialize_with = "extent")]
    pub load_weight: f64,
    #[serde(default, deserialize_with = "extent")]
    pub stuck_time: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct BendRecord {
    /// How many guides lie between end A and the bend.
    #[serde(default, deserialize_with = "whole")]
    pub leg: u32,
    /// None for one outside the root, or with no node.
    pub collider: Option<NodeKey>,
    /// Local to the collider, or in world space when there is none.
    pub position: Vector,
    /// The same point local to the root, which holds while the collider is absent or elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vector>,
    /// Where a collider with a made-up name stands, local to the root. It is found again by that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Vector>,
}

/// A simulated rope from one end or guide to the next, in world space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct StrandRecord {
    #[serde(deserialize_with = "amount")]
    pub length: f64,
    #[serde(deserialize_with = "entries")]
    pub points: Vec<Vector>,
    /// Empty at rest.
    #[serde(default, deserialize_with = "entries", skip_serializing_if = "Vec::is_empty")]
    pub velocities: Vec<Vector>,
}

saved_enum!(SavedResponse for leash_core::body::Response { Auto, Share, Anchor, Weight });
saved_enum!(SavedMode for leash_core::rope::Mode { Rope, Ratchet, Rod });
saved_enum!(SavedObstruction for leash_core::wrap::Obstruction { Ignore, Wrap, Break });
