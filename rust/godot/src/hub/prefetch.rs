//! Asks the CPU for the next ropes' memory while it works on the present one.
//!
//! With a thousand ropes little stays in the cache from one tick to the next, and every engine call
//! takes a lock, which makes the CPU wait out each miss alone.

use crate::tether::{SharedTether, Tether};

const CACHE_LINE: usize = 64;
/// About the size of a body's node in the engine. A wrong guess costs only time.
const NODE_BYTES: usize = 1280;

/// Each tether in turn. `follow` asks for what the pass will reach through a tether.
pub fn ahead(tethers: &[SharedTether], follow: impl Fn(&Tether)) -> impl Iterator<Item = &SharedTether> {
    tethers.iter().enumerate().map(move |(index, tether)| {
        tethers.get(index + 2).inspect(|&later| value(&**later));
        tethers.get(index + 1).inspect(|next| follow(&next.borrow()));
        tether
    })
}

/// A sleeping rope reads too little to gain from it.
pub fn for_solving(tether: &Tether) {
    if tether.nap.is_none() {
        tether.ends.iter().flat_map(|end| &end.site).for_each(|site| value(&**site));
        end_nodes(tether);
    }
}

pub fn for_drawing(tether: &Tether) {
    value(&*tether.drawing);
    if tether.nap.is_none() {
        end_nodes(tether);
    }
}

/// They may have been freed: a prefetch never faults.
fn end_nodes(tether: &Tether) {
    tether.ends.iter().filter_map(|end| end.node.address()).for_each(|node| bytes(node, NODE_BYTES));
}

fn value<T>(value: &T) {
    bytes(std::ptr::from_ref(value).cast(), size_of::<T>());
}

fn bytes(start: *const u8, count: usize) {
    for offset in (0..count).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}
