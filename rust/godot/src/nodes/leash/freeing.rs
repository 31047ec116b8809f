//! What happens when a Leash is freed: `disposed` goes out while the node still exists.

use std::time::{Duration, Instant};

use godot::init::is_main_thread;
use godot::prelude::*;

use super::*;
use crate::engine::claims;

/// Nothing tells when a worker is done with a leash that it freed by itself, and not with its parent.
const WORKER_TIME: Duration = Duration::from_millis(500);

impl Leash {
    pub(super) fn before_free(&mut self) {
        let id = self.id;
        if !is_main_thread() {
            return self.before_free_on_a_worker();
        } else if self.dying {
            // A handler is freeing it again. This cancels both frees, so it is queued instead.
            self.base_mut().cancel_free();
            return tree::defer(move || free_if_alive(id));
        }
        runtime::with(|runtime| runtime.survivors.remove(&id));
        if tree::in_editor() {
            return;
        }
        ropes::dispose(self.rope, Reason::Disposed);
        if tree::is_quitting() {
            return;
        }
        // With an ancestor half freed, a handler that touched it would crash the game.
        let goes_with_ancestor = self.base().get_parent().is_some() && !self.base().is_inside_tree();
        let is_announced = self.view(|rope| rope.announced);
        if is_announced || !goes_with_ancestor && signals::can_flush() {
            self.take_leave(is_announced);
            // A parent that is adding or removing another child lets none go, and would keep a freed one.
            if self.base().get_parent().is_none() {
                return;
            }
        }
        // The leash lives on until the end of the frame.
        self.base_mut().cancel_free();
        tree::defer(move || finish(id));
    }

    /// Out of its parent first, so that a `disposed` handler may free that.
    fn take_leave(&mut self, is_announced: bool) {
        let (id, this) = (self.id, self.to_gd());
        self.dying = true;
        self.reentrantly(|_| {
            this.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&this));
            if !is_announced {
                signals::flush_all_of(id);
            }
        });
        self.dying = false;
    }

    /// A leash that somebody listens to lives on, alone, until the main thread has told them.
    fn before_free_on_a_worker(&mut self) {
        let id = self.id;
        if self.base().is_inside_tree() {
            // The engine refuses this, and says so.
            return;
        }
        let is_awaited = self.base().has_connections("disposed") && !self.view(|rope| rope.announced);
        if is_awaited && !tree::in_editor() && !tree::is_quitting() {
            let (parent, since) = (self.base().get_parent().as_ref().map(node_id), Instant::now());
            self.base_mut().cancel_free();
            runtime::with(|runtime| runtime.survivors.insert(id));
            signals::when_idle(move || finish_after_worker(id, parent, since));
        } else if self.view(|rope| rope.is_bound()) {
            claims::claim([id]);
        }
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        let rope = self.rope;
        if is_main_thread() || !self.view(|rope| rope.is_bound()) {
            ropes::remove(rope);
        } else {
            // It may have a mesh, and ends that are in the tree.
            signals::when_idle(move || ropes::remove(rope));
        }
    }
}

fn finish_after_worker(id: NodeId, parent: Option<NodeId>, since: Instant) {
    // It was claimed with its branch, and is not going with that.
    claims::release(id);
    let branch_is_gone = parent.is_some_and(|parent| !claims::exists(parent)) && !claims::any();
    if branch_is_gone || since.elapsed() > WORKER_TIME {
        free_if_alive(id);
    } else if claims::exists(id) {
        tree::after(0.0, move || finish_after_worker(id, parent, since));
    }
}

fn finish(leash: NodeId) {
    signals::flush();
    free_if_alive(leash);
}

fn free_if_alive(leash: NodeId) {
    alive::<Node>(leash).into_iter().for_each(Gd::free);
}
