//! What each class of joint holds. Godot measures a turn as the first body's against the second's, and a
//! slide as the second's against the first's.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DVec3};
use godot::classes::generic6_dof_joint_3d::{Flag as AxisFlag, Param as AxisParam};
use godot::classes::hinge_joint_3d::{Flag as HingeFlag, Param as HingeParam};
use godot::classes::physical_bone_3d::JointType;
use godot::classes::slider_joint_3d::Param as SliderParam;
use godot::classes::{Generic6DofJoint3D, HingeJoint3D, Joint3D, PhysicalBone3D, SliderJoint3D};
use godot::prelude::*;
use leash_core::joint::{Drive, Freedom, Hold};

use crate::engine::convert::{matrix_to_core, to_core};
use crate::engine::version;

const FREE: Freedom = Freedom::FREE;
const LOCKED: Freedom = Freedom::LOCKED;
const BALL: [Freedom; 6] = [LOCKED, LOCKED, LOCKED, FREE, FREE, FREE];
const HINGE: [Freedom; 6] = [LOCKED, LOCKED, LOCKED, LOCKED, LOCKED, FREE];
const SLIDER: [Freedom; 6] = [FREE, LOCKED, LOCKED, LOCKED, LOCKED, LOCKED];

/// The second body's frame in the first one's.
pub struct Posture {
    slide: DVec3,
    turn: DMat3,
}

impl Posture {
    pub fn of([first, second]: [Transform3D; 2]) -> Self {
        let back = matrix_to_core(first.basis).transpose();
        Self {
            slide: back * (to_core(second.origin) - to_core(first.origin)),
            turn: back * matrix_to_core(second.basis),
        }
    }

    fn slides(&self, axis: usize, [lower, upper]: [f32; 2]) -> Freedom {
        Freedom::between(lower.into(), upper.into(), self.slide[axis])
    }

    /// For a joint that turns about no other axis.
    fn turns(&self, axis: usize, [lower, upper]: [f32; 2]) -> Freedom {
        let next = self.turn.col((axis + 1) % 3);
        Freedom::between((-upper).into(), (-lower).into(), next[(axis + 2) % 3].atan2(next[(axis + 1) % 3]))
    }
}

pub fn of_joint(joint: Gd<Joint3D>, posture: &Posture, dt: f64) -> [Freedom; 6] {
    match_class! { joint,
        hinge @ HingeJoint3D => of_hinge(&hinge, posture),
        slider @ SliderJoint3D => of_slider(&slider, posture),
        joint @ Generic6DofJoint3D => of_six_axes(&joint, posture, dt),
        _ => BALL,
    }
}

/// None for a bone with no joint.
pub fn of_bone(bone: &PhysicalBone3D) -> Option<[Freedom; 6]> {
    let is_locked = |axis: &str| {
        let value = |name: &str| bone.get(&format!("joint_constraints/{axis}/linear_limit_{name}"));
        value("enabled").booleanize() && value("lower") == value("upper")
    };
    match bone.get_joint_type() {
        JointType::PIN | JointType::CONE => Some(BALL),
        JointType::HINGE => Some(HINGE),
        JointType::SLIDER => Some(SLIDER),
        JointType::TYPE_6DOF => ["x", "y", "z"].into_iter().all(is_locked).then_some(BALL),
        _ => None,
    }
}

fn of_hinge(hinge: &HingeJoint3D, posture: &Posture) -> [Freedom; 6] {
    let mut freedoms = HINGE;
    if hinge.get_flag(HingeFlag::USE_LIMIT) {
        let limits = [HingeParam::LIMIT_LOWER, HingeParam::LIMIT_UPPER].map(|limit| hinge.get_param(limit));
        freedoms[5] = posture.turns(2, if version::is_jolt() { limits } else { limits.map(true_angle) });
    }
    let motor = || Drive::Motor(hinge.get_param(HingeParam::MOTOR_MAX_IMPULSE).max(0.0).into());
    freedoms[5].drive = hinge.get_flag(HingeFlag::ENABLE_MOTOR).then(motor);
    freedoms
}

/// Godot Physics measures a hinge's angle as `π/2 · |y|/(|x| + |y|)` in each quadrant, which is up to 4° off.
fn true_angle(measured: f32) -> f32 {
    let quarters = measured.abs().min(PI) / FRAC_PI_2;
    (1.0 - (1.0 - quarters).abs()).atan2(1.0 - quarters).copysign(measured)
}

fn of_slider(slider: &SliderJoint3D, posture: &Posture) -> [Freedom; 6] {
    let limits = |limits: [SliderParam; 2]| limits.map(|limit| slider.get_param(limit));
    let mut freedoms = SLIDER;
    freedoms[0] =
        posture.slides(0, limits([SliderParam::LINEAR_LIMIT_LOWER, SliderParam::LINEAR_LIMIT_UPPER]));
    let [lower, upper] = limits([SliderParam::ANGULAR_LIMIT_LOWER, SliderParam::ANGULAR_LIMIT_UPPER]);
    if lower != upper && !version::is_jolt() {
        freedoms[3] = FREE;
    }
    freedoms
}

fn of_six_axes(joint: &Generic6DofJoint3D, posture: &Posture, dt: f64) -> [Freedom; 6] {
    let mut freedoms = [FREE; 6];
    for axis in 0..3 {
        let flag = |flag| {
            [Generic6DofJoint3D::get_flag_x, Generic6DofJoint3D::get_flag_y, Generic6DofJoint3D::get_flag_z]
                [axis](joint, flag)
        };
        let param = |param| {
            [
                Generic6DofJoint3D::get_param_x,
                Generic6DofJoint3D::get_param_y,
                Generic6DofJoint3D::get_param_z,
            ][axis](joint, param)
        };
        let motor = |limit| Some(Drive::Motor(f64::from(param(limit)).max(0.0) * dt));
        if flag(AxisFlag::ENABLE_LINEAR_LIMIT) {
            freedoms[axis] = posture
                .slides(axis, [AxisParam::LINEAR_LOWER_LIMIT, AxisParam::LINEAR_UPPER_LIMIT].map(param));
        }
        if flag(AxisFlag::ENABLE_ANGULAR_LIMIT) {
            freedoms[axis + 3] = posture
                .turns(axis, [AxisParam::ANGULAR_LOWER_LIMIT, AxisParam::ANGULAR_UPPER_LIMIT].map(param));
        }
        if flag(AxisFlag::ENABLE_MOTOR) {
            freedoms[axis + 3].drive = motor(AxisParam::ANGULAR_MOTOR_FORCE_LIMIT);
        }
        // Godot Physics has neither of these.
        if version::is_jolt() && flag(AxisFlag::ENABLE_LINEAR_MOTOR) {
            freedoms[axis].drive = motor(AxisParam::LINEAR_MOTOR_FORCE_LIMIT);
        } else if version::is_jolt() && flag(AxisFlag::ENABLE_LINEAR_SPRING) {
            let [stiffness, damping, rest] = [
                AxisParam::LINEAR_SPRING_STIFFNESS,
                AxisParam::LINEAR_SPRING_DAMPING,
                AxisParam::LINEAR_SPRING_EQUILIBRIUM_POINT,
            ]
            .map(|name| f64::from(param(name)));
            freedoms[axis].drive =
                Some(Drive::Spring { stiffness, damping, offset: posture.slide[axis] - rest });
        }
    }
    // Each engine has its own axes for a turn about several, and holds such limits well enough alone.
    if freedoms[3..].iter().filter(|freedom| freedom.hold == Hold::Locked).count() < 2 {
        freedoms[3..].fill(FREE);
    }
    freedoms
}
