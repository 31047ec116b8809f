//! The node by which a body holds a rope anywhere along it.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use leash_core::limits::Range;
use leash_core::spans::GripSettings;
use leash_world::{GripRelease, NodeId, RopeId};

use super::leash::Leash;
use crate::editor::{self, Inspected};
use crate::engine::convert::to_core;
use crate::engine::node_ref::{NodeRef, alive, node_id};
use crate::engine::threads::may_act;
use crate::engine::validate::{Anything, NotNull, accessors, check, describe};
use crate::engine::{claims, tree};
use crate::runtime::{self, ropes, rulers, signals};

/// A hand on a rope.
///
/// Put it under a body. The rope that it holds runs through its origin, and pulls the body as it would
/// an end. It can hold fast, climb, or slip under a load. A character keeps its own movement script.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LeashGrip {
    /// The rope that it holds. Writing it is a `grab()`, so a scene can start with a hold. Null lets go.
    #[export]
    #[var(get, set)]
    leash: PhantomVar<Option<Gd<Leash>>>,
    /// Where it holds, in metres of unstretched rope from end A. Writing it is a `grab()` there. While it
    /// is 0, writing `leash` takes the nearest point.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    distance: PhantomVar<f64>,
    /// How fast it climbs towards end A; towards B when negative. It eases in and out, and stalls as the
    /// rope's winch would.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    #[var(get, set)]
    climb_speed: PhantomVar<f64>,
    /// The most by which the tensions on its two sides may differ before it slips. Less than the body's
    /// weight gives a rappel, and 0 rides a zip line.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[var(get, set)]
    slip_force: PhantomVar<f64>,
    /// By how much the rope may fall short of it in a `grab()`. A smaller gap closes gently.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    reach: PhantomVar<f64>,

    settings: GripSettings,
    /// What the two properties were last given, until that is a hold.
    wanted_leash: NodeRef<Leash>,
    wanted_distance: f64,
    /// It has yet to try for that.
    is_waiting: bool,
    #[init(val = node_id(&base.to_init_gd()))]
    id: NodeId,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for LeashGrip {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::POST_ENTER_TREE {
            editor::watch(&self.to_gd());
            let id = self.id;
            if self.is_waiting && !tree::in_editor() {
                // Its leash may enter after it.
                signals::when_idle(move || {
                    alive::<Self>(id).into_iter().for_each(|mut grip| grip.bind_mut().try_wanted(true))
                });
            }
        } else if what == Node3DNotification::PREDELETE {
            claims::claim_before_free(&self.to_gd().upcast());
        }
    }
}

accessors!(LeashGrip {
    get_leash, set_leash: Option<Gd<Leash>> = Anything,
        |this| if this.is_waiting { this.wanted_leash.cloned() } else { this.rope().and_then(ropes::node_of) },
        |this, value| { this.wanted_leash = value.into(); this.want() };
    get_distance, set_distance: f64 = Range::NonNegative,
        |this| this.held_distance().filter(|_| !this.is_waiting).unwrap_or(this.wanted_distance),
        |this, value| {
            this.wanted_distance = value;
            this.wanted_leash = this.get_leash().or_else(|| this.wanted_leash.cloned()).into();
            this.want()
        };
    get_climb_speed, set_climb_speed: f64 = Range::Finite,
        |this| this.settings.climb_speed, |this, value| this.tune(|settings| settings.climb_speed = value);
    get_slip_force, set_slip_force: f64 = Range::Limit,
        |this| this.settings.slip_force, |this, value| this.tune(|settings| settings.slip_force = value);
    get_reach, set_reach: f64 = Range::Limit,
        |this| this.settings.reach, |this, value| this.tune(|settings| settings.reach = value);
} signals {
    /// It has taken hold of `leash`.
    #[signal]
    fn grabbed(leash: Option<Gd<Leash>>);

    /// It has come up to an end, a guide or another grip. This fires once for each stop.
    #[signal]
    fn blocked();

    /// It has let go, for one of the `RELEASE_` constants.
    #[signal]
    fn released(reason: i64);
});

#[godot_api(secondary)]
impl LeashGrip {
    /// The game let go, took another hold, or took the grip out of the tree.
    #[constant]
    const RELEASE_INPUT: i64 = GripRelease::Input as i64;
    /// The leash was disposed, or became a rod.
    #[constant]
    const RELEASE_ROPE_LOST: i64 = GripRelease::RopeLost as i64;
    /// It slipped off a free end.
    #[constant]
    const RELEASE_RAN_OUT: i64 = GripRelease::RanOut as i64;

    /// Takes hold of `leash` at `distance` metres from end A, or at its nearest point if that is -1, in
    /// place of any other hold. Returns false, and keeps what it held, if the rope is beyond `reach`.
    #[func(gd_self)]
    fn grab(this: Gd<Self>, leash: Option<Gd<Leash>>, #[opt(default = -1.0)] distance: f64) -> bool {
        let Some(leash) = check(&this, "leash", leash, NotNull).filter(|_| may_act(&this, "grab")) else {
            return false;
        };
        let Some(distance) = check(&this, "distance", distance.clamp(-1e9, 1e9), Range::Finite) else {
            return false;
        };
        let has_hold =
            this.clone().bind_mut().take_hold(&leash, Some(distance).filter(|distance| *distance >= 0.0));
        signals::flush();
        has_hold
    }

    /// Lets go. The body keeps its momentum.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        if may_act(&this, "release") {
            this.clone().bind_mut().let_go();
            signals::flush();
        }
    }

    /// Whether it holds a rope.
    #[func]
    fn is_holding(&self) -> bool {
        self.rope().is_some()
    }
}

impl LeashGrip {
    pub fn settings(&self) -> GripSettings {
        self.settings
    }

    fn rope(&self) -> Option<RopeId> {
        runtime::read(|runtime| runtime.world.rope_held_by(self.id))
    }

    fn held_distance(&self) -> Option<f64> {
        runtime::view(self.rope()?, |rope| Some(rope.grips().find(|(grip, _)| *grip == self.id)?.1))?
    }

    fn tune(&mut self, change: impl FnOnce(&mut GripSettings)) {
        change(&mut self.settings);
        self.rope().and_then(|rope| runtime::edit(rope, |rope| rope.tune_grip(self.id, self.settings)));
    }

    /// Call when `leash` or `distance` has been written.
    fn want(&mut self) {
        self.is_waiting = self.wanted_leash.is_set();
        if !self.is_waiting {
            let distance = self.wanted_distance;
            self.let_go();
            self.wanted_distance = distance;
        } else if !tree::in_editor() && self.base().is_inside_tree() && self.wanted_leash.in_tree().is_some()
        {
            self.try_wanted(false);
        }
    }

    fn try_wanted(&mut self, warns: bool) {
        let leash = self.wanted_leash.cloned().filter(|_| std::mem::take(&mut self.is_waiting));
        if let Some(leash) = leash
            && !self.take_hold(&leash, Some(self.wanted_distance).filter(|distance| *distance > 0.0))
            && warns
        {
            godot_warn!(
                "{}: its leash is out of reach, so it holds nothing. Move it nearer, or raise reach.",
                describe(&self.to_gd())
            );
        }
    }

    /// Runs no script.
    fn take_hold(&mut self, leash: &Gd<Leash>, distance: Option<f64>) -> bool {
        let (rope, id, settings) = (leash.bind().rope(), self.id, self.settings);
        if !self.base().is_inside_tree() || tree::in_editor() {
            return false;
        }
        let distance = distance
            .unwrap_or_else(|| rulers::of(rope).closest_distance(to_core(self.base().get_global_position())));
        let shapes = [Some(rope), self.rope()].map(|rope| rope.zip(rope.and_then(rulers::Shape::of)));
        if runtime::edit(rope, |rope| rope.grab(id, distance, settings)) != Some(true) {
            return false;
        }
        ropes::rebind_quietly(rope, |_| ());
        shapes.into_iter().flatten().for_each(|(rope, shape)| shape.give_to(rope, 0.0));
        (self.wanted_leash, self.wanted_distance, self.is_waiting) = Default::default();
        true
    }

    /// Runs no script.
    fn let_go(&mut self) {
        (self.wanted_leash, self.wanted_distance, self.is_waiting) = Default::default();
        let Some((rope, shape)) = self.rope().and_then(|rope| Some((rope, rulers::Shape::of(rope)?))) else {
            return;
        };
        ropes::rebind_quietly(rope, |rope| rope.release_grip(self.id, GripRelease::Input));
        shape.give_to(rope, 0.0);
    }
}
