//! The checks that the authority makes before it does what a follower asks.

use godot::classes::{PhysicsShapeQueryParameters3D, SphereShape3D};
use godot::prelude::*;
use leash_core::rope::Reason;
use leash_format::net::{Aim, Goal, Length, News, Report, Request};
use leash_format::save::NodeKey;
use leash_world::RopeMut;
use leash_world::grapple::Release;
use leash_world::path::{A, B};
use leash_world::peers::{NetId, Peer};

use super::Authority;
use super::ledger::LedgerEntry;
use crate::engine::convert::{to_godot, to_single};
use crate::engine::directory::{Directory, branch};
use crate::engine::node_ref::{alive, is_under, object_of};
use crate::net::SyncRules;
use crate::net::reel::limit_reel;
use crate::nodes::tools::artifact::LeashArtifact;
use crate::nodes::tools::grapple::LeashGrapple;
use crate::nodes::tools::{Tool, tool_of};
use crate::runtime::{self, ropes};

/// m. A point this near to a collider is on it.
const ON_SURFACE: f32 = 0.25;
/// Jolt answers with every triangle of a mesh.
const MOST_TOUCHES: i32 = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Malformed,
    Version,
    Rate,
    Owner,
    Unequipped,
    Target,
    Range,
    Layers,
    Count,
}

impl Refusal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Version => "version",
            Self::Rate => "rate",
            Self::Owner => "owner",
            Self::Unequipped => "unequipped",
            Self::Target => "target",
            Self::Range => "range",
            Self::Layers => "layers",
            Self::Count => "count",
        }
    }
}

pub(super) fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

fn check_range(tool: &Tool, point: Vector3, rules: SyncRules) -> Result<(), Refusal> {
    let distance = tool.muzzle().map(|muzzle| f64::from(muzzle.get_global_position().distance_to(point)));
    require(distance.is_some_and(|distance| distance <= tool.max_range() + rules.allowance), Refusal::Range)
}

/// Whether the point is on a collider of the target's that the tool's ray could hit. Without this, a
/// long offset would bring any node within range.
fn is_touching(tool: &Tool, target: &Gd<Node3D>, point: Vector3) -> bool {
    let Some(mut space) = target.get_world_3d().and_then(|world| world.get_direct_space_state()) else {
        return false;
    };
    let (mut sphere, mut query) = (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
    sphere.set_radius(ON_SURFACE);
    query.set_shape(&sphere);
    query.set_collision_mask(tool.layers());
    query.set_transform(Transform3D::new(Basis::IDENTITY, point));
    let object = object_of(target).instance_id();
    let hits = space.intersect_shape_ex(&query).max_results(MOST_TOUCHES).done();
    let mut colliders = hits.iter_shared().filter_map(|hit| hit.get("collider")?.try_to::<Gd<Node>>().ok());
    colliders.any(|collider| collider.instance_id() == object || is_under(&collider, target))
}

/// A grapple takes a member of its group at the origin, which need not be on any collider.
fn is_on_layers(tool: &Tool, member: &Gd<Node3D>) -> bool {
    let member = member.clone().upcast::<Node>();
    let layers = [member.clone()].into_iter().chain(branch(&member)).filter(|node| !node.is_class("Area3D"));
    let layers: Vec<u32> = layers.filter_map(|node| node.get("collision_layer").try_to().ok()).collect();
    layers.is_empty() || layers.iter().any(|layer| layer & tool.layers() != 0)
}

/// A tool's use that has passed the checks which both tools have.
struct Use<T: GodotClass> {
    node: Gd<T>,
    tool: Tool,
    target: Gd<Node3D>,
    offset: Vector3,
    point: Vector3,
}

impl Authority {
    pub(super) fn grant(
        &mut self,
        peer: Peer,
        request: Request,
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        match request {
            Request::Click { aim, another } => self.click(peer, &aim.0, another, directory, rules),
            Request::Hook { aim, length, ticket } => self
                .hook(peer, &aim.0, (length, ticket), directory, rules)
                .inspect_err(|_| self.feeds.tell(peer, &News::Unhook(ticket))),
            Request::Untie { tool, id, end_a } => {
                let tool = self.own_tool(peer, &tool.0, directory, rules)?;
                self.untie(tool, id, if end_a { A } else { B }, rules)
            }
            Request::LetGo { id, reason, release } => {
                self.with_held(peer, id, |_, rope| let_go(rope, reason, release))
            }
            Request::Reel(id, goal) => self.with_held(peer, id, |entry, rope| reel(entry, rope, goal, rules)),
            Request::Grip { id, grip, distance } => self
                .grip(peer, id, (&grip.0, distance), directory, rules)
                .inspect_err(|_| self.feeds.tell(peer, &News::Ungrip(id))),
            Request::Report(id, report) => {
                if let Some(entry) = self.ropes.get_mut(&id) {
                    runtime::edit(entry.rope, |rope| take_report(entry, rope, peer, report));
                }
                Ok(())
            }
            Request::Hello(_) | Request::Goodbye | Request::Receipt(_) => Ok(()),
        }
    }

    fn own_tool<T: Inherits<Node>>(
        &mut self,
        peer: Peer,
        key: &NodeKey,
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(Gd<T>, Tool), Refusal> {
        require(self.budgets.entry(peer).or_default().tools.spend(1.0, rules.request_rate), Refusal::Rate)?;
        let node = directory.find::<T>(key, None).ok_or(Refusal::Owner)?;
        require(node.upcast_ref().get_multiplayer_authority() == peer, Refusal::Owner)?;
        let tool = tool_of(node.clone().upcast()).ok_or(Refusal::Owner)?;
        require(tool.is_usable(), Refusal::Unequipped)?;
        Ok((node, tool))
    }

    fn check_use<T: Inherits<Node>>(
        &mut self,
        peer: Peer,
        aim: &Aim,
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<Use<T>, Refusal> {
        let (node, tool) = self.own_tool(peer, &aim.tool, directory, rules)?;
        let target = directory.find::<Node3D>(&aim.target, None).filter(|target| target.is_inside_tree());
        let (target, offset) = (target.ok_or(Refusal::Target)?, Vector3::from_array(aim.offset.0));
        let world = tool.muzzle().and_then(|muzzle| muzzle.get_world_3d());
        require(target.get_world_3d() == world, Refusal::Target)?;
        Ok(Use { node, tool, point: target.to_global(offset), target, offset })
    }

    fn has_room(&self, peer: Peer, rules: SyncRules) -> bool {
        let is_its = |entry: &&LedgerEntry| {
            entry.maker.is_some_and(|maker| maker.0 == peer) && !ropes::is_disposed(entry.rope)
        };
        (self.ropes.values().filter(is_its).count() as i64) < rules.most_leashes
    }

    fn click(
        &mut self,
        peer: Peer,
        aim: &Aim,
        another: bool,
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        let Use { node, tool, target, point, .. } =
            self.check_use::<LeashArtifact>(peer, aim, directory, rules)?;
        check_range(&tool, point, rules)?;
        require(is_touching(&tool, &target, point), Refusal::Layers)?;
        let allowed =
            LeashArtifact::click_for_peer(&node, &target, point, another, self.has_room(peer, rules));
        self.enlist(Some((peer, None)), rules);
        require(allowed, Refusal::Count)
    }

    fn hook(
        &mut self,
        peer: Peer,
        aim: &Aim,
        (length, ticket): (f64, u32),
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        let Use { node, tool, target, offset, point } =
            self.check_use::<LeashGrapple>(peer, aim, directory, rules)?;
        check_range(&tool, point, rules)?;
        let is_member = !node.bind().get_target_group().is_empty() && offset == Vector3::ZERO;
        require(
            if is_member { is_on_layers(&tool, &target) } else { is_touching(&tool, &target, point) },
            Refusal::Layers,
        )?;
        require(!tool.held().is_empty() || self.has_room(peer, rules), Refusal::Count)?;
        require(LeashGrapple::attach_for_peer(&node, &target, to_single(offset)), Refusal::Target)?;
        for held in tool.held() {
            // The follower measured from where its player really was.
            runtime::edit(held, |rope| {
                let own = &mut rope.state.settings.max_length;
                *own = length.clamp(*own - rules.allowance, *own + rules.allowance);
            });
        }
        self.enlist(Some((peer, Some(ticket))), rules);
        Ok(())
    }

    fn untie(
        &self,
        (node, tool): (Gd<LeashArtifact>, Tool),
        id: NetId,
        end: usize,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        let rope = self.ropes.get(&id).ok_or(Refusal::Target)?.rope;
        let tie = runtime::view(rope, |rope| {
            let end = &rope.path.ends[end];
            Some((alive(end.node?)?, to_godot(end.position(rope.host)?)))
        });
        let (target, point) = tie.flatten().ok_or(Refusal::Target)?;
        check_range(&tool, point, rules)?;
        require(is_touching(&tool, &target, point), Refusal::Layers)?;
        require(LeashArtifact::untie_for_peer(&node, rope, point), Refusal::Target)
    }

    /// A rope that has gone is no fault of the follower's, which has yet to hear of that.
    fn with_held(
        &mut self,
        peer: Peer,
        id: NetId,
        action: impl FnOnce(&mut LedgerEntry, &mut RopeMut),
    ) -> Result<(), Refusal> {
        let Some(entry) = self.ropes.get_mut(&id).filter(|entry| !ropes::is_disposed(entry.rope)) else {
            return Ok(());
        };
        let holder = runtime::view(entry.rope, |rope| rope.holding_peer(rope.host));
        require(holder.flatten() == Some(peer), Refusal::Owner)?;
        runtime::edit(entry.rope, |rope| action(entry, rope));
        Ok(())
    }
}

fn let_go(rope: &mut RopeMut, reason: Reason, release: Option<Release>) {
    let honest = !matches!(reason, Reason::Snapped | Reason::EndLost);
    rope.release(if honest { reason } else { Reason::Dropped }, release);
}

fn reel(entry: &mut LedgerEntry, rope: &mut RopeMut, asked: Option<Goal>, rules: SyncRules) {
    entry.note_own_changes(rope);
    let goal = limit_reel(rope, asked, rules);
    if rules.reel_speed > 0.0 {
        Goal::set(goal, &mut rope.state);
        rope.wake();
    }
    entry.agreed.0 = Length::of(&rope.state);
    entry.epoch += u64::from(entry.agreed.0.winch != asked);
}

/// A report that was overtaken by a change of keeper or length is dropped, without blame.
fn take_report(entry: &mut LedgerEntry, rope: &mut RopeMut, peer: Peer, report: Report) {
    entry.note_own_changes(rope);
    if entry.agreed.1.keeper != Some(peer) || rope.is_disposed() {
        return;
    }
    if report.epoch == entry.epoch {
        entry.epoch += u64::from(!report.admit_length(&mut rope.state));
        if !report.reeling && rope.state.winch.take().is_some() {
            rope.net.iter_mut().for_each(|net| net.solve.arrivals = net.solve.arrivals.wrapping_add(1));
            rope.show_arrival();
        }
        entry.agreed.0 = Length::of(&rope.state);
    }
    rope.show_load(report.tension.into(), report.taut);
    if let Some(load) = report.overload.filter(|&load| rope.pulls() && load > rope.state.settings.strength())
    {
        rope.snap(load);
    }
}
