//! Keeps the end scenes of styles on their ropes. They are real nodes, so a server has them too.

use std::collections::BTreeMap;

use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;
use leash_core::drawn::Route;
use leash_world::NodeId;

use super::{Runtime, lines, read, with};
use crate::draw::style::any_has_end_scene;
use crate::draw::{Moment, RopeDrawing};
use crate::engine::claims;
use crate::engine::convert::transform_to_godot;
use crate::engine::directory::branch;
use crate::engine::node_ref::{alive, node_id};

/// The leash or the grapple that a fitting is an internal child of, and the end that it is on.
type Seat = (NodeId, usize);

pub(super) type Fittings = BTreeMap<Seat, Fitting>;

pub(super) struct Fitting {
    scene: InstanceId,
    /// None if the scene could not be instantiated.
    node: Option<NodeId>,
    /// The root's transform in its scene, and the rope's end when it was last placed.
    own: Transform3D,
    place: Transform3D,
}

struct Order {
    seat: Seat,
    scene: Gd<PackedScene>,
    place: Transform3D,
}

/// Call once the frame's ropes are drawn. This runs scripts.
pub(super) fn update() {
    if !any_has_end_scene() && read(|runtime| runtime.fittings.is_empty()) {
        return;
    }
    let (orders, mut before) = with(|runtime| (list_orders(runtime), std::mem::take(&mut runtime.fittings)));
    let mut now = Fittings::new();
    for order in orders {
        let seat = order.seat;
        let fits = |fitting: &Fitting| {
            fitting.scene == order.scene.instance_id() && fitting.node.is_none_or(claims::exists)
        };
        match before.remove(&seat) {
            Some(mut fitting) if fits(&fitting) => {
                fitting.move_to(order.place);
                now.insert(seat, fitting);
            }
            other => {
                other.iter().for_each(Fitting::discard);
                now.insert(seat, Fitting::new(order));
            }
        }
    }
    for (seat, fitting) in before {
        match alive::<Node>(seat.0) {
            Some(owner) if owner.is_inside_tree() => fitting.discard(),
            // Outside the tree it may be a worker's, so it waits there.
            _ if claims::exists(seat.0) => _ = now.insert(seat, fitting),
            _ => {}
        }
    }
    with(|runtime| runtime.fittings = now);
}

fn list_orders(Runtime { world, host, drawings, shots, spaces, clock, .. }: &mut Runtime) -> Vec<Order> {
    let (moment, mut route, mut orders) = (Moment::now(), Route::default(), Vec::new());
    let outside = &mut clock.outside(spaces, moment);
    let has_any = |drawing: &mut RopeDrawing| drawing.end_scenes().iter().any(Option::is_some);
    let mut add = |owner, drawing: &mut RopeDrawing, route: &Route, blend, is_bare: [bool; 2]| {
        let line = drawing.line(route, blend);
        let Some(places) = drawing.frames(&line).ends() else { return };
        for end in (0..2).filter(|&end| !is_bare[end]) {
            let (scene, place) = (drawing.end_scenes()[end].clone(), transform_to_godot(places[end]));
            orders.extend(scene.filter(|_| place.is_finite()).map(|scene| Order {
                seat: (owner, end),
                scene,
                place,
            }));
        }
    };
    for (id, rope) in world.ropes_in_tree() {
        let drawing = &mut drawings[id];
        if has_any(drawing) {
            lines::prepare(rope, drawing, host, outside, &mut route);
            add(rope.node, drawing, &route, moment.blend(rope), rope.path.ends.map(|end| end.is_cut));
        }
    }
    for (&grapple, shot) in shots {
        if has_any(&mut shot.drawing) {
            let route = shot.route(host, moment);
            add(grapple, &mut shot.drawing, &route, 1.0, [false; 2]);
        }
    }
    orders
}

impl Fitting {
    fn new(Order { seat: (owner, _), scene, place }: Order) -> Self {
        let mut fitting = Self { scene: scene.instance_id(), node: None, own: Transform3D::IDENTITY, place };
        // A broken scene says so itself.
        let Some(root) = scene.instantiate() else { return fitting };
        let (Ok(mut node), Some(mut owner)) = (root.clone().try_cast::<Node3D>(), alive::<Node>(owner))
        else {
            root.free();
            return fitting;
        };
        (fitting.node, fitting.own) = (Some(node_id(&node)), node.get_transform());
        // The rope's ends come interpolated already.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_as_top_level(true);
        node.set_transform(place * fitting.own);
        owner.add_child_ex(&node).internal(InternalMode::BACK).done();
        fitting.tell_renderer();
        fitting
    }

    fn node(&self) -> Option<Gd<Node3D>> {
        alive::<Node3D>(self.node?).filter(|node| node.is_inside_tree())
    }

    fn move_to(&mut self, place: Transform3D) {
        if std::mem::replace(&mut self.place, place) != place {
            self.node().into_iter().for_each(|mut node| node.set_transform(place * self.own));
            self.tell_renderer();
        }
    }

    /// The tree has already sent this frame's transforms, and the fitting would trail its rope by a frame.
    fn tell_renderer(&self) {
        let Some(root) = self.node().map(Gd::upcast::<Node>) else { return };
        let parts = branch(&root).chain([root]);
        // Particles that are simulated in world space keep their instance at the origin.
        let parts = parts.filter(|part| !part.is_class("CPUParticles3D"));
        for part in parts
            .filter_map(|part| part.try_cast::<VisualInstance3D>().ok())
            .filter(|part| part.is_inside_tree())
        {
            RenderingServer::singleton()
                .instance_set_transform(part.get_instance(), part.get_global_transform());
        }
    }

    fn discard(&self) {
        if let Some(mut node) = self.node() {
            node.queue_free();
            node.hide();
        }
    }
}
