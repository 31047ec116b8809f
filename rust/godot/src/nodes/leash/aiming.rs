//! The methods of Leash that find ropes.

use godot::classes::World3D;
use godot::init::is_main_thread;
use godot::prelude::*;
use leash_core::drawn::Ray;
use leash_core::limits::Range;

use super::Leash;
use crate::engine::convert::{to_core, to_godot};
use crate::engine::threads::complaint;
use crate::engine::validate::{Finite, Rule};
use crate::runtime::{rays, ropes};

#[godot_api(secondary)]
impl Leash {
    /// Every leash in `world` that is in the tree and not disposed, in their order of entry.
    #[func]
    fn get_all(world: Option<Gd<World3D>>) -> Array<Gd<Leash>> {
        let world = usable_world("get_all", world);
        world.iter().flat_map(rays::ropes_in).filter_map(ropes::node_of).collect()
    }

    /// The first drawn rope whose surface is within `radius` metres of the line from `from` to `to`:
    /// its `leash`, the `position` on its centre line, and that point's `distance` in metres of rope
    /// from end A. It is empty if there is none. Colliders do not stop the ray. A rope whose end has
    /// just been teleported is found from the next tick on, or after `reset()`.
    #[func]
    fn intersect_ray(
        world: Option<Gd<World3D>>,
        from: Vector3,
        to: Vector3,
        #[opt(default = 0.0)] radius: f64,
    ) -> VarDictionary {
        let hit = usable_world("intersect_ray", world).and_then(|world| {
            let (from, to) = (ray_argument("from", from, Finite)?, ray_argument("to", to, Finite)?);
            let radius = ray_argument("radius", radius, Range::NonNegative)?;
            rays::cast(&world, &Ray::new(to_core(from), to_core(to), radius), &[])
        });
        let mut answer = VarDictionary::new();
        if let Some(hit) = hit {
            answer.set("leash", &ropes::node_of::<Leash>(hit.rope).to_variant());
            answer.set("distance", hit.distance);
            answer.set("position", to_godot(hit.position));
        }
        answer
    }
}

fn usable_world(method: &str, world: Option<Gd<World3D>>) -> Option<Gd<World3D>> {
    if !is_main_thread() {
        godot_error!("Leash: {}.", complaint(method));
        return None;
    } else if world.is_none() {
        godot_error!("Leash.{method}: world must be a World3D, not null.");
    }
    world
}

/// As `validate::check`, with no node to name.
fn ray_argument<V, R: Rule<V>>(name: &str, value: V, rule: R) -> Option<R::Checked> {
    let refuse =
        |(value, allowed)| godot_error!("Leash.intersect_ray: {name} must be {allowed}, not {value}.");
    rule.apply(value).map_err(refuse).ok()
}
