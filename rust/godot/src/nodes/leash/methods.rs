//! The methods of Leash. Those that emit signals take the node unbound, so that a handler may free it.

use glam::Vec3;
use godot::prelude::*;
use leash_core::limits::Range;
use leash_core::polyline::path_length;
use leash_core::rope::Reason;
use leash_world::path::{A, B};

use super::*;
use crate::engine::convert::{to_godot, to_pose, to_single};
use crate::engine::node_ref::object_of;
use crate::engine::threads::{may_act, may_change, may_look};
use crate::engine::validate::{Finite, InTree, NotNull, check};
use crate::runtime::statistics;

#[godot_api(secondary)]
impl Leash {
    /// A new leash of `length` metres between the origins of two nodes. Add it to the tree to make
    /// it pull.
    #[func]
    fn between(a: Option<Gd<Node3D>>, b: Option<Gd<Node3D>>, length: f64) -> Gd<Leash> {
        let leash = Leash::new_alloc();
        let ends = [("a", a), ("b", b)].map(|(name, node)| check(&leash, name, node, NotNull));
        let length = check(&leash, "length", length, Range::NonNegative);
        leash.bind().edit(|rope| {
            length.into_iter().for_each(|length| rope.set_length(length));
            rope.path.ends.iter_mut().zip(ends).for_each(|(end, node)| end.node = node.as_ref().map(node_id));
        });
        leash
    }

    /// Ties the first end to `target`, at a point in world space.
    #[func(gd_self)]
    fn configure_endpoint_a_on_object(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        if !may_act(&this, "configure_endpoint_a_on_object") {
            return;
        }
        Self::tie_end(&this, A, target, world_point);
    }

    /// Ties the second end to `target`, at a point in world space.
    #[func(gd_self)]
    fn configure_endpoint_b_on_object(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        if !may_act(&this, "configure_endpoint_b_on_object") {
            return;
        }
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
        if !may_change(&this, "configure_endpoint_b_on_player_hand") {
            return;
        }
        if let Some(muzzle) = check(&this, "muzzle", muzzle, NotNull) {
            Self::change(&this, |rope| rope.put_in_hand(node_id(&muzzle), player_body.as_ref().map(node_id)));
        }
    }

    /// Takes the second end out of the hand and ties it to `target`, at a point in world space.
    #[func(gd_self)]
    fn terminate_hand_end_onto(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) {
        if !may_act(&this, "terminate_hand_end_onto") {
            return;
        }
        Self::tie_end(&this, B, target, world_point);
    }

    /// Whether the second end is in a hand.
    #[func]
    fn is_held(&self) -> bool {
        self.view(|rope| rope.is_in_hand())
    }

    /// Whether an end is on the node's body, or on the node itself when it has none.
    #[func]
    fn references_object(&self, node: Option<Gd<Node>>) -> bool {
        if !may_look(&self.to_gd(), "references_object") {
            return false;
        }
        let node = check(&self.to_gd(), "node", node, NotNull);
        node.is_some_and(|node| self.view(|rope| rope.path.has_end_on(node_id(&object_of(&node)), rope.host)))
    }

    /// The first tie point in world space, or the leash's own position while that end is unset.
    #[func]
    fn get_end_a_position(&self) -> Vector3 {
        if !may_look(&self.to_gd(), "get_end_a_position") {
            return Vector3::ZERO;
        }
        self.end_position(A)
    }

    /// The second tie point in world space, or the leash's own position while that end is unset.
    #[func]
    fn get_end_b_position(&self) -> Vector3 {
        if !may_look(&self.to_gd(), "get_end_b_position") {
            return Vector3::ZERO;
        }
        self.end_position(B)
    }

    /// The greatest tension of the last tick, in newtons. It is negative while a rod pushes.
    #[func]
    fn get_tension(&self) -> f64 {
        self.view(|rope| rope.state.tension)
    }

    /// Whether the rope is at its full length.
    #[func]
    fn is_taut(&self) -> bool {
        self.view(|rope| rope.state.taut)
    }

    /// The length of the load's path, in metres.
    #[func]
    fn get_span(&self) -> f64 {
        if !may_look(&self.to_gd(), "get_span") {
            return 0.0;
        }
        path_length(self.view(|rope| rope.path.present_points(rope.host)))
    }

    /// The corners of the load's path in world space: end A, the guides and bends, and end B.
    #[func]
    fn get_path_points(&self) -> PackedVector3Array {
        if !may_look(&self.to_gd(), "get_path_points") {
            return PackedVector3Array::new();
        }
        self.view(|rope| rope.path.present_points(rope.host)).into_iter().map(to_godot).collect()
    }

    /// Winches `max_length` to `length` metres at `speed` metres a second, easing in and out.
    #[func]
    fn reel_to(&self, length: f64, speed: f64) {
        if !may_change(&self.to_gd(), "reel_to") {
            return;
        }
        let this = self.to_gd();
        let Some(length) = check(&this, "length", length, Range::NonNegative) else { return };
        let Some(speed) = check(&this, "speed", speed, Range::Speed) else { return };
        self.edit(|rope| rope.reel_to(length, speed));
    }

    /// Stops the winch where it is, at once. A rising load flies on and jerks the rope as it falls back, so
    /// for a gentle stop call `reel_to()` with a length that is a little way ahead.
    #[func]
    fn stop_reel(&self) {
        if !may_change(&self.to_gd(), "stop_reel") {
            return;
        }
        self.edit(|rope| rope.state.winch = None);
    }

    /// Whether the winch is running or stalled.
    #[func]
    fn is_reeling(&self) -> bool {
        self.view(|rope| rope.state.winch.is_some())
    }

    /// Call after teleporting an end. It forgets motion and bends, so that the jump adds no speed.
    #[func]
    fn reset(&self) {
        if !may_change(&self.to_gd(), "reset") {
            return;
        }
        self.edit(|rope| rope.forget_motion());
        ropes::with_drawing(self.rope, |drawing| drawing.reset());
    }

    /// Snaps the rope, as an overload would.
    #[func(gd_self)]
    fn snap(this: Gd<Self>) {
        if !may_act(&this, "snap") {
            return;
        }
        this.bind().edit(|rope| rope.snap(rope.state.tension));
        signals::flush();
    }

    /// Removes the leash, with `REASON_DISPOSED`.
    #[func(gd_self)]
    fn dispose(this: Gd<Self>) {
        if !may_act(&this, "dispose") {
            return;
        }
        let rope = this.bind().rope;
        if !ropes::is_only_watched(rope) {
            ropes::dispose(rope, Reason::Disposed);
        }
        signals::flush();
    }

    /// What all ropes cost: `ropes`, `awake_ropes` and the last tick's `solver_usec`, and the
    /// running totals `mesh_builds`, `mesh_updates`, `mesh_moves` and `links_placed`.
    #[func]
    fn get_statistics() -> VarDictionary {
        statistics::to_dictionary()
    }
}

impl Leash {
    fn change(this: &Gd<Self>, change: impl FnOnce(&mut RopeMut)) {
        let rope = this.bind().rope;
        ropes::rebind(rope, change);
        signals::flush();
    }

    fn tie_end(this: &Gd<Self>, end: usize, target: Option<Gd<Node3D>>, world_point: Vector3) {
        if let Some((target, offset)) = tie_point(this, target, world_point) {
            Self::change(this, |rope| rope.tie(end, Some(node_id(&target)), offset));
        }
    }

    pub(super) fn end_position(&self, end: usize) -> Vector3 {
        let own = || {
            if self.base().is_inside_tree() {
                self.base().get_global_position()
            } else {
                self.base().get_position()
            }
        };
        let tied =
            self.view(|rope| rope.path.ends[end].position(rope.host).or(rope.path.ends[end].last_position));
        tied.map_or_else(own, to_godot)
    }
}

/// Checks a method's target and point, and gives the point local to the target.
pub fn tie_point(
    caller: &Gd<impl Inherits<Object>>,
    target: Option<Gd<Node3D>>,
    world_point: Vector3,
) -> Option<(Gd<Node3D>, Vec3)> {
    let target = check(caller, "target", target, InTree)?;
    let world_point = check(caller, "world_point", world_point, Finite)?;
    // A node scaled to nothing has only its origin.
    let offset = to_pose(target.get_global_transform()).to_local(to_single(world_point)).unwrap_or_default();
    Some((target, offset))
}
