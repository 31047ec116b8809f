//! Finds the characters that stand on rigid bodies. The engine does not say what a floor is.

use std::collections::BTreeMap;

use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;
use leash_world::{NodeId, Sweep};

use super::census;
use super::motion_tester::MotionTester;
use crate::engine::convert::{to_core, to_pose};
use crate::engine::node_ref::{NodeRef, alive};

/// m below a character.
const REACH: f64 = 0.1;
/// A character whose floor is at rest is looked under once in this many ticks.
const RESTING_TICKS: u64 = 16;

#[derive(Default)]
pub struct Riders {
    characters: BTreeMap<NodeId, Watched>,
    tick: u64,
}

struct Watched {
    node: NodeRef<CharacterBody3D>,
    /// It was last seen in the air or on a rigid body, so it is looked under at once.
    is_likely: bool,
}

impl Riders {
    /// Adds each rider with the body under it.
    pub fn find(&mut self, tester: &mut MotionTester, riders: &mut Vec<(NodeId, NodeId)>) {
        let newcomers = census::take_new_characters().into_iter();
        self.characters.extend(newcomers.map(|id| (id, Watched { node: alive(id).into(), is_likely: true })));
        self.tick += 1;
        let mut turn = self.tick;
        self.characters.retain(|&id, Watched { node, is_likely }| {
            turn += 1;
            let Some(character) = node.live().filter(|node| node.is_inside_tree()) else { return false };
            if !character.is_on_floor() || !character.can_process() {
                *is_likely = true;
            } else if *is_likely
                || turn.is_multiple_of(RESTING_TICKS)
                || character.get_platform_velocity() != Vector3::ZERO
            {
                let (from, motion) = (
                    to_pose(character.get_global_transform()),
                    to_core(character.get_up_direction()) * -REACH,
                );
                let sweep = Sweep { from, motion, ignored: None, feels_touch: true };
                let below = node.get().and_then(|node| tester.sweep(node.get_rid(), sweep));
                let ground =
                    below.map(|(_, ground)| ground).filter(|&ground| alive::<RigidBody3D>(ground).is_some());
                riders.extend(ground.map(|ground| (id, ground)));
                *is_likely = ground.is_some();
            }
            true
        });
    }
}
