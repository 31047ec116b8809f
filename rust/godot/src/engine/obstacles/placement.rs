//! Reads where one shape of a body is.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{CollisionObject3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use leash_core::solid::{Obstacle, ObstacleId};

use super::fixtures::Fixture;
use super::probe::ShapeHit;
use super::solids::{Solids, Source};
use crate::engine::convert::to_affine;
use crate::engine::departures;
use crate::engine::node_ref::{NodeRef, node_id};

/// What all the shapes of one body share, for one tick.
pub(super) struct PlacedBody {
    transform: Transform3D,
    /// CSG, GridMap and bodies made on the server have none.
    node: Option<Gd<CollisionObject3D>>,
    collider: NodeRef,
}

impl PlacedBody {
    /// `None` for a soft body, and for one that has left the tree.
    pub fn read(hit: &ShapeHit) -> Option<Self> {
        let named = hit.node();
        named.iter().map(node_id).for_each(departures::follow_when_out);
        let node = named.clone().and_then(|named| named.try_cast::<CollisionObject3D>().ok());
        let node = node.filter(|node| node.get_rid() == hit.body);
        // The server learns of a script's move a tick late, and tie points follow nodes. So the node
        // is asked, unless the body was made on the server and only carries its name.
        let leads =
            |named: &Gd<Node3D>| node.is_some() || named.is_class("CSGShape3D") || named.is_class("GridMap");
        let transform = match named.clone().filter(leads) {
            Some(named) => named.is_inside_tree().then(|| named.get_global_transform())?,
            None if hit.is_soft() => return None,
            None => {
                PhysicsServer3D::singleton().body_get_state(hit.body, BodyState::TRANSFORM).try_to().ok()?
            }
        };
        Some(Self { transform, node, collider: named.into() })
    }

    /// `None` unless it is a static body with a node of its own, and `obstacle` is its only shape.
    pub fn as_fixture(&self, body: Rid, obstacle: &Obstacle) -> Option<Fixture> {
        let server = PhysicsServer3D::singleton();
        let is_fixture = self.node.is_some()
            && server.body_get_shape_count(body) == 1
            && server.body_get_mode(body) == BodyMode::STATIC;
        is_fixture.then(|| Fixture {
            body,
            node: self.collider.clone(),
            place: self.transform,
            in_body: server.body_get_shape_transform(body, 0),
            obstacle: obstacle.clone(),
        })
    }

    /// `None` for a shape that is disabled, or that nothing can rest on.
    pub fn place(&self, hit: &ShapeHit, solids: &mut Solids, is_jolt: bool) -> Option<Obstacle> {
        let owner = match &self.node {
            Some(node) => Some(ShapeOwner::find(node.clone(), hit.shape)?),
            None => None,
        };
        let server = PhysicsServer3D::singleton();
        let shape = server.body_get_shape(hit.body, hit.shape);
        let in_body = server.body_get_shape_transform(hit.body, hit.shape);

        // A shape's index shifts when another is removed, so its name is made of what lasts.
        let mut name = DefaultHasher::new();
        (hit.body, shape).hash(&mut name);
        match &owner {
            Some(owner) => owner.id.hash(&mut name),
            None => in_body.origin.to_array().map(f32::to_bits).hash(&mut name),
        }
        let id = ObstacleId { collider: hit.collider, shape: name.finish() };
        let solid = solids.get(shape, || Source {
            resource: owner.and_then(|owner| owner.resource(shape)),
            collider: self.collider.cloned(),
            is_jolt,
        })?;
        Obstacle::new(id, solid, to_affine(self.transform) * to_affine(in_body))
    }
}

/// What a CollisionShape3D or CollisionPolygon3D is to its body.
struct ShapeOwner {
    body: Gd<CollisionObject3D>,
    id: u32,
}

impl ShapeOwner {
    fn find(body: Gd<CollisionObject3D>, shape: i32) -> Option<Self> {
        let id = body.shape_find_owner(shape);
        (!body.is_shape_owner_disabled(id)).then_some(Self { body, id })
    }

    fn resource(&self, shape: Rid) -> Option<Gd<Shape3D>> {
        (0..self.body.shape_owner_get_shape_count(self.id))
            .filter_map(|index| self.body.shape_owner_get_shape(self.id, index))
            .find(|resource| resource.get_rid() == shape)
    }
}
