//! Which bodies a joint holds, and where in each. The engine knows both, and tells neither.

use godot::classes::{Joint3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, PinJoint3D, Skeleton3D};
use godot::prelude::*;
use leash_world::NodeId;

use crate::engine::node_ref::{lineage, node_id};
use crate::engine::version;

#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    /// None is the world.
    pub bodies: [Option<NodeId>; 2],
    /// The joint's frame in each of them.
    pub frames: [Transform3D; 2],
    /// The frames were taken before the bodies could move, so they tell how far a limit is.
    pub is_exact: bool,
    /// Of `node_a` and `node_b`.
    pub path_hashes: [u32; 2],
}

pub fn path_hashes(joint: &Joint3D) -> [u32; 2] {
    [joint.get_node_a().hash_u32(), joint.get_node_b().hash_u32()]
}

/// The joint, or the world, without any scale.
pub fn frame_of(body: Option<&Gd<PhysicsBody3D>>) -> Transform3D {
    body.map_or(Transform3D::IDENTITY, |body| unscaled(body.get_global_transform()))
}

fn unscaled(transform: Transform3D) -> Transform3D {
    if transform.basis.determinant().is_normal() {
        transform.orthonormalized()
    } else {
        Transform3D::IDENTITY
    }
}

impl Record {
    fn between(bodies: &[Option<Gd<PhysicsBody3D>>; 2], frame: Transform3D) -> Self {
        Self {
            bodies: bodies.each_ref().map(|body| body.as_ref().map(node_id)),
            frames: bodies.each_ref().map(|body| frame_of(body.as_ref()).affine_inverse() * unscaled(frame)),
            ..Self::default()
        }
    }

    /// `is_fresh` says that no step has passed since the joint was given its bodies. A joint whose
    /// place can no longer be told gets none.
    pub fn of_joint(joint: &Gd<Joint3D>, is_fresh: bool) -> Self {
        let body = |path: NodePath| {
            let node = (!path.is_empty()).then(|| joint.get_node_or_null(&path))??;
            node.try_cast::<PhysicsBody3D>().ok().filter(|body| body.is_inside_tree())
        };
        let mut bodies = [body(joint.get_node_a()), body(joint.get_node_b())];
        let is_pair = bodies.iter().all(Option::is_some);
        if !is_pair && bodies[0].is_some() == version::world_comes_first() {
            bodies.reverse();
        }
        let mut record = Self::between(&bodies, joint.get_global_transform());
        // A joint's node stays where it was made, unless one of the bodies carries it.
        let is_carried = lineage(joint).any(|node| record.bodies.contains(&Some(node_id(&node))));
        let is_on_level = !is_pair || bodies.iter().flatten().any(|body| body.get_class() == "StaticBody3D");
        if !(is_fresh || is_carried || is_on_level || joint.is_class("PinJoint3D")) {
            record.bodies = [None; 2];
        }
        Self { is_exact: is_fresh, path_hashes: path_hashes(joint), ..record }
    }

    /// A pin between two bodies is the one joint whose place can be read back.
    pub fn follow_pin(&mut self, pin: &Gd<PinJoint3D>) {
        if self.bodies.iter().all(Option::is_some) {
            let server = PhysicsServer3D::singleton();
            self.frames[0].origin = server.pin_joint_get_local_a(pin.get_rid());
            self.frames[1].origin = server.pin_joint_get_local_b(pin.get_rid());
        }
    }

    /// Every physical bone of this one's skeleton, each joined to its nearest ancestor that has one.
    pub fn of_bones(bone: &Gd<PhysicalBone3D>) -> Vec<(NodeId, Self)> {
        let skeleton = lineage(bone).find_map(|node| node.try_cast::<Skeleton3D>().ok());
        let Some((skeleton, parent)) = skeleton.zip(bone.get_parent()) else { return Vec::new() };
        let siblings = parent.get_children();
        let bones: Vec<Gd<PhysicalBone3D>> =
            siblings.iter_shared().filter_map(|node| node.try_cast().ok()).collect();
        let is_bone = |id: &i32| (0..skeleton.get_bone_count()).contains(id);
        let record = |bone: &Gd<PhysicalBone3D>| {
            let line = std::iter::successors(Some(bone.get_bone_id()).filter(is_bone), |&id| {
                Some(skeleton.get_bone_parent(id)).filter(is_bone)
            });
            let above = line.skip(1).find_map(|id| bones.iter().find(|other| other.get_bone_id() == id))?;
            let frame = bone.get_global_transform() * bone.get_joint_offset();
            Some((
                node_id(bone),
                Self::between(&[above, bone].map(|bone| Some(bone.clone().upcast())), frame),
            ))
        };
        bones.iter().filter(|bone| bone.is_inside_tree()).filter_map(record).collect()
    }
}
