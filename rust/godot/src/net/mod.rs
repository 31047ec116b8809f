//! The LeashSync node. `leash_world::peers` explains the roles.

mod authority;
mod connection;
mod follower;
mod grips;
mod outbox;
mod outline;
mod reel;
mod replica;

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use leash_core::limits::Range;
use leash_world::NodeId;

use crate::engine::node_ref::{NodeRef, alive, node_id};
use crate::engine::threads::may_look;
use crate::engine::validate::{Anything, NotNull, accessors, check};
use crate::engine::{claims, tree};
use crate::nodes::leash::Leash;
use crate::runtime::{self, clock, ropes, sessions, signals};
use authority::Authority;
use connection::{Connection, Setup};
use follower::Follower;

/// Keeps the leashes under `root` the same on every peer of Godot's high-level multiplayer.
///
/// Put one at the same path on each peer. Its multiplayer authority, the server by default, decides
/// what exists and what snaps. Each peer pulls only the bodies that it has authority over, so
/// replicate the bodies as usual, with a MultiplayerSynchronizer.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct LeashSync {
    /// The node above the leashes, their ends and the players' tools; when empty, the parent.
    #[export]
    #[var(get, set)]
    root: PhantomVar<Option<Gd<Node>>>,
    /// How many times a second changes are sent. A rope at rest sends nothing.
    #[export(range = (1.0, 60.0, 1.0, or_greater, suffix = "Hz"))]
    #[var(get, set)]
    send_rate: PhantomVar<f64>,

    /// How many times a second one peer may use its tools. At 0, clients' tools do nothing.
    #[export_group(name = "Limits on Clients")]
    #[export(range = (0.0, 60.0, 1.0, or_greater))]
    #[var(get, set)]
    max_requests_per_second: PhantomVar<f64>,
    /// How many leashes that one peer's tools made may exist at once.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(get, set)]
    max_leashes_per_peer: PhantomVar<i64>,
    /// The fastest that a client may winch a leash in its hand. At 0 it may not.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    max_reel_speed: PhantomVar<f64>,
    /// How far a client's body may be from where the authority sees it. It is added to a tool's
    /// range, and to a rope's length before stretch alone snaps it.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    lag_allowance: PhantomVar<f64>,

    #[init(val = node_id(&base.to_init_gd()))]
    id: NodeId,
    chosen_root: NodeRef<Node>,
    rules: SyncRules,
    /// There while the peer is online.
    connection: Option<Rc<Connection>>,
    /// Taken out while it works, since scripts run then.
    role: Option<PeerRole>,
    base: Base<Node>,
}

#[derive(Clone, Copy)]
struct SyncRules {
    send_rate: f64,
    request_rate: f64,
    most_leashes: i64,
    reel_speed: f64,
    allowance: f64,
}

impl Default for SyncRules {
    fn default() -> Self {
        Self { send_rate: 20.0, request_rate: 10.0, most_leashes: 256, reel_speed: 10.0, allowance: 2.0 }
    }
}

enum PeerRole {
    Authority(Authority),
    Follower(Follower),
}

#[godot_api]
impl INode for LeashSync {
    fn on_notification(&mut self, what: NodeNotification) {
        let id = self.id;
        clock::notify(id, what);
        match what {
            _ if tree::in_editor() => {}
            NodeNotification::POST_ENTER_TREE => clock::add_tool(id),
            // A tool that is used in the first frame must know that it has to ask.
            NodeNotification::READY => self.follow_setup(),
            NodeNotification::EXIT_TREE => {
                clock::remove_tool(id);
                self.hang_up();
            }
            NodeNotification::PREDELETE => _ = claims::claim_before_free(&self.to_gd().upcast()),
            _ => {}
        }
    }
}

#[godot_api(secondary)]
impl LeashSync {
    /// Whether this peer is online, and is the authority or has received its whole state.
    #[func]
    fn is_synchronized(&self) -> bool {
        if !may_look(&self.to_gd(), "is_synchronized") {
            return false;
        }
        self.connection.as_ref().is_some_and(|connection| sessions::is_synchronized(connection.session))
    }

    /// A number that names the leash on every peer, for your own RPCs; 0 while it is not replicated.
    #[func]
    fn get_network_id(&self, leash: Option<Gd<Leash>>) -> i64 {
        if !may_look(&self.to_gd(), "get_network_id") {
            return 0;
        }
        let rope = check(&self.to_gd(), "leash", leash, NotNull).map(|leash| leash.bind().rope());
        rope.zip(self.connection.as_ref()).and_then(|(rope, connection)| connection.id_of(rope)).unwrap_or(0)
            as i64
    }

    /// The leash with this network id, or null.
    #[func]
    fn find_leash(&self, network_id: i64) -> Option<Gd<Leash>> {
        if !may_look(&self.to_gd(), "find_leash") {
            return None;
        }
        let connection = self.connection.as_ref()?;
        let found = runtime::read(|runtime| {
            let mut live =
                runtime.world.ropes_in_tree().filter(|(_, rope)| !rope.is_disposed()).map(|(id, _)| id);
            live.find(|&rope| connection.id_of(rope) == Some(network_id as u64))
        });
        ropes::node_of(found?)
    }

    /// `bytes_sent` and `bytes_received` since this peer went online, without the transport's headers,
    /// and how many leashes are `waiting` for a node to spawn.
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        if !may_look(&self.to_gd(), "get_statistics") {
            return VarDictionary::new();
        }
        let figures = self.connection.as_ref().map(|connection| {
            [&connection.sent, &connection.received, &connection.waiting].map(|cell| cell.get())
        });
        let named = ["bytes_sent", "bytes_received", "waiting"].into_iter().zip(figures.unwrap_or_default());
        let mut statistics = VarDictionary::new();
        named.for_each(|(name, figure)| statistics.set(name, figure as i64));
        statistics
    }
}

accessors!(LeashSync {
    get_root, set_root: Option<Gd<Node>> = Anything,
        |this| this.chosen_root.cloned(), |this, value| this.chosen_root = value.into();
    get_send_rate, set_send_rate: f64 = Range::Positive,
        |this| this.rules.send_rate, |this, value| this.rules.send_rate = value;
    get_max_requests_per_second, set_max_requests_per_second: f64 = Range::NonNegative,
        |this| this.rules.request_rate, |this, value| this.rules.request_rate = value;
    get_max_leashes_per_peer, set_max_leashes_per_peer: i64 = Count,
        |this| this.rules.most_leashes, |this, value| this.rules.most_leashes = value;
    get_max_reel_speed, set_max_reel_speed: f64 = Range::Limit,
        |this| this.rules.reel_speed, |this, value| this.rules.reel_speed = value;
    get_lag_allowance, set_lag_allowance: f64 = Range::NonNegative,
        |this| this.rules.allowance, |this, value| this.rules.allowance = value;
} signals {
    /// This client has received the authority's whole state.
    #[signal]
    fn synchronized();

    /// A leash is now replicated: the authority has found it under `root`, or a client has tied it.
    #[signal]
    fn leash_replicated(leash: Gd<Leash>);

    /// On the authority: a peer's request was turned down, and changed nothing. Lag alone can cause
    /// that. It fires once a tick at most for each peer and reason.
    #[signal]
    fn request_refused(peer: i64, reason: GString);
});

struct Count;

impl crate::engine::validate::Rule<i64> for Count {
    type Checked = i64;

    fn apply(self, value: i64) -> Result<i64, (String, String)> {
        if value >= 0 { Ok(value) } else { Err((value.to_string(), "0 or more".into())) }
    }
}

impl LeashSync {
    /// Starts afresh when the peer, the authority or the root has changed.
    fn follow_setup(&mut self) {
        let root =
            if self.chosen_root.is_set() { self.chosen_root.cloned() } else { self.base().get_parent() };
        let setup = root.and_then(|root| Setup::of(&self.base(), &root));
        if setup.as_ref() == self.connection.as_ref().map(|connection| &connection.setup) {
            return;
        }
        self.hang_up();
        self.connection = setup.map(|setup| Connection::open(&self.base(), setup));
        self.role = self.connection.clone().map(|connection| {
            if connection.is_authority() {
                PeerRole::Authority(Authority::new(connection))
            } else {
                PeerRole::Follower(Follower::new(connection))
            }
        });
    }

    fn hang_up(&mut self) {
        self.role = None;
        self.connection.take().inspect(|connection| connection.close());
    }
}

fn work(node: NodeId, prepare: fn(&mut LeashSync), action: fn(&mut PeerRole, SyncRules, f64)) {
    let Some(mut sync) = alive::<LeashSync>(node) else { return };
    if !sync.is_inside_tree() {
        return;
    }
    prepare(&mut sync.bind_mut());
    let (role, connection, rules) = {
        let mut sync = sync.bind_mut();
        (sync.role.take(), sync.connection.clone(), sync.rules)
    };
    let (Some(mut role), Some(connection)) = (role, connection) else { return };
    action(&mut role, rules, 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second()));
    if connection.is_open() {
        sync.bind_mut().role = Some(role);
    }
    signals::flush();
}

/// Acts on what has arrived. It runs on every physics tick, paused or not, before the ropes pull.
pub fn receive(node: NodeId) {
    work(node, LeashSync::follow_setup, |role, rules, dt| match role {
        PeerRole::Authority(authority) => authority.receive(rules, dt),
        PeerRole::Follower(follower) => follower.receive(rules, dt),
    });
}

/// Tells the others what the tick did.
pub fn send(node: NodeId) {
    work(
        node,
        |_| (),
        |role, rules, dt| match role {
            PeerRole::Authority(authority) => authority.send(rules, dt),
            PeerRole::Follower(follower) => follower.send(rules, dt),
        },
    );
}
