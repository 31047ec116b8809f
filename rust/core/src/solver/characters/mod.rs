//! Characters in the solve: how each stands in this tick, and so what mass and free velocity it has.
//!
//! On its feet a character is *light* along its floor, so that its own run is no jerk, and [`feet`] rows
//! hold it to its script's velocity with its strength. Otherwise it is a plain mass.

mod feet;
mod lip;
mod motion;
mod surfaces;

use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

use super::Group;
use super::data::{SolverData, Sweeper};
use super::plan::Stage;
use super::station::Role;
use crate::body::{Kind, Response};
use crate::character::{Character, Intent};
use surfaces::Surface;

/// s. A light character's mass is `m dt / FEET_TIME`: next to none, but equal strengths share by it.
const FEET_TIME: f64 = 200.0;
/// m. What a character stands on is looked for this far below it; or the second, if its script has no
/// `move_and_slide` to say that it stands.
const FLOOR_REACH: f64 = 0.1;
const TOUCHING_REACH: f64 = 0.02;
/// m/s², times the group's mass. No character is stronger (100 g), so that a rope always wins.
const GREATEST_STRENGTH: f64 = 980.0;
/// m/s. No true floor's speed changes by this much in a tick.
const JOLT: f64 = 0.5;
/// m. A swing that kept its speed on a shorter rope would whirl without bound.
const WHIRLING_SPAN: f64 = 1.0;

/// A character during the solve. Velocities are in m/s.
#[derive(Clone, Debug, Default)]
pub(super) struct Stance {
    pub intent: Intent,
    /// The body of the solve that it stands on, and the gap (m) between them.
    pub underfoot: Option<(usize, f64)>,
    /// That body, if the character rides it.
    pub ground: Option<usize>,
    /// That body, if its feet pass a pull on to it. They take back all of a pull between the two.
    pub pushed: Option<usize>,
    /// A body that is too light to stand on, and is passed through.
    pub shoved: Option<usize>,
    /// The engine has taken a tumbling burden for its platform, and would throw it with that one's
    /// whole speed. So it is carried through the next tick.
    pub jolted: bool,
    /// The velocity that it has if no rope pulls.
    pub wish: DVec3,
    /// The floor's normal, if it stands.
    pub floor: Option<DVec3>,
    /// It stands, hops or flies.
    pub footed: bool,
    pub light: bool,
    /// `M⁻¹`, in 1/kg.
    pub mobility: DMat3,
    /// N.
    pub strength: f64,
    /// The ropes' net force (N) in the last pass, and where they hold it.
    pub pull: DVec3,
    pub held_at: DVec3,
    /// How fast winches and other ends draw its ropes.
    pub drawn: f64,
    /// A row of its feet is at its bound: along the floor, or off it.
    pub gives_way: bool,
    pub lifted: bool,
    /// How fast the ropes slide it along the floor.
    pub slide: f64,
    /// A move (m) that has been swept in this tick, and met nothing.
    clear_move: Option<DVec3>,
    feet_rows: std::ops::Range<usize>,
    surfaces: ArrayVec<Surface, 4>,
}

impl Stance {
    /// Whether a wall holds it against the ropes.
    pub fn is_braced(&self) -> bool {
        self.pressed().next().is_some()
    }

    /// Whether it has no rows of its own, and the same mass along each free axis.
    pub fn is_plain_mass(&self) -> bool {
        !self.footed && self.ground.is_none() && self.surfaces.is_empty()
    }

    /// The normals of the surfaces that hold it.
    fn pressed(&self) -> impl Iterator<Item = DVec3> {
        self.surfaces.iter().filter(|surface| surface.pressed).map(|surface| surface.normal)
    }

    /// The direction in which it has its whole mass and its weight; zero for a flyer.
    fn upright(&self, character: &Character) -> DVec3 {
        self.floor.unwrap_or(if self.intent.flies { DVec3::ZERO } else { character.state.up })
    }
}

/// Finds the body that each character stands on, and the floor of one that the engine does not know.
pub(super) fn find_floors(data: &mut SolverData, stances: &mut Vec<Stance>, sweeper: &mut dyn Sweeper) {
    stances.clear();
    for Character { body, state, conduct, .. } in &mut data.characters {
        conduct.slides |= state.floor.is_some() || state.slid != DVec3::ZERO;
        let may_stand = state.floor.is_some() || !(conduct.slides || state.floats);
        let reach = if conduct.slides { FLOOR_REACH } else { TOUCHING_REACH };
        let below = may_stand.then(|| sweeper.probe(*body, -state.up * reach, None)).flatten();
        state.floor =
            state.floor.or(below.map(|below| below.normal).filter(|&normal| state.is_floor(normal)));
        let underfoot =
            below.filter(|_| state.floor.is_some()).and_then(|at| Some((at.body?, -at.travel.dot(state.up))));
        data.couplings.extend(underfoot.map(|(ground, _)| [*body, ground]));
        stances.push(Stance { underfoot, ..Stance::default() });
    }
}

impl Group<'_> {
    /// The group's characters, as indices into the data's.
    pub(super) fn characters(&self) -> impl Iterator<Item = usize> + use<'_> {
        self.bodies.iter().filter_map(|&body| self.data.bodies[body].character)
    }

    pub(super) fn stance(&self, body: usize) -> Option<&Stance> {
        self.data.bodies[body].character.map(|number| &self.work.stances[number])
    }

    /// Calls `action` for each of the group's characters. Returns whether it was true for any.
    pub(super) fn for_characters(&mut self, mut action: impl FnMut(&mut Self, usize) -> bool) -> bool {
        let mut any = false;
        for &body in if self.has_characters { self.bodies } else { &[] } {
            any |= self.data.bodies[body].character.is_some_and(|number| action(self, number));
        }
        any
    }

    /// Gives each character its free velocity and its mass. The other bodies have theirs already.
    pub(super) fn predict_characters(&mut self) {
        self.for_characters(|group, number| {
            let strongest = GREATEST_STRENGTH * group.mass / group.characters().count() as f64;
            group.take_stance(number, strongest);
            true
        });
    }

    fn take_stance(&mut self, number: usize, strongest: f64) {
        let body = self.data.characters[number].body;
        let intent = self.data.characters[number].read_intent(&self.data.bodies[body], self.dt);
        let underfoot = self.work.stances[number].underfoot.map(|(ground, _)| ground);
        let shoved = underfoot.filter(|&ground| !self.bears(ground, number));
        let ground = underfoot.filter(|&ground| shoved.is_none() && self.is_ridden(ground, number));
        let pushed = ground.filter(|&ground| self.is_tied_beyond(body, ground));
        let Character { state, conduct, .. } = &mut self.data.characters[number];
        let jolted = std::mem::replace(&mut conduct.platform, state.platform).distance(state.platform) > JOLT
            && state.platform.length() > JOLT
            && self.bodies.iter().any(|&other| self.is_burden(other, body));

        let Character { settings, state, conduct, .. } = &mut self.data.characters[number];
        conduct.carried |= shoved.is_some() || jolted;
        let floor = state.floor.filter(|_| !conduct.carried);
        let wish = match floor {
            Some(_) => intent.moved / self.dt,
            None if conduct.carried => intent.momentum,
            None => intent.answer,
        };
        let footed = !conduct.carried && (intent.flies || conduct.takeoff.is_some());
        let stance = &mut self.work.stances[number];
        *stance = Stance {
            intent,
            underfoot: stance.underfoot,
            ground,
            pushed,
            shoved,
            jolted,
            wish: wish * state.free_axes,
            floor,
            footed,
            strength: settings.pull_strength.min(strongest),
            pull: conduct.pull,
            held_at: self.data.bodies[body].position - intent.moved,
            gives_way: conduct.gave_way,
            ..Stance::default()
        };
        let light = footed && !conduct.skids;
        self.work.motions[body].travel = intent.moved;
        self.weigh(number, light);
        self.follow_climb(number);
        self.find_last_surfaces(number);
    }

    /// Whether the ropes move the body that the character stands on, and feel its feet there.
    fn is_ridden(&self, ground: usize, number: usize) -> bool {
        let is_anchored = self.ropes.iter().any(|&rope| {
            let stations = &self.data.stations[self.data.ropes[rope].stations.clone()];
            stations
                .iter()
                .any(|station| station.body == Some(ground) && station.response == Response::Anchor)
        });
        self.data.bodies[ground].kind == Kind::Dynamic
            && !is_anchored
            && !self.data.characters[number].conduct.carried
    }

    /// Whether a rope joins the rider to anything but its ground.
    fn is_tied_beyond(&self, rider: usize, ground: usize) -> bool {
        let ropes =
            self.ropes.iter().map(|&rope| &self.data.stations[self.data.ropes[rope].stations.clone()]);
        let own = ropes.filter(|stations| stations.iter().any(|station| station.body == Some(rider)));
        own.flatten().any(|station| station.body != Some(rider) && station.body != Some(ground))
    }

    /// A burden that only the character's own ropes hold up is no floor, and no wall.
    fn bears(&mut self, other: usize, number: usize) -> bool {
        let Character { body, state, .. } = self.data.characters[number];
        !self.is_burden(other, body)
            || self.sweeper.probe(other, -state.up * TOUCHING_REACH, Some(body)).is_some()
    }

    /// Whether it is a lighter body or a hanging character, and has no ropes but this character's.
    fn is_burden(&self, other: usize, character: usize) -> bool {
        let ropes =
            self.ropes.iter().map(|&rope| &self.data.stations[self.data.ropes[rope].stations.clone()]);
        let mut on_other =
            ropes.filter(|stations| stations.iter().any(|station| station.body == Some(other))).peekable();
        let body = &self.data.bodies[other];
        let hangs = body.character.is_some_and(|number| self.data.characters[number].conduct.carried);
        (hangs || body.kind == Kind::Dynamic && body.mass < self.data.bodies[character].mass)
            && on_other.peek().is_some()
            && on_other.all(|stations| stations.iter().any(|station| station.body == Some(character)))
    }

    /// Sets the character's mass, and the free velocity that goes with it.
    fn weigh(&mut self, number: usize, light: bool) {
        let (character, stance) = (&self.data.characters[number], &mut self.work.stances[number]);
        let (upright, free_axes) = (stance.upright(character), character.state.free_axes);
        let along = DMat3::from_cols(upright * upright.x, upright * upright.y, upright * upright.z);
        let gain = if light { FEET_TIME / self.dt } else { 1.0 };
        // A rider's mass would ride a body that the engine does not know to carry it.
        let heavy = if stance.ground.is_some() { DMat3::ZERO } else { along };
        let free = DMat3::from_diagonal(free_axes);
        stance.mobility = free * (heavy + (DMat3::IDENTITY - heavy) * gain) * free / character.settings.mass;
        stance.light = light;
        let coasting = character.conduct.velocity;
        let motion = &mut self.work.motions[character.body];
        motion.free.linear = if stance.footed && !light {
            (coasting + along * (stance.wish - coasting)) * free_axes
        } else {
            stance.wish
        };
        (motion.start, motion.next) = (motion.free, motion.free);
    }

    /// Notes what a planned rope means for each character on it.
    pub(super) fn tie_characters(&mut self, rope: usize) {
        if !self.work.plans[rope].roles.character || !self.is_engaged(rope) {
            return;
        }
        for index in 0..self.stations(rope).len() {
            let station = self.stations(rope)[index];
            let Some(body) = station.body.filter(|_| station.role == Role::Character) else { continue };
            let Some(number) = self.data.bodies[body].character else { continue };
            self.work.stances[number].held_at = station.from;
            self.follow_rope(rope, index, number);
            let climbs = self.data.characters[number].conduct.climb.is_some();
            // No rope can move a climber, so only one with a partner to hold back stays at work.
            let is_free = |(_, other): (usize, usize)| self.data.characters[other].conduct.climb.is_none();
            let holds_partner =
                || self.data.ropes[rope].state.winch.is_none() && self.characters_on(rope).any(is_free);
            if climbs && self.work.plans[rope].stage == Stage::Stiff && !holds_partner()
                || self.is_about_to_touch(rope, index, number)
            {
                (self.work.plans[rope].stage, self.work.plans[rope].pulls) = (Stage::Idle, [0.0; 2]);
            }
        }
    }

    fn follow_rope(&mut self, rope: usize, index: usize, number: usize) {
        let (plan, state) = (self.work.plans[rope], &self.data.ropes[rope].state);
        let (along, span) = self.rope_from(rope, index);
        let stations = self.stations(rope);
        let velocity = |index: usize| {
            stations[index]
                .driven()
                .map_or(stations[index].travel / self.dt, |body| self.work.motions[body].free.linear)
        };
        let others =
            (0..stations.len()).filter(|&other| other != index).map(|other| velocity(other).length());
        let followed = plan.followed + self.climbed(rope);
        let drawn = others.fold(0.0, f64::max) + (followed - plan.reel.min(0.0)) / self.dt;
        let swing = velocity(index) - velocity(if index == 0 { 1 } else { index - 1 });
        let swing = swing - along * swing.dot(along);
        let reeled = followed
            + state.winch.map_or(0.0, |winch| (-plan.reel).clamp(0.0, winch.present_speed * self.dt));
        let spare = state.settings.max_length - (plan.path_before - span);

        let (character, stance) = (&mut self.data.characters[number], &mut self.work.stances[number]);
        let motion = &mut self.work.motions[character.body];
        stance.drawn = stance.drawn.max(drawn);
        if character.conduct.carried && character.conduct.climb.is_none() && plan.is_loaded() {
            // A shorter rope would whirl it faster. Near the end, its turning is kept and not its speed.
            let share = reeled / span.max(1e-9) * if span < WHIRLING_SPAN { 2.0 } else { 1.0 };
            motion.free.linear -= swing * character.state.free_axes * share.min(1.0);
            (motion.start, motion.next) = (motion.free, motion.free);
        }
        // A winch ends a hop, as does an end too high to reach the floor from.
        let from = self.data.bodies[character.body].position - stance.intent.moved;
        let up = character.state.up;
        character
            .conduct
            .takeoff
            .take_if(|&mut at| reeled > 0.0 || (from + along * span - at).dot(up) > spare);
    }

    /// A body that is pulled against a character would push it on for ever, since it cannot push back.
    fn is_about_to_touch(&mut self, rope: usize, index: usize, number: usize) -> bool {
        let &[a, b] = self.stations(rope) else { return false };
        let (own, other) = if index == 0 { (a, b) } else { (b, a) };
        let (Some(body), Some(load)) = (own.body, other.body) else { return false };
        let stands = |body| self.stance(body).is_some_and(|stance| stance.floor.is_some());
        let is_drawn_to_partner =
            other.role == Role::Character && self.climbed(rope) > 0.0 && stands(body) && stands(load);
        if other.role != Role::Dynamic && !is_drawn_to_partner {
            return false;
        }
        if self.work.stances[number].ground == Some(load) || self.data.ropes[rope].state.settings.pushes() {
            return false;
        }
        let along = self.rope_from(rope, index).0;
        let closing = (self.work.motions[body].free.linear - self.work.motions[load].free.linear).length();
        let reach = along * (0.5 * TOUCHING_REACH + closing * self.dt);
        let from = -self.work.stances[number].intent.moved;
        let touches =
            self.sweeper.sweep(body, from, reach, None).is_some_and(|touch| touch.body == Some(load));
        if touches && self.work.stances[number].floor.is_none() && !self.bears(load, number) {
            self.work.stances[number].shoved = Some(load);
        }
        touches
    }

    /// After a solve: gives a skidding character its mass back, and finds what each would run into.
    /// Returns whether the solve must be done again.
    pub(super) fn review_characters(&mut self) -> bool {
        self.for_characters(|group, number| group.review_feet(number) || group.find_surface(number))
    }
}
