//! Asks the CPU for memory before it is needed. With a thousand ropes little stays in the cache from one
//! tick to the next, and each engine call takes a lock, which makes the CPU wait out each miss alone.

use std::ops::Range;
use std::ptr;

const CACHE_LINE: usize = 64;

#[inline(always)]
pub fn value<T: ?Sized>(value: &T) {
    bytes(ptr::from_ref(value).addr(), 0..size_of_val(value));
}

/// Any address will do: this never faults.
#[inline(always)]
pub fn bytes(address: usize, offsets: Range<usize>) {
    for line in 0..offsets.len() / CACHE_LINE + 1 {
        let place = address.wrapping_add(offsets.start + line * CACHE_LINE);
        branches::prefetch_read_data::<u8, 0>(ptr::without_provenance(place));
    }
}
