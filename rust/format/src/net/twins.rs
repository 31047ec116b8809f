//! How live types travel. A new value or field there does not compile until it is placed here.

use leash_core::rope::Reason;
use leash_world::grapple::Release;
use leash_world::peers::{Ownership, Peer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reason")]
pub enum SentReason {
    Disposed,
    Snapped,
    EndLost,
    Dropped,
    Unequipped,
    Obstructed,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Release")]
enum SentRelease {
    Input,
    TooFast,
    LineOfSight,
    TargetLost,
    Unequipped,
    Cut,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ownership")]
pub struct SentOwnership {
    keeper: Option<Peer>,
    shared: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SomeRelease(#[serde(with = "SentRelease")] Release);

impl SomeRelease {
    pub fn write<S: Serializer>(release: &Option<Release>, serializer: S) -> Result<S::Ok, S::Error> {
        release.map(Self).serialize(serializer)
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Release>, D::Error> {
        Ok(Option::<Self>::deserialize(deserializer)?.map(|release| release.0))
    }
}
