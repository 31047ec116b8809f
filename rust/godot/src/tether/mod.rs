//! A leash's state, which its node and the hub share.

mod fastening;
mod guides;
mod lifetime;
mod tie;
mod wrapping;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::DVec3;
use godot::prelude::*;
use leash_core::body::Response;
use leash_core::grapple::Release;
use leash_core::rope::{Reason, Rope};
use leash_core::scene::{path_length, unit_pull};
use leash_core::wrap::Bend;

pub use fastening::Fastening;
pub use guides::Guides;
pub use lifetime::{dispose, enter_tree, exit_tree, note_departure, settle, snap, watch};
pub use tie::{retie, retie_quietly};
pub use wrapping::{LocalBend, Wrapping, meet_obstacles};

use crate::drawing::RopeDrawing;
use crate::hub::{signals, sites::SharedSite, sites::Site};
use crate::leash::Leash;
use crate::node_ref::NodeRef;

pub type SharedTether = Rc<RefCell<Tether>>;

pub const A: usize = 0;
pub const B: usize = 1;

pub struct Tether {
    /// The Leash node.
    pub node: InstanceId,
    pub rope: Rope,
    pub ends: [Fastening; 2],
    pub guides: Guides,
    pub wrapping: Wrapping,
    pub drawing: Box<RopeDrawing>,
    pub enabled: bool,
    pub collision_mask: u32,
    pub holder: Option<Holder>,
    /// Set under a LeashSync that is online.
    pub seat: Option<Box<crate::sync::Seat>>,
    /// Objects that list it, or do not, because a script said so.
    pub also_listed: Vec<NodeRef<Node>>,
    pub unlisted: Vec<InstanceId>,
    pub disposed: Option<Reason>,
    /// `disposed` has gone out.
    pub announced: bool,
    /// The space of its World3D.
    pub space: Rid,
    pub in_tree: bool,
    /// The node is neither paused nor disabled.
    pub processing: bool,
    /// True while its group sleeps. All ropes of the group share the flag.
    pub nap: Option<Rc<Cell<bool>>>,
    pub in_hub: bool,
    pub unsettled: bool,
    /// Orders leashes by age; 0 until it is first tied.
    serial: u64,
    status: Status,
    /// Its nodes that have left the tree since it last settled.
    departed: Vec<InstanceId>,
    /// Every node that it involves, and the objects whose attachables list it.
    sites: Vec<SharedSite>,
    listed: Vec<SharedSite>,
}

/// Whether the ends are fit to be pulled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    /// An end is unset, or the leash is outside the tree.
    Loose,
    /// A node has yet to enter the tree.
    Waiting,
    /// A node has just left the tree, and may be back before the frame ends.
    HeldOff,
    /// Both ends are on one moving body.
    Looped,
    Tied,
}

/// The tool that holds a leash.
#[derive(Clone)]
pub struct Holder {
    pub tool: NodeRef,
    /// Orders the tool's stack.
    pub since: u64,
    /// Why a grapple is letting go, when it is its own doing.
    pub release: Option<Release>,
}

impl Tether {
    pub fn new(node: InstanceId) -> SharedTether {
        Rc::new(RefCell::new(Self {
            node,
            rope: Rope::default(),
            ends: Default::default(),
            guides: Guides::default(),
            wrapping: Wrapping::default(),
            drawing: Box::default(),
            enabled: true,
            collision_mask: 1,
            holder: None,
            seat: None,
            also_listed: Vec::new(),
            unlisted: Vec::new(),
            disposed: None,
            announced: false,
            space: Rid::Invalid,
            in_tree: false,
            processing: true,
            nap: None,
            in_hub: false,
            unsettled: false,
            serial: 0,
            status: Status::Loose,
            departed: Vec::new(),
            sites: Vec::new(),
            listed: Vec::new(),
        }))
    }

    pub fn leash(&self) -> Option<Gd<Leash>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    pub fn pulls(&self) -> bool {
        self.status == Status::Tied && self.enabled && self.processing
    }

    pub fn is_asleep(&self) -> bool {
        self.nap.as_ref().is_some_and(|nap| nap.get())
    }

    /// End A, the guides, end B.
    pub fn fastenings(&self) -> impl Iterator<Item = &Fastening> {
        [&self.ends[A]].into_iter().chain(&self.guides.fastenings).chain([&self.ends[B]])
    }

    /// Numbered as in [`Self::fastenings`].
    pub fn fastening_mut(&mut self, index: usize) -> &mut Fastening {
        match index.checked_sub(1) {
            None => &mut self.ends[A],
            Some(guide) => self.guides.fastenings.get_mut(guide).unwrap_or(&mut self.ends[B]),
        }
    }

    /// Whether no other rope can move any of its bodies.
    pub fn is_alone(&self) -> bool {
        let sites = self.fastenings().filter_map(|fastening| fastening.site.as_ref());
        !sites.chain(self.wrapping.sites()).any(|site| site.is_shared())
    }

    pub fn fastenings_mut(&mut self) -> impl Iterator<Item = &mut Fastening> {
        let [a, b] = &mut self.ends;
        [a].into_iter().chain(&mut self.guides.fastenings).chain([b])
    }

    /// The bends that follow the fastening with this index.
    pub fn bends_on(&self, leg: usize) -> impl Iterator<Item = &Bend> {
        let exists = leg <= self.guides.fastenings.len();
        self.wrapping.bends().iter().filter(move |bend| exists && bend.leg == leg)
    }

    /// The corners of the load's path as they are now, each with the object that carries it.
    /// Empty unless both ends have a place.
    pub fn corners(&self) -> Vec<(DVec3, Option<InstanceId>)> {
        if self.ends.iter().any(|end| end.position().is_none()) {
            return Vec::new();
        }
        let object = |fastening: &Fastening| fastening.site.as_ref().map(|site| site.id);
        let mut corners = Vec::new();
        for (leg, fastening) in self.fastenings().enumerate() {
            corners.extend(fastening.position().map(|position| (position, object(fastening))));
            corners.extend(self.bends_on(leg).map(|bend| self.wrapping.corner(bend)));
        }
        corners
    }

    pub fn path(&self) -> Vec<DVec3> {
        self.corners().into_iter().map(|corner| corner.0).collect()
    }

    pub fn span(&self) -> f64 {
        path_length(self.path())
    }

    /// The rope's force on an object, in N.
    pub fn force_on(&self, object: InstanceId) -> DVec3 {
        let (path, objects): (Vec<_>, Vec<_>) = self.corners().into_iter().unzip();
        let carried = (0..path.len()).filter(|&index| objects[index] == Some(object));
        carried.map(|index| unit_pull(&path, index) * self.rope.tension).sum()
    }

    pub fn has_end_on(&self, object: &Gd<Node>) -> bool {
        self.ends.iter().any(|end| end.object().as_ref() == Some(object))
    }

    pub fn is_listed_on(&self, object: InstanceId) -> bool {
        self.listed.iter().any(|site| site.id == object)
    }

    pub fn is_in_hand(&self) -> bool {
        self.ends[B].hand.is_some() && self.disposed.is_none()
    }

    pub fn is_held_by(&self, tool: InstanceId) -> bool {
        self.holder.as_ref().is_some_and(|holder| holder.tool.id() == Some(tool))
    }

    pub fn may_move(&self, site: &Site) -> bool {
        let moves = |fastening: &Fastening| {
            let response = if fastening.response == Response::Auto {
                site.traits.get().response
            } else {
                fastening.response
            };
            fastening.site.as_ref().is_some_and(|own| own.id == site.id) && response != Response::Anchor
        };
        let bends = |own: &SharedSite| own.id == site.id && site.traits.get().response != Response::Anchor;
        self.enabled
            && matches!(self.status, Status::Tied | Status::HeldOff)
            && (self.fastenings().any(moves) || self.wrapping.sites().any(bends))
    }

    /// The length that it has, or is on its way down to.
    pub fn own_length(&self) -> f64 {
        self.rope.take_up_to.unwrap_or(self.rope.settings.max_length)
    }

    /// Wakes the rope and its group.
    pub fn stir(&mut self) {
        self.nap.take().inspect(|nap| nap.set(false));
        self.rope.stir();
    }

    /// Forgets how the rope and its bodies were moving.
    pub fn forget_motion(&mut self) {
        self.stir();
        self.rope.forget_motion();
        self.forget_bends();
        for fastening in self.fastenings_mut() {
            fastening.last_position = None;
            fastening.site.iter().for_each(|site| site.carrier.borrow_mut().forget_motion());
        }
    }

    /// Stops the force at once, and wakes what it held.
    fn let_go(&mut self) {
        self.stir();
        self.wrapping.sites().for_each(|site| site.carrier.borrow_mut().wake());
        for fastening in self.fastenings_mut() {
            fastening.last_position = None;
            fastening.site.iter().for_each(|site| site.carrier.borrow_mut().wake());
        }
    }

    /// For a rope that has stopped pulling for more than a moment.
    fn go_limp(&mut self) {
        self.let_go();
        if self.rope.go_limp() && self.disposed.is_none() {
            signals::queue(self.node, "slackened", &[]);
        }
    }

    /// Puts end B in a hand, whose body takes the pull at its centre of mass.
    pub fn put_in_hand(&mut self, muzzle: &Gd<Node3D>, body: Option<Gd<Node3D>>) {
        self.ends[B].fasten(NodeRef::to(muzzle), Vector3::ZERO);
        self.ends[B].hand = Some(body.into());
    }

    /// Swaps the ends, and leaves the path as it is.
    pub fn reverse(&mut self) {
        self.ends.reverse();
        self.wrapping.reverse(self.guides.fastenings.len());
        let guides = self.guides.nodes();
        self.guides.set(guides.into_iter().rev().map(Some));
    }

    /// Moves an end, which takes end B out of any hand.
    pub fn fasten(&mut self, end: usize, node: NodeRef, offset: Vector3) {
        // An end that is tied off from the hand takes the rope with it. Any other jumps.
        if self.ends[end].hand.is_none() {
            self.forget_bends();
        }
        self.ends[end].fasten(node, offset);
        if end == B {
            lifetime::leave_holder(self, Release::Input);
        }
    }
}
