//! A leash's bends: which nodes they are on, and when they come and go.

use glam::DVec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use leash_core::rope::Reason;
use leash_core::solid::Surroundings;
use leash_core::wrap::{Bend, Contact, Course, Obstruction, Wrap};

use super::{Fastening, SharedTether, Status, Tether, dispose};
use crate::attachable;
use crate::convert::{place, to_godot};
use crate::hub::sites::{self, SharedSite};
use crate::hub::{self, signals};
use crate::node_ref::{NodeRef, body_of, is_under};
use crate::obstacles::{collider_id, collider_node};

/// A bend that moves less than this (m) in a tick lets its rope sleep on.
const AT_REST: f64 = 1e-5;

#[derive(Default)]
pub struct Wrapping {
    obstruction: Obstruction,
    /// Most ropes never wrap, and do not pay for the room.
    state: Option<Box<State>>,
    /// A tool has just moved an end, and the rope must reach round what that swept it over.
    pub must_reach: bool,
}

#[derive(Default)]
struct State {
    wrap: Wrap,
    bends: Vec<Bend>,
    colliders: Vec<Collider>,
    /// `bends` came from outside, and `wrap` has yet to take them.
    restored: bool,
    fixed: Vec<DVec3>,
    excluded: Vec<u64>,
}

/// A node that carries bends.
struct Collider {
    id: u64,
    node: NodeRef,
    /// Its transform when the bends were placed.
    pose: Transform3D,
    site: Option<SharedSite>,
}

/// A bend in the form that a save file, a peer or a drawing needs.
#[derive(Clone)]
pub struct LocalBend {
    /// The number of guides before it.
    pub leg: usize,
    /// With none, `local` is in world space.
    pub collider: Option<Gd<Node3D>>,
    pub local: Vector3,
}

impl Wrapping {
    pub fn obstruction(&self) -> Obstruction {
        self.obstruction
    }

    /// As the last tick placed them, from A to B.
    pub fn bends(&self) -> &[Bend] {
        self.state.as_ref().map_or(&[], |state| &state.bends)
    }

    fn colliders(&self) -> &[Collider] {
        self.state.as_ref().map_or(&[], |state| &state.colliders)
    }

    fn collider(&self, bend: &Bend) -> Option<&Collider> {
        self.colliders().iter().find(|collider| collider.id == bend.collider)
    }

    pub fn site(&self, bend: &Bend) -> Option<&SharedSite> {
        self.collider(bend)?.site.as_ref()
    }

    pub fn sites(&self) -> impl Iterator<Item = &SharedSite> {
        self.colliders().iter().filter_map(|collider| collider.site.as_ref())
    }

    /// The next tick joins them again.
    pub(super) fn take_sites(&mut self) -> impl Iterator<Item = SharedSite> {
        let colliders = self.state.iter_mut().flat_map(|state| &mut state.colliders);
        colliders.filter_map(|collider| collider.site.take())
    }

    /// Where the bend's collider has taken it since the last tick. `locate` places a point that is
    /// local to a node.
    pub fn carried(&self, bend: &Bend, locate: impl Fn(&NodeRef, Vector3) -> Option<DVec3>) -> DVec3 {
        let travel = self.collider(bend).and_then(|collider| {
            let local = collider.to_local(bend)?;
            Some(locate(&collider.node, local)? - place(collider.pose, local))
        });
        bend.position + travel.unwrap_or_default()
    }

    /// Where the bend is now, and the object that carries it.
    pub fn corner(&self, bend: &Bend) -> (DVec3, Option<InstanceId>) {
        let position = self.carried(bend, |node, local| Some(place(node.transform()?, local)));
        (position, self.collider(bend).and_then(|collider| collider.node.id()))
    }

    pub fn local_bends(&self) -> impl Iterator<Item = LocalBend> {
        self.bends().iter().filter_map(|bend| {
            let collider = self.collider(bend)?;
            Some(LocalBend {
                leg: bend.leg,
                collider: collider.node.cloned(),
                local: collider.to_local(bend)?,
            })
        })
    }

    pub(super) fn reverse(&mut self, guides: usize) {
        let Some(state) = &mut self.state else { return };
        state.wrap.reverse();
        state.bends.reverse();
        state.bends.iter_mut().for_each(|bend| bend.leg = guides.saturating_sub(bend.leg));
    }
}

impl Collider {
    fn to_local(&self, bend: &Bend) -> Option<Vector3> {
        let invertible = self.pose.basis.determinant().is_normal();
        invertible.then(|| self.pose.basis.inverse() * (to_godot(bend.position) - self.pose.origin))
    }
}

impl State {
    /// Lists the colliders that carry bends now, each with its present transform.
    fn note_colliders(&mut self) {
        for bend in &self.bends {
            if self.colliders.iter().all(|collider| collider.id != bend.collider) {
                let (id, pose) = (bend.collider, Transform3D::IDENTITY);
                self.colliders.push(Collider { id, node: collider_node(id).into(), pose, site: None });
            }
        }
        for collider in &mut self.colliders {
            collider.pose = collider.node.transform().unwrap_or(collider.pose);
        }
    }

    /// Takes the bends from `wrap`. Returns whether they differ from the last tick's.
    fn read_bends(&mut self) -> bool {
        let same = |(new, old): (Bend, &Bend)| new.position.abs_diff_eq(old.position, AT_REST);
        let unchanged =
            self.wrap.bends().count() == self.bends.len() && self.wrap.bends().zip(&self.bends).all(same);
        self.bends.clear();
        self.bends.extend(self.wrap.bends());
        !unchanged
    }
}

impl Tether {
    pub fn set_obstruction(&mut self, obstruction: Obstruction) {
        if obstruction != self.wrapping.obstruction {
            self.forget_bends();
            self.wrapping = Wrapping { obstruction, ..Wrapping::default() };
        }
    }

    pub fn meets_obstacles(&self) -> bool {
        self.wrapping.obstruction != Obstruction::Ignore && self.status == Status::Tied && self.processing
    }

    /// As [`Self::path`], but bent round what the ends have passed since the last tick: the engine
    /// moves rigid bodies after it.
    pub fn present_path(&self) -> Vec<DVec3> {
        let preview = || {
            let state = self.wrapping.state.as_ref().filter(|state| !state.restored)?;
            let unmoved = |collider: &Collider| collider.node.transform() == Some(collider.pose);
            let wraps = self.wrapping.obstruction == Obstruction::Wrap && state.colliders.iter().all(unmoved);
            let fixed: Option<Vec<_>> =
                wraps.then(|| self.fastenings().map(Fastening::position).collect())?;
            state.wrap.preview(&fixed?)
        };
        preview().unwrap_or_else(|| self.path())
    }

    pub fn forget_bends(&mut self) {
        let Some(mut state) = self.wrapping.state.take() else { return };
        state.wrap.reset();
        state.bends.clear();
        self.announce_contacts(&mut state);
        self.rope.slid = 0.0;
        self.stir();
    }

    /// Lays the rope through bends that [`Wrapping::local_bends`] gave. Set `obstruction` and the
    /// ends first. The next tick finds the bends' edges again, and drops those that have none.
    pub fn restore_bends(&mut self, bends: &[LocalBend]) {
        if self.wrapping.obstruction != Obstruction::Wrap {
            return;
        }
        let placed = bends.iter().map(|bend| {
            let pose = bend
                .collider
                .as_ref()
                .filter(|node| node.is_inside_tree())
                .map(|node| node.get_global_transform());
            let collider = bend.collider.as_ref().map_or(0, |node| collider_id(node.instance_id()));
            Bend::at(bend.leg, collider, place(pose.unwrap_or_default(), bend.local))
        });
        let state = self.wrapping.state.get_or_insert_default();
        state.bends = placed.collect();
        state.restored = true;
        state.note_colliders();
        self.stir();
    }

    /// Fills in the fixed points, and the moving bodies that carry them, which are never obstacles.
    fn read_course(&self, state: &mut State) {
        state.fixed.clear();
        state.excluded.clear();
        for fastening in self.fastenings() {
            // A swing keeps its energy only if it is pulled along the path that the tick began with,
            // and a character's script has already moved it on.
            let swinging = fastening.last_position.filter(|_| self.rope.taut && is_airborne(fastening));
            state.fixed.push(swinging.unwrap_or_else(|| fastening.position_given(None)));
            let moving = fastening.site.as_ref().filter(|site| site.carrier.borrow().can_move());
            // A hand may name no body to pull, and still be part of one.
            let round_hand =
                || Some(body_of(fastening.hand.as_ref().and(fastening.node.get())?)?.instance_id());
            state.excluded.extend(moving.map(|site| site.id).or_else(round_hand).map(collider_id));
        }
    }

    /// Whether the collider is above or under a node that the rope is fastened to.
    fn is_fastened_to(&self, collider: u64) -> bool {
        collider_node(collider).is_some_and(|collider| {
            let mut nodes = self.fastenings().filter_map(|fastening| fastening.node.get());
            nodes.any(|node| is_under(node, &collider) || is_under(&collider, node))
        })
    }

    /// Queues the signals, and leaves the colliders that carry no bend any more.
    fn announce_contacts(&self, state: &mut State) {
        state.wrap.report_contacts(|contact| match contact {
            _ if self.wrapping.obstruction != Obstruction::Wrap || self.disposed.is_some() => {}
            Contact::Wrapped { collider, position } => {
                let arguments = [collider_node(collider).to_variant(), to_godot(position).to_variant()];
                signals::queue(self.node, "wrapped", &arguments);
            }
            Contact::Unwrapped { collider } => {
                signals::queue(self.node, "unwrapped", &[collider_node(collider).to_variant()]);
            }
        });
        let bare = |collider: &mut Collider| state.bends.iter().all(|bend| bend.collider != collider.id);
        for site in state.colliders.extract_if(.., bare).filter_map(|collider| collider.site) {
            site.carrier.borrow_mut().wake();
            hub::aftercare(|aftercare| aftercare.review_loan(site.id));
            if self.sites.iter().all(|other| other.id != site.id) {
                sites::leave(&site, self.serial);
            }
        }
    }
}

fn is_airborne(fastening: &Fastening) -> bool {
    let object = fastening.site.as_ref().and_then(|site| site.node.cloned());
    object
        .and_then(|object| object.try_cast::<CharacterBody3D>().ok())
        .is_some_and(|body| !body.is_on_floor())
}

/// One tick of a leash that [meets obstacles](Tether::meets_obstacles), asleep or not.
pub fn meet_obstacles(shared: &SharedTether, world: &mut dyn Surroundings) {
    let mut tether = shared.borrow_mut();
    let mut state = tether.wrapping.state.take().unwrap_or_default();
    tether.read_course(&mut state);
    let course = Course { fixed: &state.fixed, mask: tether.collision_mask, excluded: &state.excluded };
    if tether.wrapping.obstruction == Obstruction::Break {
        let may_break = tether.enabled && !tether.is_replica();
        if may_break && !state.wrap.is_obstructed(&course, |id| tether.is_fastened_to(id), world) {
            tether.wrapping.state = Some(state);
        } else if may_break {
            drop(tether);
            dispose(shared, Reason::Obstructed);
        }
        return;
    }

    if std::mem::take(&mut state.restored) {
        // Their colliders may have moved, or entered the tree, since.
        for index in 0..state.bends.len() {
            let bend = state.bends[index];
            let local = state
                .colliders
                .iter()
                .find(|collider| collider.id == bend.collider)
                .and_then(|collider| Some((collider.node.in_tree()?, collider.to_local(&bend)?)));
            state.bends[index].position =
                local.map_or(bend.position, |(node, local)| place(node.get_global_transform(), local));
        }
        state.wrap.restore(course.fixed, &state.bends);
    }
    state.wrap.update(&course, world);
    tether.rope.slid = state.wrap.slid();
    if state.read_bends() && tether.is_asleep() {
        tether.stir();
    }
    tether.announce_contacts(&mut state);
    state.note_colliders();
    for collider in state.colliders.iter_mut().filter(|collider| collider.site.is_none()) {
        let node = collider.node.in_tree().map(|node| node.clone().upcast());
        collider.site = node.map(|node| sites::join(&node, tether.serial, shared));
        collider.site.iter().for_each(|site| {
            attachable::adopt(site);
            site.carrier.borrow_mut().wake();
        });
    }
    tether.wrapping.state = Some(state);
    if std::mem::take(&mut tether.wrapping.must_reach) {
        let (span, length) = (tether.span(), tether.own_length());
        tether.rope.reach(span, length);
    }
}
