//! The authority's part in grips and cuts.

use leash_core::spans::GripSettings;
use leash_format::net::News;
use leash_format::save::NodeKey;
use leash_world::GripRelease;
use leash_world::peers::{NetId, Parting, Peer};

use super::Authority;
use super::requests::{Refusal, require};
use crate::engine::directory::Directory;
use crate::engine::node_ref::node_id;
use crate::net::SyncRules;
use crate::nodes::grip::LeashGrip;
use crate::runtime::{self, ropes};

/// m. A grip that would stop this far short of where its peer says has passed something, and so has
/// taken a new hold.
const LONGEST_SLIDE_ERROR: f64 = 0.5;

impl Authority {
    /// A follower's grip has taken hold, moved or let go. A rope that has gone is no fault of its.
    pub(super) fn grip(
        &mut self,
        peer: Peer,
        id: NetId,
        (key, distance): (&NodeKey, Option<f64>),
        directory: &Directory,
        rules: SyncRules,
    ) -> Result<(), Refusal> {
        let Some(rope) =
            self.ropes.get(&id).map(|entry| entry.rope).filter(|&rope| !ropes::is_disposed(rope))
        else {
            return Ok(());
        };
        let node = directory.find::<LeashGrip>(key, None).filter(|node| node.is_inside_tree());
        let Some(node) = node else { return require(distance.is_none(), Refusal::Owner) };
        require(node.get_multiplayer_authority() == peer, Refusal::Owner)?;
        let (grip, settings) = (node_id(&node), node.bind().settings());
        let Some(distance) = distance else {
            ropes::rebind_quietly(rope, |rope| rope.release_grip(grip, GripRelease::Input));
            self.urgent = true;
            return Ok(());
        };
        if runtime::edit(rope, |rope| rope.move_grip(grip, distance))
            .is_some_and(|error| error < LONGEST_SLIDE_ERROR)
        {
            return Ok(());
        }
        require(self.budgets.entry(peer).or_default().tools.spend(1.0, rules.request_rate), Refusal::Rate)?;
        let settings = GripSettings { reach: settings.reach + rules.allowance, ..settings };
        let mut has_hold = false;
        ropes::rebind_quietly(rope, |rope| has_hold = rope.grab(grip, distance, settings));
        self.urgent |= has_hold;
        require(has_hold, Refusal::Range)
    }

    /// Followers cut their own copies, so that grips and the drawn rope go with the pieces.
    pub(super) fn tell_of_partings(&mut self, rules: SyncRules) {
        let partings: Vec<_> = runtime::with(|runtime| {
            let mut partings = Vec::new();
            for (&id, entry) in &self.ropes {
                let net = runtime.world.rope(entry.rope).and_then(|rope| rope.net.as_ref());
                if net.is_some_and(|net| !net.partings.is_empty()) {
                    let taken = runtime
                        .edit(entry.rope)
                        .and_then(|mut rope| Some(std::mem::take(&mut rope.net.as_mut()?.partings)));
                    partings.extend(taken.into_iter().flatten().map(|parting| (id, parting)));
                }
            }
            partings
        });
        if partings.is_empty() {
            return;
        }
        self.enlist(None, rules);
        let news = partings.into_iter().map(|(id, parting)| match parting {
            Parting::Snap { distance, tension } => News::Snap { id, distance, tension },
            Parting::Cut { distance, piece } => {
                News::Cut { id, distance, piece: self.connection.id_of(piece) }
            }
        });
        self.feeds.tell_all(&news.collect::<Vec<_>>());
        self.urgent = true;
    }
}
