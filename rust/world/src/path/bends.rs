//! A path's bends, and the nodes that carry them.

use glam::{DVec3, Vec3};
use leash_core::solid::{Bounds, Surroundings};
use leash_core::spans::CornerKind;
use leash_core::wrap::{Bend, Course, Wrap};

use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::pose::Pose;

/// A bend that moves less than this (m) in a tick lets its rope sleep on.
const AT_REST: f64 = 1e-5;
/// Ticks for which restored bends wait for the physics to hear of a new or moved collider.
const PATIENCE: u32 = 8;
/// A restored bend this near (m) to a surface has found its obstacle.
const TOUCHING: f64 = 0.05;

#[derive(Debug, Default)]
pub(crate) struct Wrapping {
    pub wrap: Wrap,
    pub bends: Vec<Bend>,
    pub colliders: Vec<Collider>,
    /// The ties that `wrap` knows.
    pub laid: Vec<CornerKind>,
    restored: Option<Restored>,
}

/// Bends that came from outside, and that `wrap` has yet to take.
#[derive(Debug)]
struct Restored {
    bends: Vec<LocalBend>,
    ticks_waited: u32,
}

/// A node that carries bends. A body that was made without a node has one that is never present.
#[derive(Debug)]
pub struct Collider {
    pub node: NodeId,
    /// Its pose when the bends were placed.
    pose: Pose,
    pub(crate) body: Option<BodyId>,
}

/// A bend in the form that a save file or a peer needs.
#[derive(Clone, Copy, Debug)]
pub struct LocalBend {
    /// The number of guides before it.
    pub leg: usize,
    /// With none, `local` is in world space.
    pub collider: Option<NodeId>,
    pub local: Vec3,
    pub arrival: Arrival,
}

/// When the collider of a restored bend shows its true pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Now,
    /// Until then the bend is at this place in the world, or is left out.
    NextTick(Option<Vec3>),
}

impl LocalBend {
    fn place(&self, host: &dyn Host) -> Option<Bend> {
        if let Arrival::NextTick(place) = self.arrival {
            return place.map(|place| Bend::at(self.leg, 0, place.as_dvec3()));
        }
        let pose = self.collider.and_then(|node| host.pose(node, BodyId::default()));
        let collider = self.collider.map_or(0, |node| node.0);
        Some(Bend::at(self.leg, collider, pose.unwrap_or_default().place(self.local)))
    }
}

fn has_obstacle(bend: &Bend, course: &Course, obstacles: &mut dyn Surroundings) -> bool {
    let mut near = Vec::new();
    obstacles.obstacles_in(
        &Bounds::at(bend.position).grown(TOUCHING),
        course.mask,
        course.excluded,
        &mut near,
    );
    near.iter().any(|obstacle| {
        [0, obstacle.id().collider].contains(&bend.collider)
            && obstacle.facet_proximity(bend.position, TOUCHING).is_some()
    })
}

impl Collider {
    pub(crate) fn present_pose(&self, host: &dyn Host) -> Option<Pose> {
        host.pose(self.node, self.body.unwrap_or_default())
    }

    fn to_local(&self, bend: &Bend) -> Option<Vec3> {
        self.pose.to_local(bend.position.as_vec3())
    }

    /// Where the collider, now at `pose`, has taken the bend since the last tick.
    pub(crate) fn carry(&self, bend: &Bend, pose: Option<Pose>) -> DVec3 {
        let travel =
            pose.zip(self.to_local(bend)).map(|(pose, local)| pose.place(local) - self.pose.place(local));
        bend.position + travel.unwrap_or_default()
    }
}

impl Wrapping {
    pub fn collider(&self, bend: &Bend) -> Option<&Collider> {
        self.colliders.iter().find(|collider| collider.node.0 == bend.collider)
    }

    pub fn local_bends(&self) -> impl Iterator<Item = LocalBend> {
        let restored = self.restored.iter().flat_map(|restored| restored.bends.iter().copied());
        restored.chain(self.bends.iter().filter(|_| self.restored.is_none()).filter_map(|bend| {
            let collider = self.collider(bend)?;
            let node = Some(collider.node).filter(|node| node.0 != 0);
            Some(LocalBend {
                leg: bend.leg,
                collider: node,
                local: collider.to_local(bend)?,
                arrival: Arrival::Now,
            })
        }))
    }

    /// The path for ties that have moved since the last tick, if the colliders have not.
    pub fn preview(&self, host: &dyn Host, ties: impl FnOnce() -> Option<Vec<DVec3>>) -> Option<Vec<DVec3>> {
        let unmoved = |collider: &Collider| collider.present_pose(host) == Some(collider.pose);
        (self.restored.is_none() && self.colliders.iter().all(unmoved))
            .then(|| self.wrap.preview(&ties()?))?
    }

    pub fn reverse(&mut self, guides: usize) {
        self.wrap.reverse();
        self.bends.reverse();
        self.bends.iter_mut().for_each(|bend| bend.leg = guides.saturating_sub(bend.leg));
        if let Some(Restored { bends, .. }) = &mut self.restored {
            bends.reverse();
            bends.iter_mut().for_each(|bend| bend.leg = guides.saturating_sub(bend.leg));
        }
    }

    /// See [`Wrap::change_fixed`].
    pub fn change_fixed(&mut self, fixed: &[Result<usize, DVec3>]) {
        if self.restored.is_none() {
            self.wrap.change_fixed(fixed);
            self.read_bends();
        }
    }

    /// Lays the rope afresh, with each bend where its collider has taken it.
    pub fn follow_colliders(&mut self, host: &dyn Host) {
        self.wrap.reset();
        self.restore(&self.local_bends().collect::<Vec<_>>(), host);
    }

    /// Lists the colliders that carry bends now, each with its present pose.
    pub fn note_colliders(&mut self, host: &dyn Host) {
        for bend in &self.bends {
            if self.collider(bend).is_none() {
                self.colliders.push(Collider {
                    node: NodeId(bend.collider),
                    pose: Pose::default(),
                    body: None,
                });
            }
        }
        for collider in &mut self.colliders {
            collider.pose = collider.present_pose(host).unwrap_or(collider.pose);
        }
    }

    /// Forgets the colliders that carry no bend any more, and gives their bodies.
    pub fn drop_bare_colliders(&mut self) -> impl Iterator<Item = BodyId> {
        let bare = |collider: &mut Collider| self.bends.iter().all(|bend| bend.collider != collider.node.0);
        self.colliders.extract_if(.., bare).filter_map(|collider| collider.body)
    }

    /// Takes the bends from `wrap`. Returns whether they differ from the last tick's.
    pub fn read_bends(&mut self) -> bool {
        let same = |(new, old): (Bend, &Bend)| new.position.abs_diff_eq(old.position, AT_REST);
        let unchanged =
            self.wrap.bends().count() == self.bends.len() && self.wrap.bends().zip(&self.bends).all(same);
        self.bends.clear();
        self.bends.extend(self.wrap.bends());
        !unchanged
    }

    pub fn restore(&mut self, bends: &[LocalBend], host: &dyn Host) {
        self.lay(bends, host);
        self.restored = Some(Restored { bends: bends.to_vec(), ticks_waited: 0 });
    }

    fn lay(&mut self, bends: &[LocalBend], host: &dyn Host) {
        self.bends = bends.iter().filter_map(|bend| bend.place(host)).collect();
        self.note_colliders(host);
    }

    /// Hands restored bends to `wrap`, which would drop any that has no obstacle. Returns false while
    /// they wait for one, and ride on their colliders.
    pub fn adopt_restored(
        &mut self,
        course: &Course,
        host: &dyn Host,
        obstacles: &mut dyn Surroundings,
    ) -> bool {
        let Some(Restored { mut bends, ticks_waited }) = self.restored.take() else { return true };
        self.lay(&bends, host);
        let is_ready = bends.iter().all(|bend| bend.arrival == Arrival::Now)
            && self.bends.iter().all(|bend| has_obstacle(bend, course, obstacles));
        if is_ready || ticks_waited == PATIENCE {
            self.wrap.restore(course.fixed, &self.bends);
            return true;
        }
        bends.iter_mut().for_each(|bend| bend.arrival = Arrival::Now);
        self.restored = Some(Restored { bends, ticks_waited: ticks_waited + 1 });
        false
    }
}
