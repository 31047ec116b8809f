//! The methods of Leash that tell of the drawn rope.

use godot::classes::ImmediateMesh;
use godot::prelude::*;
use leash_core::drawn::{Line, Route};

use super::*;
use crate::convert::{to_core, to_godot};
use crate::drawing::{self, Moment, read_route};
use crate::refuse::{Finite, check, refuse};

#[godot_api(secondary)]
impl Leash {
    /// The centre line of the drawn rope in world space, from A to B. It is right even when nobody
    /// sees the rope. After a snap it holds one half, then the other.
    #[func]
    fn get_rope_points(&self) -> PackedVector3Array {
        self.line().points.into_iter().map(to_godot).collect()
    }

    /// The place on the drawn rope `ratio` of the way from A to B, with -Z towards B and Y as near
    /// to up as it can be. The ratio is held within 0 and 1.
    #[func]
    fn sample_transform(&self, ratio: f64) -> Transform3D {
        if ratio.is_nan() {
            refuse(&self.to_gd(), "ratio", ratio, "a number from 0 to 1");
            return Transform3D::IDENTITY;
        }
        let at_end = || Transform3D::IDENTITY.translated(self.end_position(tether::A));
        drawing::transform_at(&self.line(), ratio).unwrap_or_else(at_end)
    }

    /// The ratio at which `sample_transform()` comes nearest to a point in world space.
    #[func]
    fn get_closest_ratio(&self, world_point: Vector3) -> f64 {
        let point = check(&self.to_gd(), "world_point", world_point, Finite);
        point.map_or(0.0, |point| self.line().closest_ratio(to_core(point)))
    }

    /// The rope's mesh, with its vertices in world space. From this call on it is updated at the end
    /// of every frame in which the rope moves, whether or not a camera sees it.
    #[func]
    fn get_mesh(&self) -> Gd<ImmediateMesh> {
        self.tether.borrow_mut().drawing.lend_mesh()
    }

    /// For tests and benchmarks: updates every visible rope's mesh, even off screen or headless, and
    /// turns level of detail off.
    #[func]
    fn set_drawing_forced(forced: bool) {
        drawing::force_drawing(forced);
    }

    /// Whether `set_drawing_forced()` is in force.
    #[func]
    fn is_drawing_forced() -> bool {
        drawing::is_drawing_forced()
    }
}

impl Leash {
    fn line(&self) -> Line {
        let (tether, moment) = (&mut *self.tether.borrow_mut(), Moment::now());
        let mut route = Route::default();
        read_route(tether, moment, &mut route);
        let blend = moment.blend(tether);
        tether.drawing.line(&route, blend)
    }

    /// Tells the drawing which world it is seen in, if any.
    pub(super) fn note_visibility(&self) {
        let node = self.base();
        let world =
            (node.is_inside_tree() && node.is_visible_in_tree()).then(|| node.get_world_3d()).flatten();
        self.tether.borrow_mut().drawing.scenario = world.map(|world| world.get_scenario());
    }
}
