//! A joint's rows: one for each axis that it holds, and one for each motor or spring.

use glam::DVec3;

use super::{Link, Pair, Pairs};
use crate::joint::{Drive, Hold, Joint};
use crate::solver::Group;
use crate::solver::data::SolverData;
use crate::solver::system::{Row, Twist};
use crate::solver::tolerances::PAIR_COMPLIANCE;

/// The share by which a joint's force may grow in a pass, and leave its turning stiffness good enough.
const SETTLED_GROWTH: f64 = 0.05;

#[derive(Clone, Debug)]
pub(super) struct JointRows {
    /// Index into the data's joints.
    index: usize,
    /// The greatest force (N) in it so far.
    force: f64,
}

impl Pairs {
    pub(super) fn add_joints(&mut self, data: &SolverData) {
        let pairs = data.joints.iter().enumerate().filter_map(|(index, joint)| {
            let [first, second] = joint.bodies;
            let link = Link::Joint(JointRows { index, force: 0.0 });
            Some(Pair { bodies: (first.or(second)?, first.and(second)), link, rows: 0..0 })
        });
        self.all.extend(pairs);
    }
}

impl JointRows {
    /// Returns whether its force has grown.
    pub fn read(&mut self, joints: &[Joint], rows: &[Row], dt: f64) -> bool {
        let linear =
            joints[self.index].freedoms[..3].iter().filter(|freedom| freedom.hold != Hold::Free).count();
        let force = rows[..linear].iter().map(|row| row.impulse * row.impulse).sum::<f64>().sqrt() / dt;
        let has_grown = force > self.force * (1.0 + SETTLED_GROWTH);
        self.force = self.force.max(force);
        has_grown
    }

    /// Motors and springs are the engine's to apply. Returns the share of the rest that is not.
    pub fn drop_drives(&self, joints: &[Joint], rows: &mut [Row]) -> f64 {
        let drives = joints[self.index].freedoms.iter().filter(|freedom| freedom.drive.is_some()).count();
        rows.iter_mut().rev().take(drives).for_each(|row| row.impulse = 0.0);
        1.0
    }
}

impl Group<'_> {
    /// The holds come first, and the drives last.
    pub(super) fn push_joint(&mut self, rows: &JointRows, calm: bool) {
        let (joint, dt) = (self.data.joints[rows.index], self.dt);
        let rigid = Row {
            compliance: PAIR_COMPLIANCE / self.mass,
            lower: f64::NEG_INFINITY,
            upper: f64::INFINITY,
            ..Row::default()
        };
        for (axis, freedom) in joint.freedoms.into_iter().enumerate() {
            match freedom.hold {
                Hold::Free => {}
                Hold::Locked => self.push_joint_row(&joint, axis, 1.0, rigid.clone()),
                Hold::Room([back, ahead]) => {
                    let (sign, room) = if ahead < back { (1.0, ahead) } else { (-1.0, back) };
                    let stop = Row { excess: -room.max(0.0) / dt, lower: 0.0, ..rigid.clone() };
                    self.push_joint_row(&joint, axis, sign, stop);
                }
            }
        }
        for body in joint.bodies.into_iter().flatten() {
            self.push_turning(body, joint.pivot - self.data.bodies[body].position, rows.force, calm);
        }
        for (axis, freedom) in joint.freedoms.into_iter().enumerate() {
            let row = match freedom.drive {
                None => continue,
                Some(Drive::Motor(most)) => {
                    let (parts, fixed_speed) = self.joint_parts(&joint, axis, 1.0);
                    let speeds = parts
                        .into_iter()
                        .flatten()
                        .map(|(body, part)| part.dot(self.work.motions[body].start));
                    Row {
                        excess: -speeds.sum::<f64>() - fixed_speed,
                        lower: -most,
                        upper: most,
                        ..rigid.clone()
                    }
                }
                // λ = dt (k (x + v₁ dt) + c v₁).
                Some(Drive::Spring { stiffness, damping, offset }) => {
                    let resistance = (stiffness * dt + damping).max(1e-12);
                    Row {
                        excess: stiffness * offset / resistance,
                        compliance: (dt * resistance).recip(),
                        ..rigid.clone()
                    }
                }
            };
            self.push_joint_row(&joint, axis, 1.0, row);
        }
    }

    fn push_joint_row(&mut self, joint: &Joint, axis: usize, sign: f64, row: Row) {
        let (parts, fixed_speed) = self.joint_parts(joint, axis, sign);
        let (terms, speed) = self.push_pair_terms(parts);
        self.work.system.rows.push(Row { terms, excess: row.excess + speed + fixed_speed, ..row });
    }

    /// Each body's part of a row on the axis, and the speed along it of a side that has none.
    fn joint_parts(&self, joint: &Joint, axis: usize, sign: f64) -> ([Option<(usize, Twist)>; 2], f64) {
        let part = |side: usize, lever: DVec3| {
            let direction = joint.axes.col(axis % 3) * if side == 0 { -sign } else { sign };
            if axis < 3 { Twist::at(lever, direction) } else { Twist::angular(direction) }
        };
        let parts = [0, 1].map(|side| {
            joint.bodies[side].map(|body| (body, part(side, joint.pivot - self.data.bodies[body].position)))
        });
        let fixed = Twist { linear: joint.fixed_velocity, angular: joint.fixed_spin };
        let fixed_side = joint.bodies.iter().position(Option::is_none);
        (parts, fixed_side.map_or(0.0, |side| part(side, DVec3::ZERO).dot(fixed)))
    }
}
