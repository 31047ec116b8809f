//! The rules of the grappling hook.

use glam::DVec3;

use leash_core::body::Response;
use leash_core::rope::{Mode, Settings};

pub use crate::release::Release;
use crate::world::RopeMut;

leash_core::numbered! {
    GrappleMode {
        /// The tether shortens whenever the player gets closer.
        Ratcheting = "MODE_RATCHETING",
        /// The length is fixed on hooking, and pulls only when reached.
        Loose = "MODE_LOOSE",
        /// The distance is held both ways.
        Rigid = "MODE_RIGID",
    }
}

leash_core::numbered! {
    /// Which targets a tether pulls.
    TargetResponse {
        Auto = "TARGET_AUTO",
        Anchor = "TARGET_ANCHOR",
        Pull = "TARGET_PULL",
    }
}

impl TargetResponse {
    /// For the tether's end on the target. An anchor's motion carries the player.
    pub fn response(self, is_dynamic: impl FnOnce() -> bool) -> Response {
        let pulls = self == Self::Pull || self == Self::Auto && is_dynamic();
        if pulls { Response::Auto } else { Response::Anchor }
    }
}

impl GrappleMode {
    fn rope_mode(self) -> Mode {
        match self {
            Self::Ratcheting => Mode::Ratchet,
            Self::Loose => Mode::Rope,
            Self::Rigid => Mode::Rod,
        }
    }

    pub fn apply_to(self, rope: &mut RopeMut) {
        let (mode, path_length) = (self.rope_mode(), rope.view().length());
        let settings = &mut rope.state.settings;
        // A slack tether that turns rigid must not throw the player out to its old length.
        if std::mem::replace(&mut settings.mode, mode) != mode && mode == Mode::Rod {
            settings.max_length = settings.max_length.min(path_length);
        }
    }

    /// The inextensible, unbreakable rope for a hook `distance` metres away.
    pub fn tether(self, distance: f64) -> Settings {
        Settings {
            max_length: distance,
            mode: self.rope_mode(),
            inextensible: true,
            break_force: 0.0,
            ..Settings::default()
        }
    }
}

/// The targets within `cone` radians of the aim, the best (nearest to the aim's line) first.
pub fn assist_order<T>(
    origin: DVec3,
    direction: DVec3,
    cone: f64,
    targets: impl Iterator<Item = (T, DVec3)>,
) -> Vec<(T, DVec3)> {
    let angle = |position: DVec3| direction.angle_between(position - origin);
    let mut inside: Vec<_> = targets.filter(|target| angle(target.1) <= cone).collect();
    inside.sort_by(|a, b| angle(a.1).total_cmp(&angle(b.1)));
    inside
}
