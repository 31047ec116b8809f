//! Between the records and the live rope.

use glam::DVec3;

use super::{SettingsRecord, StateRecord, StrandRecord, Vector, WinchRecord};
use leash_core::drawn::SavedStrand;
use leash_core::rope::{RopeState, Settings, Winch};
use leash_core::wrap::Obstruction;

impl SettingsRecord {
    pub fn of(settings: &Settings, enabled: bool, obstruction: Obstruction, collision_mask: u32) -> Self {
        // No `..`: a new setting must not compile until it is saved.
        let Settings {
            max_length,
            min_length,
            mode,
            stiffness,
            damping,
            inextensible,
            break_force,
            break_window,
            reel_max_force,
            reel_slip_force,
            reel_slip_length,
            friction,
            mass_per_length,
            dangles,
        } = *settings;
        Self {
            enabled,
            max_length,
            min_length,
            mode: mode.into(),
            stiffness,
            damping,
            inextensible,
            break_force,
            break_window,
            reel_max_force,
            reel_slip_force,
            reel_slip_length,
            friction,
            mass_per_length,
            dangles,
            obstruction: obstruction.into(),
            collision_mask,
        }
    }

    pub fn rope_settings(&self) -> Settings {
        Settings {
            max_length: self.max_length,
            min_length: self.min_length,
            mode: self.mode.into(),
            stiffness: self.stiffness,
            damping: self.damping,
            inextensible: self.inextensible,
            break_force: self.break_force,
            break_window: self.break_window,
            reel_max_force: self.reel_max_force,
            reel_slip_force: self.reel_slip_force,
            reel_slip_length: self.reel_slip_length,
            friction: self.friction,
            mass_per_length: self.mass_per_length,
            dangles: self.dangles,
        }
    }
}

impl StateRecord {
    pub fn of(rope: &RopeState) -> Self {
        let winch = rope.winch.map(|winch| WinchRecord {
            target: winch.target,
            speed: winch.speed,
            present_speed: winch.present_speed,
            load_weight: winch.load_weight,
            stuck_time: winch.stuck_time,
        });
        Self { tension: rope.tension, taut: rope.taut, take_up_to: rope.take_up_to, winch }
    }

    pub fn restore(&self, rope: &mut RopeState) {
        (rope.tension, rope.taut, rope.take_up_to) = (self.tension, self.taut, self.take_up_to);
        rope.winch = self.winch.map(|saved| Winch {
            target: saved.target,
            speed: saved.speed,
            present_speed: saved.present_speed,
            load_weight: saved.load_weight,
            stuck_time: saved.stuck_time,
            is_wary: false,
        });
    }
}

impl From<SavedStrand> for StrandRecord {
    fn from(strand: SavedStrand) -> Self {
        let moving = strand.velocities.iter().any(|velocity| *velocity != DVec3::ZERO);
        Self {
            length: strand.length,
            points: strand.points.into_iter().map(Vector::from).collect(),
            velocities: strand.velocities.into_iter().filter(|_| moving).map(Vector::from).collect(),
        }
    }
}

impl From<&StrandRecord> for SavedStrand {
    fn from(record: &StrandRecord) -> Self {
        let widen = |vectors: &[Vector]| vectors.iter().map(|&vector| vector.into()).collect();
        let velocities = match record.velocities.as_slice() {
            [] => vec![DVec3::ZERO; record.points.len()],
            velocities => widen(velocities),
        };
        Self { points: widen(&record.points), velocities, length: record.length }
    }
}
