//! Names for things. An id of something that has gone finds nothing, even once its slot is reused.

slotmap::new_key_type! {
    pub struct RopeId;
    pub struct BodyId;
    /// Ropes and bodies that sleep together. The group lasts as long as their sleep.
    pub struct GroupId;
    /// A multiplayer connection.
    pub struct SessionId;
}

/// The host's name for a node. It is also the name of a collider in `leash_core`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

/// The host's name for a physics space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpaceId(pub u64);
