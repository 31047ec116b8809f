//! Keeps the main thread away from nodes that another thread is freeing.
//!
//! A game may hand a level to a worker as soon as it has left the tree, while Leash still has work to
//! do on it. So the main thread does its own work under [`hold`], and a worker [claims](claim) nodes
//! before it frees them, which waits for that work to end. The main thread cannot find a claimed node.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use godot::init::is_main_thread;
use godot::prelude::*;
use leash_world::NodeId;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};

/// Work that lasts longer is a signal handler which is waiting for the worker.
const LONGEST_WORK: Duration = Duration::from_secs(2);

/// Counts the holds inside one another.
static WORK: ReentrantMutex<Cell<u32>> = ReentrantMutex::new(Cell::new(0));
static WORK_IS_STUCK: AtomicBool = AtomicBool::new(false);
static CLAIMED: Mutex<BTreeSet<NodeId>> = Mutex::new(BTreeSet::new());
/// Spares every look-up of a node the lock.
static HAS_CLAIMS: AtomicBool = AtomicBool::new(false);

pub struct Hold(ReentrantMutexGuard<'static, Cell<u32>>);

/// No node is claimed until this is dropped. For the main thread.
pub fn hold() -> Hold {
    let depth = WORK.lock();
    depth.set(depth.get() + 1);
    Hold(depth)
}

/// As [`hold`], at the start of a tick, a frame or a deferred call. It forgets the nodes that have gone.
pub fn begin_work() -> Hold {
    if any() {
        edit(|claimed| claimed.retain(|&node| exists(node)));
    }
    hold()
}

impl Drop for Hold {
    fn drop(&mut self) {
        if self.0.replace(self.0.get() - 1) == 1 {
            WORK_IS_STUCK.store(false, Ordering::Relaxed);
        }
    }
}

fn edit(change: impl FnOnce(&mut BTreeSet<NodeId>)) {
    let mut claimed = CLAIMED.lock();
    change(&mut claimed);
    HAS_CLAIMS.store(!claimed.is_empty(), Ordering::Release);
}

/// Does nothing on the main thread. A claim lasts until its node is freed or [released](release).
pub fn claim(nodes: impl IntoIterator<Item = NodeId>) {
    if is_main_thread() {
        return;
    }
    let patience = if WORK_IS_STUCK.load(Ordering::Relaxed) { Duration::ZERO } else { LONGEST_WORK };
    let pause = WORK.try_lock_for(patience);
    WORK_IS_STUCK.store(pause.is_none(), Ordering::Relaxed);
    edit(|claimed| claimed.extend(nodes));
}

/// For one of Leash's own nodes, on which the main thread may be emitting a signal. Returns false
/// when the engine is going to refuse to free it.
pub fn claim_before_free(node: &Gd<Node>) -> bool {
    if is_main_thread() {
        return true;
    }
    let is_free = !node.is_inside_tree();
    if is_free {
        claim([NodeId(node.instance_id().to_i64() as u64)]);
    }
    is_free
}

pub fn release(node: NodeId) {
    if any() {
        edit(|claimed| _ = claimed.remove(&node));
    }
}

/// Whether a claimed node was left when the present work began.
pub fn any() -> bool {
    HAS_CLAIMS.load(Ordering::Acquire)
}

/// Whether this thread must leave the node alone.
pub fn is_off_limits(node: NodeId) -> bool {
    any() && is_main_thread() && CLAIMED.lock().contains(&node)
}

/// Safe on any thread, since it does not touch the object.
pub fn exists(node: NodeId) -> bool {
    InstanceId::try_from_i64(node.0 as i64).is_some_and(InstanceId::lookup_validity)
}
