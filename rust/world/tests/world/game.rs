//! A game of point masses, stepped by the engines' own integration rule, as the world's host.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use leash_core::body::{Contact, Kind, SolverBody};
use leash_core::character::CharacterState;
use leash_core::joint::{Freedom, Joint};
use leash_core::rope::Settings;
use leash_core::solid::{Obstacle, Surroundings};
use leash_core::solver::Blocked;
use leash_world::peers::Peer;
use leash_world::*;

pub const G: f64 = 9.8;
pub const DT: f64 = 1.0 / 60.0;

pub fn cable(max_length: f64) -> Settings {
    Settings { max_length, inextensible: true, break_force: 0.0, ..Settings::default() }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    pub position: DVec3,
    pub velocity: DVec3,
    pub mass: f64,
    pub presence: Presence,
    pub asleep: bool,
    pub on_floor: bool,
    slid: DVec3,
    force: DVec3,
}

#[derive(Default)]
pub struct Nodes {
    all: Vec<Node>,
    pub tracked: HashMap<BodyId, NodeId>,
    /// The height of a floor that stops characters and kinematic bodies.
    pub floor: Option<f64>,
    /// Joints, each from the body nearer a rope. Only the ropes' solve holds them together.
    pub pins: Vec<[NodeId; 2]>,
}

impl std::ops::Index<NodeId> for Nodes {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.all[node.0 as usize - 1]
    }
}

impl std::ops::IndexMut<NodeId> for Nodes {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.all[node.0 as usize - 1]
    }
}

impl Host for Nodes {
    fn presence(&self, node: NodeId) -> Presence {
        self[node].presence
    }

    fn pose(&self, node: NodeId, _: BodyId) -> Option<Pose> {
        (self[node].presence == Presence::InTree).then(|| Pose::at(self[node].position.as_vec3()))
    }

    fn body_of(&self, node: NodeId) -> Option<NodeId> {
        (self[node].kind != Kind::Static && self[node].presence != Presence::Freed).then_some(node)
    }

    fn is_under(&self, node: NodeId, root: NodeId) -> bool {
        node == root
    }

    fn peer_of(&self, _: NodeId) -> Option<Peer> {
        Some(1)
    }

    fn track(&mut self, body: BodyId, node: NodeId) -> BodyClass {
        self.tracked.insert(body, node);
        let kind = self[node].kind;
        BodyClass {
            can_move: kind != Kind::Static,
            is_character: kind == Kind::Character,
            syncs_to_physics: kind == Kind::Kinematic,
            attachable: None,
        }
    }

    fn untrack(&mut self, body: BodyId) {
        self.tracked.remove(&body).expect("only a tracked body is untracked");
    }

    fn snapshot(&self, body: BodyId) -> BodySnapshot {
        let Node { kind, position, mass, .. } = self[self.tracked[&body]];
        BodySnapshot { kind, pose: Pose::at(position.as_vec3()), mass }
    }

    fn describe(&mut self, body: BodyId, _: Reading, to: &mut SolverBody, _: &mut Vec<Contact>) {
        let node = self[self.tracked[&body]];
        (to.velocity, to.gravity, to.rigid.asleep) = (node.velocity, DVec3::NEG_Y * G, node.asleep);
        (to.rigid.inverse_mass, to.rigid.inverse_inertia) = (DVec3::splat(to.mass.recip()), DMat3::ZERO);
    }

    fn describe_character(&self, body: BodyId, to: &mut SolverBody) -> CharacterState {
        let node = self[self.tracked[&body]];
        (to.velocity, to.gravity) = (node.velocity, DVec3::NEG_Y * G);
        CharacterState {
            floor: node.on_floor.then_some(DVec3::Y),
            slid: node.slid,
            ..CharacterState::default()
        }
    }

    fn character_velocity(&self, body: BodyId) -> DVec3 {
        self[self.tracked[&body]].velocity
    }

    fn find_riders(&mut self, _: &mut Vec<(NodeId, NodeId)>) {}

    fn has_company(&self, body: BodyId) -> bool {
        self.pins.iter().flatten().any(|&node| node == self.tracked[&body])
    }

    fn find_joints(&mut self, body: BodyId, joints: &mut Vec<FoundJoint>) {
        for &[upper, lower] in self.pins.iter().filter(|pin| pin[0] == self.tracked[&body]) {
            let freedoms =
                [0, 1, 2, 3, 4, 5].map(|axis| if axis < 3 { Freedom::LOCKED } else { Freedom::FREE });
            let joint = Joint { pivot: self[upper].position, freedoms, ..Joint::default() };
            joints.push(FoundJoint { nodes: [Some(upper), Some(lower)], joint });
        }
    }

    fn gravity(&self) -> DVec3 {
        DVec3::NEG_Y * G
    }

    fn velocity_at(&self, body: BodyId, _: DVec3) -> Option<DVec3> {
        Some(self[self.tracked[&body]].velocity)
    }

    fn is_running(&self, _: NodeId) -> bool {
        true
    }

    fn has_woken(&mut self, body: BodyId) -> bool {
        !self[self.tracked[&body]].asleep
    }

    fn is_airborne(&self, body: BodyId) -> bool {
        let node = self[self.tracked[&body]];
        node.kind == Kind::Character && !node.on_floor
    }

    fn rigid_mass(&self, body: BodyId) -> Option<f64> {
        Some(self[self.tracked[&body]]).filter(|node| node.kind == Kind::Dynamic).map(|node| node.mass)
    }

    fn sweep(&mut self, _: BodyId, Sweep { from, motion, .. }: Sweep) -> Option<(Blocked, NodeId)> {
        let room = (f64::from(from.origin.y) - self.floor?).max(0.0);
        let blocked = Blocked { travel: motion * room / -motion.y, normal: DVec3::Y, body: None };
        (-motion.y > room + 1e-9).then_some((blocked, NodeId(0)))
    }
}

#[derive(Default)]
pub struct Obstacles(pub Vec<Obstacle>);

impl Spaces for Obstacles {
    fn surroundings(&mut self, _: SpaceId) -> &mut dyn Surroundings {
        &mut self.0
    }
}

#[derive(Default)]
pub struct Game {
    pub world: World,
    pub nodes: Nodes,
    pub obstacles: Obstacles,
    pub stepper: Stepper,
    /// All that the world has told.
    pub events: Vec<Event>,
    /// Bodies that were given their `sync_to_physics` back.
    pub synced: Vec<NodeId>,
}

impl Game {
    pub fn add(&mut self, kind: Kind, position: DVec3, mass: f64) -> NodeId {
        let (velocity, force, presence) = (DVec3::ZERO, DVec3::ZERO, Presence::InTree);
        self.nodes.all.push(Node {
            kind,
            position,
            velocity,
            mass,
            presence,
            asleep: false,
            on_floor: false,
            slid: DVec3::ZERO,
            force,
        });
        NodeId(self.nodes.all.len() as u64)
    }

    pub fn post(&mut self, position: DVec3) -> NodeId {
        self.add(Kind::Static, position, 0.0)
    }

    pub fn tie(&mut self, a: NodeId, b: NodeId, settings: Settings) -> RopeId {
        let node = self.post(DVec3::ZERO);
        let id = self.world.add_rope(node);
        let mut rope = self.edit(id);
        (rope.path.ends[0].node, rope.path.ends[1].node, rope.state.settings) = (Some(a), Some(b), settings);
        rope.enter_tree();
        id
    }

    /// `mass` hanging still from the origin.
    pub fn hang(&mut self, mass: f64, settings: Settings) -> (RopeId, NodeId) {
        let hook = self.post(DVec3::ZERO);
        let load = self.add(Kind::Dynamic, DVec3::NEG_Y * settings.max_length, mass);
        (self.tie(hook, load, settings), load)
    }

    pub fn edit(&mut self, rope: RopeId) -> RopeMut<'_> {
        self.world.edit(rope, &mut self.nodes).unwrap()
    }

    pub fn rope(&self, rope: RopeId) -> RopeView<'_> {
        self.world.view(rope, &self.nodes).unwrap()
    }

    pub fn set_presence(&mut self, node: NodeId, presence: Presence) {
        if presence != Presence::InTree {
            self.world.note_exit(node, &mut self.nodes);
        }
        self.nodes[node].presence = presence;
    }

    pub fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|told| **told == event).count()
    }

    /// A character's script that keeps its momentum in the air, and walks at `walk` on the floor.
    pub fn run_script(&mut self, character: NodeId, walk: DVec3) {
        let Node { on_floor, velocity, .. } = self.nodes[character];
        self.slide(character, if on_floor { walk } else { velocity + DVec3::NEG_Y * G * DT });
    }

    pub fn slide(&mut self, character: NodeId, velocity: DVec3) {
        let floor = self.nodes.floor.unwrap_or(f64::MIN);
        let node = &mut self.nodes[character];
        (node.velocity, node.slid) = (velocity, velocity);
        node.position += node.velocity * DT;
        node.on_floor = node.position.y <= floor + 1e-6;
        if node.on_floor {
            (node.position.y, node.velocity.y) = (floor, 0.0);
        }
    }

    pub fn tick(&mut self) {
        for rope in self.world.take_exiting() {
            self.world.edit(rope, &mut self.nodes).into_iter().for_each(|mut rope| rope.resolve_exits());
        }
        self.stepper.start(&mut self.world, &mut self.nodes, Pace::usual(DT));
        while self.stepper.solve_next(&mut self.world, &mut self.nodes, &mut self.obstacles) {
            for Output { node, action, outcome, .. } in self.stepper.outputs() {
                let node = &mut self.nodes[*node];
                match action {
                    Action::Pull => (node.force, node.asleep) = (outcome.force, false),
                    Action::Sleep => (node.velocity, node.asleep) = (DVec3::ZERO, true),
                    Action::Coast => {}
                    Action::Move => {
                        node.position += outcome.shift;
                        node.velocity += outcome.velocity_change;
                    }
                }
            }
            self.stepper.announce(&mut self.world, &mut self.nodes);
        }
        let restores = self.world.take_restores(DT);
        restores.keep_awake.into_iter().for_each(|node| self.nodes[node].asleep = false);
        self.synced.extend(restores.sync_again);
        self.events.extend(std::iter::from_fn(|| self.world.next_event()));
        for node in self.nodes.all.iter_mut().filter(|node| node.kind == Kind::Dynamic && !node.asleep) {
            node.velocity += (DVec3::NEG_Y * G + std::mem::take(&mut node.force) / node.mass) * DT;
            node.position += node.velocity * DT;
        }
    }

    /// Calls `each` before every tick.
    pub fn run(&mut self, seconds: f64, mut each: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / DT).round() as usize {
            each(self);
            self.tick();
        }
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, margin: f64) {
    assert!((found - expected).abs() <= margin, "{found}, not {expected} ± {margin}");
}
