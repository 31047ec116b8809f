//! The messages. A packet is a tag and a run of them, and is taken whole or not at all.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::twins::{SentReason, SomeRelease};
use super::{Goal, Progress, Report};
use crate::save::{BendRecord, LeashRecord, NodeKey, StyleRecord, Vector};
use leash_core::limits::Range;
use leash_core::rope::Reason;
use leash_world::grapple::Release;
use leash_world::peers::NetId;

/// Peers must have the same one. Raise it with any change to the messages.
pub const PROTOCOL: u32 = 3;

/// Starts every packet, so that a game's own packets are told apart.
const MAGIC: &[u8; 4] = b"LSH\0";
/// Bytes. A packet ends at this size if it can, and so fits one datagram.
const PACKET_SIZE: usize = 1200;

/// A part of the save format. It travels as JSON, so it passes the checks that a file does.
#[derive(Clone, Debug, PartialEq)]
pub struct Json<T>(pub T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// From the authority. All but `Piece`, `Farewell` and some `Progress` travel inside pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    /// Ends the whole state, with which each stream starts.
    Complete,
    /// The authority's LeashSync is going.
    Farewell,
    /// A style by its number; none when no rope has it any more.
    Style(u32, Option<Box<Json<StyleRecord>>>),
    /// A new rope, or new ends or settings.
    Rope {
        id: NetId,
        record: Box<Json<LeashRecord>>,
        /// Orders its holder's stack.
        since: u64,
        /// The number of the [`Request::Hook`] that made it.
        ticket: Option<u32>,
        progress: Progress,
    },
    Progress(NetId, Progress),
    Bends(NetId, Json<Vec<BendRecord>>),
    Gone {
        id: NetId,
        #[serde(with = "SentReason")]
        reason: Reason,
        /// N, for a snap.
        tension: f64,
        #[serde(serialize_with = "SomeRelease::write", deserialize_with = "SomeRelease::read")]
        release: Option<Release>,
    },
    /// The [`Request::Hook`] with this ticket was refused.
    Unhook(u32),
    Piece(Piece),
    /// The distances (m) of the grips in the rope's last record.
    Grips(NetId, Vec<f64>),
    /// A [`Request::Grip`] on this rope was refused.
    Ungrip(NetId),
    /// A rope that dangles has snapped at a distance (m), under a tension (N).
    Snap {
        id: NetId,
        distance: f64,
        tension: f64,
    },
    /// Comes before the records of the two ropes. A piece that fell at once has no id.
    Cut {
        id: NetId,
        distance: f64,
        piece: Option<NetId>,
    },
}

/// Some bytes of a [stream](super::Outgoing).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub stream: u32,
    pub offset: u64,
    pub bytes: Vec<u8>,
}

/// A follower's answer to pieces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub stream: u32,
    /// All bytes before this offset have come.
    pub offset: u64,
    /// Those after it must be sent again.
    pub has_gap: bool,
}

/// A tool, and the point that it was used on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub tool: NodeKey,
    pub target: NodeKey,
    /// Local to the target, which may have moved on by the time this arrives.
    pub offset: Vector,
}

/// From a follower.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// With its [`PROTOCOL`]. This one must stay first, and as it is.
    Hello(u32),
    Goodbye,
    Click {
        aim: Json<Aim>,
        another: bool,
    },
    /// The follower has hooked already, with a rope of this length.
    Hook {
        aim: Json<Aim>,
        length: f64,
        ticket: u32,
    },
    Untie {
        tool: Json<NodeKey>,
        id: NetId,
        end_a: bool,
    },
    LetGo {
        id: NetId,
        #[serde(with = "SentReason")]
        reason: Reason,
        #[serde(serialize_with = "SomeRelease::write", deserialize_with = "SomeRelease::read")]
        release: Option<Release>,
    },
    Reel(NetId, Option<Goal>),
    Report(NetId, Report),
    Receipt(Receipt),
    /// The follower's grip is at this distance (m) already, or has let go.
    Grip {
        id: NetId,
        grip: Json<NodeKey>,
        distance: Option<f64>,
    },
}

/// A message whose numbers can be checked once it is read.
pub trait Message: Serialize + DeserializeOwned {
    /// Tells the two directions apart.
    const KIND: u8;

    fn is_sound(&self) -> bool;
}

impl Message for News {
    const KIND: u8 = b'n';

    fn is_sound(&self) -> bool {
        match self {
            Self::Style(_, style) => style.as_ref().is_none_or(|style| style.0.check().is_ok()),
            Self::Rope { record, progress, .. } => record.0.check().is_ok() && progress.is_sound(),
            Self::Progress(_, progress) => progress.is_sound(),
            Self::Bends(_, bends) => bends.0.len() <= leash_core::wrap::MAX_BENDS,
            Self::Gone { tension, .. } => tension.is_finite(),
            Self::Grips(_, distances) => {
                distances.iter().all(|&distance| Range::NonNegative.allows(distance))
            }
            Self::Snap { distance, tension, .. } => {
                Range::NonNegative.allows(*distance) && tension.is_finite()
            }
            Self::Cut { distance, .. } => Range::NonNegative.allows(*distance),
            Self::Piece(_) | Self::Complete | Self::Farewell | Self::Unhook(_) | Self::Ungrip(_) => true,
        }
    }
}

impl Message for Request {
    const KIND: u8 = b'r';

    fn is_sound(&self) -> bool {
        match self {
            Self::Hook { length, .. } => Range::NonNegative.allows(*length),
            Self::Grip { distance, .. } => {
                distance.is_none_or(|distance| Range::NonNegative.allows(distance))
            }
            Self::Reel(_, goal) => goal.is_none_or(Goal::is_sound),
            Self::Report(_, report) => report.is_sound(),
            Self::Hello(_)
            | Self::Goodbye
            | Self::Receipt(_)
            | Self::Click { .. }
            | Self::Untie { .. }
            | Self::LetGo { .. } => true,
        }
    }
}

/// The start of the packets between the nodes that have this path on every peer.
pub fn tag_for(path: &str) -> [u8; 8] {
    // FNV-1a, since the standard hasher may differ between builds.
    let hash =
        path.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let mut tag = [0; 8];
    tag[..4].copy_from_slice(MAGIC);
    tag[4..].copy_from_slice(&hash.to_le_bytes());
    tag
}

pub fn pack<M: Message>(tag: &[u8], messages: &[M]) -> Vec<Vec<u8>> {
    let mut packets: Vec<Vec<u8>> = Vec::new();
    for message in messages {
        let bytes = postcard::to_stdvec(message).expect("every list knows its length");
        match packets.last_mut().filter(|packet| packet.len() + bytes.len() <= PACKET_SIZE) {
            Some(packet) => packet.extend(bytes),
            None => packets.push([tag, &[M::KIND], &bytes].concat()),
        }
    }
    packets
}

/// The messages in what follows a packet's tag, unless any is malformed.
pub fn unpack<M: Message>(body: &[u8]) -> Option<Vec<M>> {
    let mut rest = body.strip_prefix(&[M::KIND])?;
    let mut messages = Vec::new();
    while !rest.is_empty() {
        let message: M;
        (message, rest) = postcard::take_from_bytes(rest).ok()?;
        messages.push(message);
    }
    messages.iter().all(M::is_sound).then_some(messages)
}
