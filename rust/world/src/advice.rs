//! What is wrong with a leash as a scene sets it up, and how to fix it.

use std::fmt;

use glam::DVec3;

use leash_core::body::Kind;
use leash_core::polyline::path_length;
use leash_core::rope::{Mode, Settings};
use leash_core::wrap::Obstruction;

/// m. The inspector rounds lengths to this, so a smaller misfit is nobody's mistake.
const LENGTH_STEP: f64 = 0.01;

/// A leash before its first tick.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub settings: Settings,
    pub enabled: bool,
    pub obstruction: Obstruction,
    pub collision_mask: u32,
    /// Whether each end has a node in the scene.
    pub has_end: [bool; 2],
    /// The leash is a scene of its own, whose ends come from whoever uses it.
    pub is_template: bool,
    /// End A, the guides and end B. Empty unless both ends are there.
    pub stations: Vec<LayoutStation>,
    /// m/s².
    pub gravity: DVec3,
}

/// An end or a guide.
#[derive(Clone, Debug, Default)]
pub struct LayoutStation {
    pub position: DVec3,
    /// The object that carries it, and that one's name.
    pub object: u64,
    pub name: String,
    pub kind: Kind,
    /// Its response is `RESPONSE_ANCHOR`.
    pub anchored: bool,
    /// N; 0 unless the object falls.
    pub weight: f64,
}

impl LayoutStation {
    fn moves_as(&self, kind: Kind) -> bool {
        self.kind == kind && !self.anchored
    }
}

/// What the rest of the scene does for a hanging object.
pub trait Supports {
    /// Whether the object would land on something within this fall.
    fn lands(&self, object: u64, fall: DVec3) -> bool;
    /// The summed strength (N) of the other leashes on it.
    fn other_ropes(&self, object: u64) -> f64;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    MissingEnd { property: &'static str },
    OneBody { name: String },
    TooShort { gap: f64, length: f64 },
    RodTooLong { gap: f64, length: f64 },
    TooWeak { name: String, tension: f64, strength: f64 },
    DraggedAway { name: String, load: String },
    EmptyMask,
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MissingEnd { property } => {
                write!(
                    f,
                    "An end is missing, so nothing is pulled. Set {property} to a Node3D in the scene. \
                     For a rope that hangs from one end, turn on Dangles."
                )
            }
            Self::OneBody { name } => write!(
                f,
                "Both ends are on '{name}', so nothing is pulled. Move an end to another body, or add a guide."
            ),
            Self::TooShort { gap, length } => write!(
                f,
                "The rope ({length:.2} m) is shorter than the gap ({gap:.2} m), so it starts with a jerk. \
                 Press \"Fit length to ends\", or raise Max Length."
            ),
            Self::RodTooLong { gap, length } => write!(
                f,
                "The rod ({length:.2} m) is longer than the gap ({gap:.2} m), so it starts with a shove. \
                 Press \"Fit length to ends\", or lower Max Length."
            ),
            Self::TooWeak { name, tension, strength } => write!(
                f,
                "The weight of '{name}' pulls with {tension:.0} N, and the rope snaps at {strength:.0} N. \
                 Raise Break Force well above that weight, or set it to 0 for a rope that never breaks."
            ),
            Self::DraggedAway { name, load } => write!(
                f,
                "The weight of '{load}' will drag '{name}' along for ever. For a lift, a crane or a door, \
                 set that end's Response to Anchor, here or on the body's LeashAttachable."
            ),
            Self::EmptyMask => write!(
                f,
                "Collision Mask is empty, so nothing can obstruct the rope. Tick the obstacles' layers, \
                 or set Obstruction to Ignore."
            ),
        }
    }
}

impl Layout {
    pub fn advice(&self, supports: &impl Supports) -> Vec<Advice> {
        let missing = ["Node A", "Node B"].into_iter().zip(self.has_end);
        let hangs = self.settings.dangles && self.has_end.contains(&true);
        let mut advice: Vec<_> = missing
            .filter(|(_, present)| !present && !self.is_template && !hangs)
            .map(|(property, _)| Advice::MissingEnd { property })
            .collect();
        match &self.stations[..] {
            [a, b] if a.object == b.object && a.kind != Kind::Static => {
                advice.push(Advice::OneBody { name: a.name.clone() });
            }
            [_, _, ..] if self.enabled => {
                advice.extend(self.misfit());
                advice.extend(self.overload(supports));
            }
            _ => {}
        }
        if self.obstruction != Obstruction::Ignore && self.collision_mask == 0 {
            advice.push(Advice::EmptyMask);
        }
        advice
    }

    /// Whether stiffness and damping count. Without a dynamic body they give even an inextensible
    /// rope its tension.
    pub fn uses_stiffness(&self) -> bool {
        let all_moved =
            !self.stations.is_empty() && !self.stations.iter().any(|station| station.moves_as(Kind::Dynamic));
        !self.settings.inextensible || all_moved
    }

    fn gap(&self) -> f64 {
        path_length(self.stations.iter().map(|station| station.position))
    }

    fn misfit(&self) -> Option<Advice> {
        let (gap, length) = (self.gap(), self.settings.max_length);
        if gap > length + LENGTH_STEP {
            return Some(Advice::TooShort { gap, length });
        }
        (self.settings.mode == Mode::Rod && length > gap + LENGTH_STEP)
            .then_some(Advice::RodTooLong { gap, length })
    }

    /// Of two loads over a pulley, the lighter sets the tension: the heavier comes to rest.
    fn overload(&self, supports: &impl Supports) -> Option<Advice> {
        let hanging = self
            .stations
            .iter()
            .filter_map(|station| Some((station, self.falls_holding(station, supports)?)));
        let (load, falls) = hanging.min_by(|a, b| (a.0.weight / a.1).total_cmp(&(b.0.weight / b.1)))?;
        if let Some(carrier) = self.stations.iter().find(|station| station.moves_as(Kind::Kinematic)) {
            return Some(Advice::DraggedAway { name: carrier.name.clone(), load: load.name.clone() });
        }
        let (tension, strength) = (load.weight / falls, self.settings.strength());
        (tension > strength && load.weight > strength * falls + supports.other_ropes(load.object))
            .then(|| Advice::TooWeak { name: load.name.clone(), tension, strength })
    }

    /// How many legs of the rope share the stop's weight, if it will hang from them.
    fn falls_holding(&self, load: &LayoutStation, supports: &impl Supports) -> Option<f64> {
        let down = self.gravity.try_normalize().filter(|_| load.weight > 0.0 && !load.anchored)?;
        let legs = self.stations.windows(2).flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])]);
        // A pendulum that starts level with its pivot ends up under it, unless that falls too.
        let holds = |leg: DVec3, other: &LayoutStation| leg.dot(down) > 0.0 || other.weight == 0.0;
        let legs: Vec<_> = legs
            .filter(|(own, other)| own.object == load.object && other.object != load.object)
            .map(|(own, other)| (own.position - other.position, other))
            .filter(|(leg, other)| holds(*leg, other))
            .map(|(leg, _)| leg)
            .collect();
        let falls = legs.len() as f64;
        let slack = (self.settings.max_length - self.gap()).max(0.0);
        let to_bottom = legs.iter().map(|leg| leg.length() - leg.dot(down)).reduce(f64::min)?;
        (!supports.lands(load.object, down * (to_bottom + slack / falls + LENGTH_STEP))).then_some(falls)
    }
}

/// s. A rope that snaps sooner than this after it is tied was probably set up wrongly.
const EARLY: f64 = 1.0;
/// s. No load can have fallen far by then, so the gap was too wide from the start.
const AT_ONCE: f64 = 0.1;

/// A rope that an overload has snapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlySnap {
    /// In s, N and m.
    pub age: f64,
    pub tension: f64,
    pub span: f64,
    pub settings: Settings,
}

impl EarlySnap {
    pub fn is_early(age: f64) -> bool {
        age <= EARLY
    }
}

impl fmt::Display for EarlySnap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { age, tension, span, settings: Settings { max_length, break_force, .. } } = *self;
        write!(
            f,
            "it snapped {age:.2} s after it was tied, under {tension:.0} N with a break_force of {break_force:.0} N. "
        )?;
        if age < AT_ONCE && span > max_length * 1.1 + LENGTH_STEP {
            write!(
                f,
                "Its max_length is {max_length:.2} m and its ends are {span:.2} m apart: raise max_length."
            )?;
        } else if self.settings.inextensible && self.settings.break_window == 0.0 {
            write!(
                f,
                "An inextensible rope takes a fall in one tick: set break_window to 0.1. For a load that is too heavy, raise break_force."
            )?;
        } else {
            write!(f, "Raise break_force, or set it to 0 for never.")?;
        }
        write!(f, " A handler on `broke` silences this.")
    }
}
