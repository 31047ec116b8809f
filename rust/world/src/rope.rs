//! One rope: its settings, its path, and how far along it is in its life.

use glam::{DVec3, Vec3};
use leash_core::rope::{Reason, RopeState};
use leash_core::spans::{Corner, CornerKind, Layout, Spans};
use leash_core::wrap::Obstruction;

use crate::host::Host;
use crate::ids::{BodyId, GroupId, NodeId, SpaceId};
use crate::path::{A, B, Hand, Path, Station};
use crate::peers::{NetState, Peer};
use crate::release::Release;

#[derive(Debug)]
pub struct Rope {
    /// The node that stands for it.
    pub node: NodeId,
    pub state: RopeState,
    pub path: Path,
    pub enabled: bool,
    pub collision_mask: u32,
    pub space: SpaceId,
    pub holder: Option<Holder>,
    pub net: Option<Box<NetState>>,
    /// Objects that list it, or do not, because a script said so.
    pub also_listed: Vec<NodeId>,
    pub unlisted: Vec<NodeId>,
    /// The node is neither paused nor disabled.
    pub processing: bool,
    /// The game has been told that it is disposed.
    pub announced: bool,
    pub(crate) disposed: Option<Reason>,
    pub(crate) in_tree: bool,
    /// It has lost an end or a grip, or been cut, and falls if nothing else holds it.
    pub(crate) may_fall: bool,
    /// All its ties jumped alike in last tick.
    pub(crate) has_jumped: bool,
    /// It is not processing, and nor is one of its bodies, which the engine still moves.
    pub(crate) holds_kept_body: bool,
    pub(crate) status: Status,
    pub(crate) group: Option<GroupId>,
    /// A tool has just moved an end, and the rope must reach round what that swept it over.
    pub(crate) must_reach: bool,
    /// It is on the world's list of active ropes, and on that of exiting ones.
    pub(crate) is_active: bool,
    pub(crate) is_exiting: bool,
    /// The world's time when it was first tied, in s.
    pub(crate) tied_at: Option<f64>,
    /// Orders ropes by age; 0 until it is first bound.
    pub(crate) serial: u64,
    /// Its nodes that have left the tree since it was last resolved.
    pub(crate) departed: Vec<NodeId>,
    /// Every node that it involves, but for those that are only wrapped; and the objects that list it.
    pub(crate) bodies: Vec<BodyId>,
    pub(crate) listed: Vec<BodyId>,
}

/// Whether the ends are fit to be pulled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// An end is unset and it does not hang, or the rope is outside the tree.
    Loose,
    /// A node has yet to enter the tree.
    Waiting,
    /// A node is leaving the tree, and may be back before the frame ends.
    Exiting,
    /// Both ends are on one moving body.
    Looped,
    Tied,
}

/// The tool that holds a rope.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    pub tool: NodeId,
    /// Orders the tool's stack.
    pub since: u64,
    /// Why a grapple is letting go, when it is its own doing.
    pub release: Option<Release>,
}

/// How a rope ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub reason: Reason,
    /// N, for a snap.
    pub tension: f64,
    pub release: Option<Release>,
}

impl Rope {
    pub(crate) fn new(node: NodeId) -> Self {
        Self {
            node,
            state: RopeState::default(),
            path: Path::default(),
            enabled: true,
            collision_mask: 1,
            space: SpaceId::default(),
            holder: None,
            net: None,
            also_listed: Vec::new(),
            unlisted: Vec::new(),
            processing: true,
            announced: false,
            disposed: None,
            in_tree: false,
            may_fall: false,
            has_jumped: false,
            holds_kept_body: false,
            status: Status::Loose,
            group: None,
            must_reach: false,
            is_active: false,
            is_exiting: false,
            tied_at: None,
            serial: 0,
            departed: Vec::new(),
            bodies: Vec::new(),
            listed: Vec::new(),
        }
    }

    pub fn is_disposed(&self) -> bool {
        self.disposed.is_some()
    }

    pub fn ending(&self) -> Option<Ending> {
        let (tension, release) = self.net.as_ref().map_or((0.0, None), |net| (net.last_tension, net.release));
        self.disposed.map(|reason| Ending { reason, tension, release })
    }

    pub fn is_in_tree(&self) -> bool {
        self.in_tree
    }

    /// Whether it has ever involved its nodes.
    pub fn is_bound(&self) -> bool {
        self.serial != 0
    }

    pub fn is_looped(&self) -> bool {
        self.status == Status::Looped
    }

    pub fn pulls(&self) -> bool {
        self.status == Status::Tied && self.enabled && self.is_running()
    }

    pub(crate) fn meets_obstacles(&self) -> bool {
        self.path.obstruction != Obstruction::Ignore && self.status == Status::Tied && self.is_running()
    }

    fn is_running(&self) -> bool {
        self.processing || self.holds_kept_body
    }

    /// For a rope that is about to be solved.
    pub(crate) fn leave_group(&mut self) {
        if self.group.take().is_some() {
            self.state.wake();
        }
    }

    /// The length (m) that it has, or is on its way down to.
    pub fn own_length(&self) -> f64 {
        self.state.take_up_to.unwrap_or(self.state.settings.max_length)
    }

    pub(crate) fn layout(&self) -> Layout {
        let feeds_at_b = self.path.ends[B].hand.is_some() || self.path.ends[A].node.is_none();
        Layout { length: self.state.settings.max_length, feeds_at_b }
    }

    /// The path's corners at `points`. `friction` gives the `μ` of a body, or of none.
    pub(crate) fn corners(&self, points: &[DVec3], friction: impl Fn(Option<BodyId>) -> f64) -> Vec<Corner> {
        let (mut corners, mut points, mut ties) = (Vec::new(), points.iter(), self.path.tie_kinds());
        self.path.visit(|station| {
            let (kind, body) = match station {
                Station::End(tie) | Station::Guide(tie) => (ties.next(), tie.body),
                Station::Bend(bend, collider) => {
                    (Some(CornerKind::Bend(bend.collider)), collider.and_then(|collider| collider.body))
                }
            };
            corners.extend(kind.zip(points.next()).map(|(kind, &position)| Corner {
                kind,
                position,
                friction: friction(body),
            }));
        });
        corners
    }

    /// The distance of each corner.
    pub(crate) fn locate(&self, corners: &[Corner]) -> Vec<f64> {
        self.path.spans.as_deref().unwrap_or(&Spans::default()).locate(corners, self.layout())
    }

    /// The grips with their distances, from A to B.
    pub fn grips(&self) -> impl Iterator<Item = (NodeId, f64)> {
        let grips = self.path.spans.iter().flat_map(|spans| spans.grips(self.layout()));
        grips.map(|(id, distance)| (NodeId(id), distance))
    }

    /// The distances of its stations between the ends, if it is divided.
    pub fn stations(&self) -> Vec<f64> {
        self.path.spans.as_ref().map_or_else(Vec::new, |spans| spans.stations(self.layout()))
    }

    /// N.
    pub fn tension_at(&self, distance: f64) -> f64 {
        // Only a rope's keeper measures it.
        let is_measured = self.pulls() && self.net.as_ref().is_none_or(|net| net.solve.is_keeper());
        let spans = self.path.spans.as_ref().filter(|_| is_measured);
        spans.map_or(self.state.tension, |spans| spans.tension_at(distance, self.layout()))
    }

    pub fn is_in_hand(&self) -> bool {
        self.path.ends[B].hand.is_some() && !self.is_disposed()
    }

    /// Puts end B in a hand, whose body takes the pull at its centre of mass.
    pub fn put_in_hand(&mut self, muzzle: NodeId, body: Option<NodeId>) {
        self.path.ends[B].move_to(Some(muzzle), Vec3::ZERO);
        self.path.ends[B].hand = Some(Hand { body });
    }

    /// The nodes without which it cannot be.
    pub fn essential_nodes(&self) -> impl Iterator<Item = NodeId> {
        let ends = self.path.ends.iter().filter(|_| !self.state.settings.dangles);
        ends.flat_map(|end| end.nodes()).chain(self.holder.map(|holder| holder.tool))
    }

    /// Whether another peer decides when it snaps.
    pub fn is_replica(&self) -> bool {
        self.net.as_ref().is_some_and(|net| !net.solve.is_authority && !net.ended)
    }

    /// Whether it is the authority's rope, and not in a hand of this follower's either.
    pub fn is_only_watched(&self, host: &dyn Host) -> bool {
        let foreign = |net: &NetState| net.id.is_some() && self.holding_peer(host) != Some(net.solve.me);
        self.is_replica() && self.net.as_deref().is_some_and(foreign)
    }

    pub fn holding_peer(&self, host: &dyn Host) -> Option<Peer> {
        host.peer_of(self.holder?.tool)
    }
}
