//! Scenes for the solver's tests and benchmarks, stepped by the engines' own integration rule.
#![allow(dead_code)]

use glam::{DMat3, DQuat, DVec3};
use leash_core::body::{Contact, Kind, Response, Rigid, SolverBody};
use leash_core::character::{Character, CharacterSettings};
use leash_core::joint::{Freedom, Joint};
use leash_core::polyline::path_length;
use leash_core::rope::{RopeState, Settings};
use leash_core::solver::Solver;
use leash_core::solver::{Blocked, SolverData, SolverStation, Sweeper};
use leash_core::tick::Tick;

pub const GRAVITY: DVec3 = DVec3::new(0.0, -9.8, 0.0);
/// Every body is a ball of this radius (m) whose inertia is that of a 0.5 m cube.
pub const RADIUS: f64 = 0.25;
const INERTIA_PER_KG: f64 = 1.0 / 24.0;
const ENGINE_ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum End {
    Anchor(DVec3),
    /// A body, and a point local to it.
    On(usize, DVec3),
}

impl End {
    fn body(self) -> Option<usize> {
        if let Self::On(body, _) = self { Some(body) } else { None }
    }
}

pub fn centre(body: usize) -> End {
    End::On(body, DVec3::ZERO)
}

pub fn cable(max_length: f64) -> Settings {
    Settings { max_length, inextensible: true, break_force: 0.0, ..Settings::default() }
}

#[derive(Default)]
pub struct Bench {
    pub data: SolverData,
    /// The height of a floor without friction, if there is one.
    pub floor: Option<f64>,
    /// Of the first stations.
    pub responses: Vec<Response>,
    rotations: Vec<DQuat>,
    ends: Vec<End>,
    pins: Vec<[End; 2]>,
    solver: Solver,
}

struct OpenAir;

impl Sweeper for OpenAir {
    fn sweep(&mut self, _: usize, _: DVec3, _: DVec3, _: Option<usize>) -> Option<Blocked> {
        None
    }
}

impl Bench {
    pub fn add_body(&mut self, position: DVec3, mass: f64) -> usize {
        let inverse_inertia = DMat3::IDENTITY / (mass * INERTIA_PER_KG);
        let rigid = Rigid { inverse_mass: DVec3::splat(mass.recip()), inverse_inertia, ..Rigid::default() };
        self.data.bodies.push(SolverBody {
            kind: Kind::Dynamic,
            position,
            mass,
            gravity: GRAVITY,
            rigid,
            ..SolverBody::default()
        });
        self.rotations.push(DQuat::IDENTITY);
        self.rotations.len() - 1
    }

    /// In the air, with a script that keeps its speed and adds gravity.
    pub fn add_character(&mut self, position: DVec3, mass: f64) -> usize {
        let body = self.add_body(position, mass);
        let character = Some(self.data.characters.len());
        self.data.bodies[body] = SolverBody {
            kind: Kind::Character,
            character,
            rigid: Rigid::default(),
            ..self.data.bodies[body].clone()
        };
        let settings = CharacterSettings { mass, ..CharacterSettings::default() };
        self.data.characters.push(Character { body, settings, ..Character::default() });
        body
    }

    /// Call before each tick.
    pub fn run_scripts(&mut self, dt: f64) {
        for Character { body, state, .. } in &mut self.data.characters {
            let body = &mut self.data.bodies[*body];
            body.velocity = (body.velocity + body.gravity * dt) * state.free_axes;
            body.position += body.velocity * dt;
            state.slid = body.velocity;
        }
    }

    pub fn tie(&mut self, a: End, b: End, settings: Settings) {
        self.thread(&[a, b], settings);
    }

    /// A rope from the first to the last, through guides at the others.
    pub fn thread(&mut self, path: &[End], settings: Settings) {
        self.ends.extend(path);
        self.data.stations.resize(self.ends.len(), SolverStation::default());
        self.data.add_rope(RopeState::new(settings), self.ends.len() - path.len());
    }

    /// A joint between two ends that are at one place.
    pub fn pin(&mut self, a: End, b: End) {
        self.pins.push([a, b]);
    }

    /// The end on the body that is now at `position`.
    pub fn on(&self, body: usize, position: DVec3) -> End {
        End::On(body, self.rotations[body].inverse() * (position - self.data.bodies[body].position))
    }

    pub fn position(&self, end: End) -> DVec3 {
        match end {
            End::Anchor(position) => position,
            End::On(body, offset) => self.data.bodies[body].position + self.rotations[body] * offset,
        }
    }

    /// How far each rope is beyond its length.
    pub fn stretches(&self) -> impl Iterator<Item = f64> {
        self.data.ropes.iter().map(|rope| {
            let span = path_length(self.ends[rope.stations.clone()].iter().map(|&end| self.position(end)));
            (span - rope.state.settings.max_length).max(0.0)
        })
    }

    /// J/kg, with positions taken half a tick back, where the velocities belong.
    pub fn energy(&self, dt: f64) -> f64 {
        let per_kg = |body: &SolverBody| {
            let kinetic = body.velocity.length_squared() + INERTIA_PER_KG * body.rigid.spin.length_squared();
            0.5 * kinetic - GRAVITY.dot(body.position - 0.5 * dt * body.velocity)
        };
        let bodies = || self.data.bodies.iter();
        bodies().map(|body| body.mass * per_kg(body)).sum::<f64>()
            / bodies().map(|body| body.mass).sum::<f64>()
    }

    /// What the next tick starts from.
    pub fn reported(&mut self) -> SolverData {
        self.report();
        self.data.clone()
    }

    /// What another solver would make of the next tick.
    pub fn solved_by(&mut self, solver: &mut Solver, dt: f64) -> SolverData {
        let mut data = self.reported();
        solver.step(&mut data, Tick::usual(dt), &mut OpenAir);
        data
    }

    fn report(&mut self) {
        for (index, &end) in self.ends.iter().enumerate() {
            let response = self.responses.get(index).copied().unwrap_or_default();
            self.data.stations[index] = SolverStation {
                body: end.body(),
                response,
                position: self.position(end),
                ..SolverStation::default()
            };
        }
        self.data.joints.clear();
        for pin in &self.pins {
            let freedoms =
                [0, 1, 2, 3, 4, 5].map(|axis| if axis < 3 { Freedom::LOCKED } else { Freedom::FREE });
            let joint = Joint {
                bodies: pin.map(End::body),
                pivot: self.position(pin[1]),
                freedoms,
                ..Joint::default()
            };
            self.data.joints.push(joint);
        }
        self.report_contacts();
    }

    pub fn step(&mut self, dt: f64) {
        self.report();
        self.solver.step(&mut self.data, Tick::usual(dt), &mut OpenAir);
        for body in self.data.bodies.iter_mut().filter(|body| body.kind == Kind::Dynamic) {
            let free = body.rigid.inverse_mass * body.mass;
            body.velocity += (body.gravity * free + body.rigid.inverse_mass * body.outcome.force) * dt;
            body.rigid.spin += body.rigid.inverse_inertia * body.outcome.torque * dt;
        }
        for _ in 0..ENGINE_ROUNDS {
            (0..self.data.joints.len()).for_each(|joint| self.close_joint(joint));
        }
        for (body, rotation) in self.data.bodies.iter_mut().zip(&mut self.rotations) {
            if body.kind == Kind::Character {
                body.position += body.outcome.shift;
                body.velocity += body.outcome.velocity_change;
                continue;
            } else if let Some(floor) = self.floor {
                body.velocity.y = body.velocity.y.max((floor + RADIUS - body.position.y).min(0.0) / dt);
            }
            body.position += body.velocity * dt;
            *rotation = (DQuat::from_scaled_axis(body.rigid.spin * dt) * *rotation).normalize();
        }
    }

    /// One round of the engines' own way: an impulse along each axis in turn.
    fn close_joint(&mut self, joint: usize) {
        let Joint { bodies, pivot, .. } = self.data.joints[joint];
        for axis in DVec3::AXES {
            let sides =
                || bodies.into_iter().zip([-axis, axis]).filter_map(|(body, axis)| Some((body?, axis)));
            let (mut speed, mut mobility) = (0.0, 1e-12);
            for (body, axis) in sides() {
                let SolverBody { position, velocity, rigid, .. } = self.data.bodies[body];
                let turn = (pivot - position).cross(axis);
                speed += velocity.dot(axis) + rigid.spin.dot(turn);
                mobility += (rigid.inverse_mass * axis).dot(axis) + (rigid.inverse_inertia * turn).dot(turn);
            }
            for (body, axis) in sides() {
                let (body, impulse) = (&mut self.data.bodies[body], axis * -speed / mobility);
                body.velocity += body.rigid.inverse_mass * impulse;
                body.rigid.spin += body.rigid.inverse_inertia * (pivot - body.position).cross(impulse);
            }
        }
    }

    /// Like the engines, reports a contact only once the body has touched.
    fn report_contacts(&mut self) {
        self.data.contacts.clear();
        for body in &mut self.data.bodies {
            let first = self.data.contacts.len();
            let gap = self.floor.map(|floor| body.position.y - RADIUS - floor).filter(|gap| *gap < 0.005);
            self.data.contacts.extend(gap.map(|gap| Contact { normal: DVec3::Y, gap, ..Contact::default() }));
            body.contacts = first..self.data.contacts.len();
        }
    }
}

/// `count` bodies of 1 kg and a last of `end_mass`, taut along `direction`.
pub fn chain(count: usize, spacing: f64, direction: DVec3, end_mass: f64) -> Bench {
    let mut world = Bench::default();
    let mut previous = End::Anchor(DVec3::ZERO);
    for index in 1..=count {
        let body =
            world.add_body(direction * spacing * index as f64, if index == count { end_mass } else { 1.0 });
        world.tie(previous, centre(body), cable(spacing));
        previous = centre(body);
    }
    world
}

/// A level square net of 1 kg knots with 10% slack, hung by its corners.
pub fn net(side: usize) -> Bench {
    let mut world = Bench::default();
    let mut knots: Vec<End> = Vec::new();
    for (x, z) in (0..side).flat_map(|x| (0..side).map(move |z| (x, z))) {
        let position = DVec3::new(x as f64, 0.0, z as f64) * 0.5;
        let corner = x % (side - 1) == 0 && z % (side - 1) == 0;
        let knot = if corner { End::Anchor(position) } else { centre(world.add_body(position, 1.0)) };
        let neighbours = [(z > 0).then(|| knots.len() - 1), (x > 0).then(|| knots.len() - side)];
        neighbours.into_iter().flatten().for_each(|other| world.tie(knots[other], knot, cable(0.55)));
        knots.push(knot);
    }
    world
}

/// Weightless pairs of 10 kg that circle each other on 2 m ropes, as in the engine's benchmark.
pub fn orbiting_pairs(count: usize, settings: Settings) -> Bench {
    let mut world = Bench::default();
    for index in 0..count {
        let [a, b] = [-1.0, 1.0].map(|side| {
            let body = world.add_body(DVec3::new(side, index as f64, 0.0), 10.0);
            world.data.bodies[body].velocity = DVec3::Z * side;
            world.data.bodies[body].gravity = DVec3::ZERO;
            centre(body)
        });
        world.tie(a, b, Settings { max_length: 2.0, ..settings });
    }
    world
}
