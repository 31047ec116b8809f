//! One LeashSync's connection, from going online to going offline.
//!
//! Packets go by `SceneMultiplayer.send_bytes` and not by RPC. An RPC to a node that is not there, as
//! during every change of level, prints errors on the other peer; a stray packet is just ignored.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::SceneMultiplayer;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::global::Error;
use godot::obj::Inherits;
use godot::prelude::*;
use leash_format::net::{Message, News, Request, pack, tag_for};
use leash_world::peers::{Budget, NetId, Peer};
use leash_world::{NodeId, RopeId, SessionId};

use crate::engine::connect::connect;
use crate::engine::directory::Directory;
use crate::engine::node_ref::{NodeRef, alive, is_under, node_id};
use crate::engine::tree;
use crate::runtime::{self, sessions, signals};

/// Bytes a second that the authority reads from one follower: ten times what 50 swinging ropes need.
pub const FOLLOWER_BYTE_RATE: f64 = 256.0 * 1024.0;
/// Each packet counts as at least this many bytes.
const LEAST_PACKET_COST: f64 = 256.0;
/// Seconds between tries at a last packet.
const LEAVE_RETRY: f64 = 0.25;

/// What a packet takes of [`FOLLOWER_BYTE_RATE`].
pub fn cost_of(packet: &[u8]) -> f64 {
    LEAST_PACKET_COST.max(packet.len() as f64)
}

/// What a connection lasts no longer than.
#[derive(PartialEq)]
pub struct Setup {
    api: Gd<SceneMultiplayer>,
    transport: InstanceId,
    root: InstanceId,
    pub me: Peer,
    pub authority: Peer,
}

impl Setup {
    /// None while offline.
    pub fn of(sync: &Node, root: &Gd<Node>) -> Option<Self> {
        let api = sync.get_multiplayer()?;
        let transport = api.get_multiplayer_peer().filter(|peer| {
            !peer.is_class("OfflineMultiplayerPeer")
                && peer.get_connection_status() != ConnectionStatus::DISCONNECTED
        })?;
        let Ok(api) = api.try_cast::<SceneMultiplayer>() else {
            static WARNING: std::sync::Once = std::sync::Once::new();
            WARNING
                .call_once(|| godot_error!("LeashSync '{}': it needs a SceneMultiplayer.", sync.get_path()));
            return None;
        };
        let (me, authority) = (transport.get_unique_id(), sync.get_multiplayer_authority());
        Some(Self { api, transport: transport.instance_id(), root: root.instance_id(), me, authority })
    }
}

pub struct Connection {
    pub setup: Setup,
    pub session: SessionId,
    node: NodeId,
    root: NodeRef<Node>,
    tag: [u8; 8],
    /// The signal's handler, until the connection closes.
    listener: RefCell<Option<Callable>>,
    inbox: RefCell<Vec<(Peer, Vec<u8>)>>,
    budgets: RefCell<BTreeMap<Peer, Budget>>,
    /// Peers that sent more than their budget.
    pub flooders: RefCell<BTreeSet<Peer>>,
    pub sent: Cell<usize>,
    pub received: Cell<usize>,
    pub waiting: Cell<usize>,
}

impl Connection {
    pub fn open(sync: &Gd<Node>, setup: Setup) -> Rc<Self> {
        let (path, branch) = (sync.get_path().to_string(), setup.api.get_root_path().to_string());
        let root = NodeRef::from(Gd::try_from_instance_id(setup.root).ok());
        let connection = Rc::new(Self {
            session: sessions::open(root.clone(), setup.me, setup.me == setup.authority),
            node: node_id(sync),
            root,
            tag: tag_for(path.strip_prefix(&branch).unwrap_or(&path)),
            setup,
            listener: RefCell::default(),
            inbox: RefCell::default(),
            budgets: RefCell::default(),
            flooders: RefCell::default(),
            sent: Cell::default(),
            received: Cell::default(),
            waiting: Cell::default(),
        });
        let weak = Rc::downgrade(&connection);
        let listener = Callable::from_fn("leash_packet", move |arguments| {
            if let (Some(connection), [sender, packet]) = (weak.upgrade(), arguments)
                && let (Ok(sender), Ok(packet)) = (sender.try_to(), packet.try_to::<PackedByteArray>())
            {
                connection.hear(sender, packet.as_slice());
            }
        });
        connect(&mut connection.setup.api.clone(), "peer_packet", &listener, None);
        connection.listener.replace(Some(listener));
        connection
    }

    /// The ropes stay, as ordinary ones.
    pub fn close(&self) {
        let (peers, packet) = if self.is_authority() {
            (self.followers(), self.pack(&[News::Farewell]).concat())
        } else {
            (vec![self.setup.authority], self.pack(&[Request::Goodbye]).concat())
        };
        for peer in peers {
            take_leave(self.setup.api.instance_id(), self.setup.transport, peer, packet.clone());
        }
        if let Some(listener) = self.listener.take() {
            self.setup.api.clone().disconnect("peer_packet", &listener);
        }
        sessions::close(self.session);
    }

    pub fn is_open(&self) -> bool {
        self.listener.borrow().is_some()
    }

    pub fn is_authority(&self) -> bool {
        self.setup.me == self.setup.authority
    }

    pub fn directory(&self) -> Option<Directory> {
        self.root.get().map(Directory::new)
    }

    pub fn covers(&self, node: &Gd<impl Inherits<Node>>) -> bool {
        self.root.get().is_some_and(|root| is_under(node, root))
    }

    /// Whether the rope's node is under the root.
    pub fn covers_rope(&self, rope: RopeId) -> bool {
        runtime::ropes::node_of::<Node>(rope).is_some_and(|leash| self.covers(&leash))
    }

    /// Shares each leash under the root that is not shared yet, and returns them.
    pub fn share_newcomers(&self) -> Vec<RopeId> {
        runtime::with(|runtime| {
            let newcomers = runtime.world.ropes_in_tree().filter(|(_, rope)| {
                !rope.is_disposed()
                    && rope.net.is_none()
                    && alive::<Node>(rope.node).is_some_and(|leash| self.covers(&leash))
            });
            let newcomers: Vec<_> = newcomers.map(|(id, _)| id).collect();
            newcomers
                .iter()
                .for_each(|&id| runtime.edit(id).into_iter().for_each(|mut rope| rope.share(self.session)));
            newcomers
        })
    }

    pub fn id_of(&self, rope: RopeId) -> Option<NetId> {
        runtime::read(|runtime| runtime.world.net_id(rope, self.session))
    }

    /// On the authority, the followers that have been welcomed.
    pub fn followers(&self) -> Vec<Peer> {
        runtime::read(|runtime| {
            runtime
                .world
                .session(self.session)
                .into_iter()
                .flat_map(|session| &session.followers)
                .copied()
                .collect()
        })
    }

    pub fn emit(&self, signal: &'static str, arguments: &[Variant]) {
        signals::queue(self.node, signal, arguments);
    }

    /// The peers that packets can reach now.
    pub fn connected(&self) -> Vec<Peer> {
        reachable(&self.setup.api, self.setup.transport)
    }

    fn hear(&self, sender: Peer, packet: &[u8]) {
        let Some(body) = packet.strip_prefix(&self.tag) else { return };
        if self.is_authority() {
            let cost = cost_of(packet);
            let mut budgets = self.budgets.borrow_mut();
            if cost > FOLLOWER_BYTE_RATE
                || !budgets.entry(sender).or_default().spend(cost, FOLLOWER_BYTE_RATE)
            {
                self.flooders.borrow_mut().insert(sender);
                return;
            }
        } else if sender != self.setup.authority {
            return;
        }
        self.received.set(self.received.get() + packet.len());
        self.inbox.borrow_mut().push((sender, body.to_vec()));
    }

    /// The bodies of the packets that have come in the last `dt` seconds.
    pub fn collect(&self, dt: f64) -> Vec<(Peer, Vec<u8>)> {
        self.budgets.borrow_mut().retain(|_, budget| {
            budget.refill(FOLLOWER_BYTE_RATE, dt);
            !budget.is_full()
        });
        self.inbox.take()
    }

    pub fn pack(&self, messages: &[impl Message]) -> Vec<Vec<u8>> {
        pack(&self.tag, messages)
    }

    /// Returns whether the transport took the packet.
    #[must_use]
    pub fn send(&self, peer: Peer, packet: &[u8], mode: TransferMode) -> bool {
        let sent = self.is_open()
            && self.connected().contains(&peer)
            && transmit(&self.setup.api, peer, packet, mode);
        self.sent.set(self.sent.get() + if sent { packet.len() } else { 0 });
        sent
    }

    /// As [`Self::send`], reliably.
    #[must_use]
    pub fn send_one(&self, peer: Peer, message: impl Message) -> bool {
        self.pack(&[message]).iter().all(|packet| self.send(peer, packet, TransferMode::RELIABLE))
    }
}

/// Keeps trying after the LeashSync has gone, while the transport's queue is full.
fn take_leave(api: InstanceId, transport: InstanceId, peer: Peer, packet: Vec<u8>) {
    let Ok(multiplayer) = Gd::try_from_instance_id(api) else { return };
    if reachable(&multiplayer, transport).contains(&peer)
        && !transmit(&multiplayer, peer, &packet, TransferMode::RELIABLE)
    {
        tree::after(LEAVE_RETRY, move || take_leave(api, transport, peer, packet.clone()));
    }
}

fn reachable(api: &Gd<SceneMultiplayer>, transport: InstanceId) -> Vec<Peer> {
    let live = api.get_multiplayer_peer().is_some_and(|peer| {
        peer.instance_id() == transport && peer.get_connection_status() == ConnectionStatus::CONNECTED
    });
    if live { api.get_peers().to_vec() } else { Vec::new() }
}

fn transmit(api: &Gd<SceneMultiplayer>, peer: Peer, packet: &[u8], mode: TransferMode) -> bool {
    api.clone().send_bytes_ex(&PackedByteArray::from(packet)).id(peer).mode(mode).done() == Error::OK
}
