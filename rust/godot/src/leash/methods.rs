//! The methods of Leash. Those that emit signals take the node unbound, so that a handler may free it.

use godot::prelude::*;
use leash_core::limits::Range;
use leash_core::rope::Reason;
use leash_core::scene::path_length;

use super::*;
use crate::convert::to_godot;
use crate::node_ref::{NodeRef, object_of};
use crate::refuse::{Finite, InTree, NotNull, check};
use crate::tether::{A, B};

#[godot_api(secondary)]
impl Leash {
    /// A new leash of `length` metres between the origins of two nodes. Add it to the tree to make
    /// it pull.
    #[func]
    fn between(a: Option<Gd<Node3D>>, b: Option<Gd<Node3D>>, length: f64) -> Gd<Leash> {
        let mut leash = Leash::new_alloc();
        let ends = [("a", a), ("b", b)].map(|(name, node)| check(&leash, name, node, NotNull));
        let length = check(&leash, "length", length, Range::NonNegative);
        let mut bound = leash.bind_mut();
        length.into_iter().for_each(|length| bound.set_max_length(length));
        for (end, node) in bound.tether.borrow_mut().ends.iter_mut().zip(ends) {
            end.node = node.into();
        }
        drop(bound);
        leash
    }

    /// Ties the first end to `target`, at a point in world space.
    #[func(gd_self)]
    fn configure_endpoint_a_on_object(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        Self::tie_end(&this, A, target, world_point);
    }

    /// Ties the second end to `target`, at a point in world space.
    #[func(gd_self)]
    fn configure_endpoint_b_on_object(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        Self::tie_end(&this, B, target, world_point);
    }

    /// Puts the second end in a hand. The rope ends at `muzzle`, and `player_body`, which may be
    /// null, takes the pull at its centre of mass so that it never tips over.
    #[func(gd_self)]
    fn configure_endpoint_b_on_player_hand(
        this: Gd<Self>,
        muzzle: Option<Gd<Node3D>>,
        player_body: Option<Gd<Node3D>>,
    ) {
        if let Some(muzzle) = check(&this, "muzzle", muzzle, NotNull) {
            Self::change(&this, |tether| tether.put_in_hand(&muzzle, player_body));
        }
    }

    /// Takes the second end out of the hand and ties it to `target`, at a point in world space.
    #[func(gd_self)]
    fn terminate_hand_end_onto(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        Self::tie_end(&this, B, target, world_point);
    }

    /// Whether the second end is in a hand.
    #[func]
    fn is_held(&self) -> bool {
        self.tether.borrow().is_in_hand()
    }

    /// Whether an end is on the node's body, or on the node itself when it has none.
    #[func]
    fn references_object(&self, node: Option<Gd<Node>>) -> bool {
        let node = check(&self.to_gd(), "node", node, NotNull);
        node.is_some_and(|node| self.tether.borrow().has_end_on(&object_of(&node)))
    }

    /// The first tie point in world space, or the leash's own position while that end is unset.
    #[func]
    fn get_end_a_position(&self) -> Vector3 {
        self.end_position(A)
    }

    /// The second tie point in world space, or the leash's own position while that end is unset.
    #[func]
    fn get_end_b_position(&self) -> Vector3 {
        self.end_position(B)
    }

    /// The tension of the last tick, in newtons. It is negative while a rod pushes.
    #[func]
    fn get_tension(&self) -> f64 {
        self.tether.borrow().rope.tension
    }

    /// Whether the rope is at its full length.
    #[func]
    fn is_taut(&self) -> bool {
        self.tether.borrow().rope.taut
    }

    /// The length of the load's path, in metres.
    #[func]
    fn get_span(&self) -> f64 {
        path_length(self.tether.borrow().present_path())
    }

    /// The corners of the load's path in world space: end A, the guides and bends, and end B.
    #[func]
    fn get_path_points(&self) -> PackedVector3Array {
        self.tether.borrow().present_path().into_iter().map(to_godot).collect()
    }

    /// Winches `max_length` to `length` metres at `speed` metres a second, easing in and out.
    #[func]
    fn reel_to(&self, length: f64, speed: f64) {
        let this = self.to_gd();
        let Some(length) = check(&this, "length", length, Range::NonNegative) else { return };
        let Some(speed) = check(&this, "speed", speed, Range::Speed) else { return };
        let mut tether = self.tether.borrow_mut();
        tether.rope.reel_to(length, speed);
        tether.stir();
    }

    /// Stops the winch where it is.
    #[func]
    fn stop_reel(&self) {
        self.tether.borrow_mut().rope.winch = None;
    }

    /// Whether the winch is running or stalled.
    #[func]
    fn is_reeling(&self) -> bool {
        self.tether.borrow().rope.winch.is_some()
    }

    /// Call after teleporting an end. It forgets motion and bends, so that the jump adds no speed.
    #[func]
    fn reset(&self) {
        self.tether.borrow_mut().forget_motion();
        self.tether.borrow_mut().drawing.reset();
    }

    /// Snaps the rope, as an overload would.
    #[func(gd_self)]
    fn snap(this: Gd<Self>) {
        let shared = this.bind().tether();
        let tension = shared.borrow().rope.tension;
        tether::snap(&shared, tension);
        signals::flush();
    }

    /// Removes the leash, with `REASON_DISPOSED`.
    #[func(gd_self)]
    fn dispose(this: Gd<Self>) {
        let shared = this.bind().tether();
        if !shared.borrow().is_only_watched() {
            tether::dispose(&shared, Reason::Disposed);
        }
        signals::flush();
    }

    /// What all ropes cost: `ropes`, `awake_ropes` and the last tick's `solver_usec`, and the
    /// running totals `mesh_builds`, `mesh_updates` and `mesh_moves`.
    #[func]
    fn get_statistics() -> VarDictionary {
        hub::statistics::to_dictionary()
    }
}

impl Leash {
    fn change(this: &Gd<Self>, change: impl FnOnce(&mut Tether)) {
        let shared = this.bind().tether();
        change(&mut shared.borrow_mut());
        tether::retie(&shared);
        signals::flush();
    }

    fn tie_end(this: &Gd<Self>, end: usize, target: Option<Gd<Node3D>>, world_point: Vector3) {
        if let Some((target, offset)) = tie_point(this, target, world_point) {
            Self::change(this, |tether| tether.fasten(end, NodeRef::to(&target), offset));
        }
    }

    pub(super) fn end_position(&self, end: usize) -> Vector3 {
        let end = &self.tether.borrow().ends[end];
        let own = || {
            if self.base().is_inside_tree() {
                self.base().get_global_position()
            } else {
                self.base().get_position()
            }
        };
        end.position().or(end.last_position).map_or_else(own, to_godot)
    }
}

/// Checks a method's target and point, and gives the point local to the target.
pub fn tie_point(
    caller: &Gd<impl Inherits<Object>>,
    target: Option<Gd<Node3D>>,
    world_point: Vector3,
) -> Option<(Gd<Node3D>, Vector3)> {
    let target = check(caller, "target", target, InTree)?;
    let world_point = check(caller, "world_point", world_point, Finite)?;
    let transform = target.get_global_transform();
    // A node scaled to nothing has only its origin.
    let invertible = transform.basis.determinant().is_normal();
    let offset =
        if invertible { transform.basis.inverse() * (world_point - transform.origin) } else { Vector3::ZERO };
    Some((target, offset))
}
