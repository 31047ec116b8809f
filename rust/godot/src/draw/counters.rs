//! Counts of the work done on meshes.

use std::sync::atomic::{AtomicU64, Ordering};

/// How many ropes have lent their mesh to a script. With none, a server need not look at any rope.
pub(super) static LENT_MESHES: AtomicU64 = AtomicU64::new(0);
pub(super) static LINKS_PLACED: AtomicU64 = AtomicU64::new(0);
pub(super) static MESH_BUILDS: AtomicU64 = AtomicU64::new(0);
pub(super) static MESH_MOVES: AtomicU64 = AtomicU64::new(0);
pub(super) static MESH_UPDATES: AtomicU64 = AtomicU64::new(0);

/// Running totals, by name.
pub fn statistics() -> [(&'static str, i64); 4] {
    [
        ("mesh_builds", &MESH_BUILDS),
        ("mesh_updates", &MESH_UPDATES),
        ("mesh_moves", &MESH_MOVES),
        ("links_placed", &LINKS_PLACED),
    ]
    .map(|(name, count)| (name, count.load(Ordering::Relaxed) as i64))
}
