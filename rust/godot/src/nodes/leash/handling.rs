//! The methods of Leash that take a distance: metres of unstretched rope from end A.

use godot::prelude::*;
use leash_core::limits::Range;
use leash_world::Push;

use super::*;
use crate::engine::bodies::Movable;
use crate::engine::convert::{to_core, to_godot};
use crate::engine::threads::{may_act, may_look};
use crate::engine::validate::{Finite, check};
use crate::runtime::rulers;

/// kg of rope that a push on slack rope is taken to move, and the most speed (m/s) that it gives that.
const PUSHED_MASS: f64 = 0.2;
const FASTEST_PUSH: f64 = 20.0;

#[godot_api(secondary)]
impl Leash {
    /// The tension of the last tick `distance` metres from end A, in newtons. Grips, friction and weight
    /// make it differ along the rope. Every distance is one of unstretched rope, and is held within 0 and
    /// `max_length`.
    #[func]
    fn get_tension_at(&self, distance: f64) -> f64 {
        let distance = self.on_rope(distance).filter(|_| may_look(&self.to_gd(), "get_tension_at"));
        distance.map_or(0.0, |distance| self.view(|rope| rope.tension_at(distance)))
    }

    /// The point of the drawn rope at a distance, in world space.
    #[func]
    fn get_position_at(&self, distance: f64) -> Vector3 {
        let Some(distance) = self.on_rope(distance).filter(|_| may_look(&self.to_gd(), "get_position_at"))
        else {
            return Vector3::ZERO;
        };
        rulers::of(self.rope).position_at(distance).map_or_else(|| self.end_position(A), to_godot)
    }

    /// The velocity of the rope itself at a distance, including its running through guides.
    #[func]
    fn get_velocity_at(&self, distance: f64) -> Vector3 {
        let distance = self.on_rope(distance).filter(|_| may_act(&self.to_gd(), "get_velocity_at"));
        distance.map_or(Vector3::ZERO, |distance| to_godot(self.edit(|rope| rope.velocity_at(distance))))
    }

    /// The distance at which the drawn rope comes nearest to a point in world space.
    #[func]
    fn get_closest_distance(&self, world_point: Vector3) -> f64 {
        let point = check(&self.to_gd(), "world_point", world_point, Finite);
        let point = point.filter(|_| may_look(&self.to_gd(), "get_closest_distance"));
        point.map_or(0.0, |point| rulers::of(self.rope).closest_distance(to_core(point)))
    }

    /// The `LeashGrip` nodes that hold it, from A to B.
    #[func]
    fn get_grips(&self) -> Array<Gd<Node3D>> {
        self.view(|rope| rope.path.grips().collect::<Vec<_>>()).into_iter().filter_map(alive).collect()
    }

    /// Strikes the rope at a distance, with an impulse in newton seconds. A taut rope passes it on to the
    /// bodies on either side. On slack rope it moves only a simulated drawing.
    #[func]
    fn apply_impulse(&self, impulse: Vector3, distance: f64) {
        let Some(impulse) = check(&self.to_gd(), "impulse", impulse, Finite).map(to_core) else { return };
        let Some(distance) = self.on_rope(distance).filter(|_| may_act(&self.to_gd(), "apply_impulse"))
        else {
            return;
        };
        let Some(pushes) = self.edit(|rope| rope.share_impulse(impulse, distance)) else {
            let velocity = (impulse / PUSHED_MASS).clamp_length_max(FASTEST_PUSH);
            let place = rulers::of(self.rope).position_at(distance);
            place.and_then(|place| ropes::with_drawing(self.rope, |drawing| drawing.push(place, velocity)));
            return;
        };
        for Push { body, point, impulse } in pushes {
            let mass = runtime::read(|runtime| Some(runtime.world.body(body)?.settings.mass));
            let movable = alive::<Node>(body).as_ref().and_then(Movable::of);
            movable.zip(mass).into_iter().for_each(|(body, mass)| body.push(impulse, point, mass));
        }
    }

    /// Cuts the rope at a distance. This leash keeps end A's side. The rest is a new sibling, which is
    /// returned after `split`. Both dangle, and keep their guides, bends, grips and motion. Within 5 cm of
    /// an end it only unties that end, and returns null.
    #[func(gd_self)]
    fn cut(this: Gd<Self>, distance: f64) -> Option<Gd<Leash>> {
        let distance = this.bind().on_rope(distance).filter(|_| may_act(&this, "cut"))?;
        let rope = this.bind().rope;
        let piece = cutting::cut(rope, distance);
        signals::flush();
        alive(piece?)
    }
}

impl Leash {
    fn on_rope(&self, distance: f64) -> Option<f64> {
        let distance = check(&self.to_gd(), "distance", distance.clamp(-1e9, 1e9), Range::Finite)?;
        Some(distance.clamp(0.0, self.settings().max_length))
    }
}
