//! Gravity at a point that lies in areas, by the rules that Godot has for bodies.

use glam::DVec3;

/// An area that changes gravity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zone {
    pub priority: i64,
    /// It discards what areas of higher priority gave.
    pub replaces: bool,
    /// It ignores areas of lower priority, and the world's own gravity.
    pub is_final: bool,
    /// In m/s².
    pub strength: f64,
    /// A direction, or the way from the point to the centre of a point gravity.
    pub towards: DVec3,
    pub is_point: bool,
    /// m from that centre at which it has its strength. At 0 it has that everywhere.
    pub unit_distance: f64,
}

impl Zone {
    pub fn pull(&self) -> DVec3 {
        if !self.is_point {
            return self.towards * self.strength;
        }
        let (heading, distance) = self.towards.normalize_and_length();
        let falloff = if self.unit_distance > 0.0 { (self.unit_distance / distance).powi(2) } else { 1.0 };
        if distance > 0.0 { heading * self.strength * falloff } else { DVec3::ZERO }
    }
}

pub fn combine(zones: &mut [Zone], world: DVec3) -> DVec3 {
    zones.sort_by_key(|zone| -zone.priority);
    let mut total = DVec3::ZERO;
    for zone in zones {
        total = zone.pull() + if zone.replaces { DVec3::ZERO } else { total };
        if zone.is_final {
            return total;
        }
    }
    total + world
}
