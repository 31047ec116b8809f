//! One LeashSync's connection, from going online to going offline.
//!
//! Packets go by `SceneMultiplayer.send_bytes` and not by RPC. An RPC to a node that is not there, as
//! during every change of level, prints errors on the other peer; a stray packet is just ignored.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::SceneMultiplayer;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::obj::Inherits;
use godot::prelude::*;
use leash_core::sync::{Budget, Message, News, Part, Peer, Request, RopeId, pack, tag_for};

use super::Seat;
use crate::connect::connect;
use crate::hub::{self, signals};
use crate::node_ref::{NodeRef, is_under};
use crate::save::directory::Directory;
use crate::tether::{SharedTether, Tether};

/// Bytes a second that the authority reads from one follower: ten times what 50 swinging ropes need.
const FOLLOWER_BYTE_RATE: f64 = 256.0 * 1024.0;
/// Each packet counts as at least this many bytes.
const LEAST_PACKET_COST: f64 = 256.0;

thread_local! {
    static LINES: RefCell<Vec<Rc<Line>>> = RefCell::default();
}

/// What a line lasts no longer than.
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

/// What a tool wants of the authority.
pub struct Ask {
    pub request: Request,
    /// The rope that a grapple has made ahead of the answer.
    pub foreseen: Option<SharedTether>,
}

pub struct Line {
    pub setup: Setup,
    pub node: InstanceId,
    root: NodeRef<Node>,
    tag: [u8; 8],
    /// The signal's handler, until the line closes.
    listener: RefCell<Option<Callable>>,
    inbox: RefCell<Vec<(Peer, Vec<u8>)>>,
    budgets: RefCell<BTreeMap<Peer, Budget>>,
    /// Peers that sent more than their budget.
    pub flooders: RefCell<BTreeSet<Peer>>,
    pub asks: RefCell<Vec<Ask>>,
    /// On the authority, the followers that have been welcomed.
    pub followers: RefCell<BTreeSet<Peer>>,
    pub synchronized: Cell<bool>,
    pub sent: Cell<usize>,
    pub received: Cell<usize>,
    pub waiting: Cell<usize>,
}

impl Line {
    pub fn open(sync: &Gd<Node>, setup: Setup) -> Rc<Self> {
        let (path, branch) = (sync.get_path().to_string(), setup.api.get_root_path().to_string());
        let line = Rc::new(Self {
            node: sync.instance_id(),
            root: Gd::try_from_instance_id(setup.root).ok().into(),
            tag: tag_for(path.strip_prefix(&branch).unwrap_or(&path)),
            synchronized: Cell::new(setup.me == setup.authority),
            setup,
            listener: RefCell::default(),
            inbox: RefCell::default(),
            budgets: RefCell::default(),
            flooders: RefCell::default(),
            asks: RefCell::default(),
            followers: RefCell::default(),
            sent: Cell::default(),
            received: Cell::default(),
            waiting: Cell::default(),
        });
        let weak = Rc::downgrade(&line);
        let listener = Callable::from_fn("leash_packet", move |arguments| {
            if let (Some(line), [sender, packet]) = (weak.upgrade(), arguments)
                && let (Ok(sender), Ok(packet)) = (sender.try_to(), packet.try_to::<PackedByteArray>())
            {
                line.hear(sender, packet.as_slice());
            }
        });
        connect(&mut line.setup.api.clone(), "peer_packet", &listener, None);
        line.listener.replace(Some(listener));
        LINES.with_borrow_mut(|lines| lines.push(Rc::clone(&line)));
        line
    }

    /// The ropes stay, as ordinary ones.
    pub fn close(&self) {
        LINES.with_borrow_mut(|lines| lines.retain(|line| !std::ptr::eq(&**line, self)));
        if self.is_authority() {
            self.broadcast(&[News::Farewell], TransferMode::RELIABLE);
        } else {
            self.send(&[self.setup.authority], &[Request::Goodbye], TransferMode::RELIABLE);
        }
        if let Some(listener) = self.listener.take() {
            self.setup.api.clone().disconnect("peer_packet", &listener);
        }
        self.asks.take();
        self.unseat_all();
    }

    pub fn unseat_all(&self) {
        let mut ours = hub::tethers();
        ours.retain(|tether| self.has_seated(&tether.borrow()));
        // A follower's stacks are ordered by the authority's serial numbers, which mean nothing now.
        ours.sort_by_key(|tether| tether.borrow().holder.as_ref().map(|holder| holder.since));
        for shared in ours {
            let mut tether = shared.borrow_mut();
            tether.holder.iter_mut().for_each(|holder| holder.since = hub::next_serial());
            tether.seat = None;
            tether.stir();
        }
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

    /// Gives a seat to each leash under the root that has none, and returns them.
    pub fn seat_newcomers(self: &Rc<Self>) -> Vec<SharedTether> {
        let mut newcomers = hub::tethers();
        newcomers.retain(|shared| {
            let tether = shared.borrow();
            tether.disposed.is_none()
                && tether.seat.as_ref().is_none_or(|seat| seat.line().is_none())
                && tether.leash().is_some_and(|leash| self.covers(&leash))
        });
        newcomers.iter().for_each(|shared| self.seat(&mut shared.borrow_mut()));
        newcomers
    }

    pub fn seat(self: &Rc<Self>, tether: &mut Tether) {
        tether.seat = Some(Box::new(Seat::new(self, Part::new(self.setup.me, self.is_authority()))));
        tether.stir();
    }

    fn has_seated(&self, tether: &Tether) -> bool {
        tether.seat.as_ref().is_some_and(|seat| std::ptr::eq(seat.line.as_ptr(), self))
    }

    pub fn id_of(&self, tether: &Tether) -> Option<RopeId> {
        tether.seat.as_ref().filter(|_| self.has_seated(tether))?.id
    }

    pub fn emit(&self, signal: &'static str, arguments: &[Variant]) {
        signals::queue(self.node, signal, arguments);
    }

    /// The peers that packets can reach now.
    pub fn connected(&self) -> Vec<Peer> {
        let live = self.setup.api.get_multiplayer_peer().is_some_and(|peer| {
            peer.instance_id() == self.setup.transport
                && peer.get_connection_status() == ConnectionStatus::CONNECTED
        });
        if live { self.setup.api.get_peers().to_vec() } else { Vec::new() }
    }

    fn hear(&self, sender: Peer, packet: &[u8]) {
        let Some(body) = packet.strip_prefix(&self.tag) else { return };
        if self.is_authority() {
            let cost = LEAST_PACKET_COST.max(packet.len() as f64);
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

    pub fn broadcast(&self, news: &[News], mode: TransferMode) {
        let followers: Vec<_> = self.followers.borrow().iter().copied().collect();
        self.send(&followers, news, mode);
    }

    pub fn send(&self, peers: &[Peer], messages: &[impl Message], mode: TransferMode) {
        if messages.is_empty() || peers.is_empty() || !self.is_open() {
            return;
        }
        let (mut api, connected) = (self.setup.api.clone(), self.connected());
        for packet in pack(&self.tag, messages).into_iter().map(PackedByteArray::from) {
            for &peer in peers.iter().filter(|peer| connected.contains(peer)) {
                api.send_bytes_ex(&packet).id(peer).mode(mode).done();
                self.sent.set(self.sent.get() + packet.len());
            }
        }
    }
}

fn line_over(node: &Gd<impl Inherits<Node>>) -> Option<Rc<Line>> {
    LINES.with_borrow(|lines| lines.iter().find(|line| line.covers(node)).cloned())
}

/// The root of the online LeashSync that the node is under.
pub fn root_over(node: &Gd<Node3D>) -> Option<Gd<Node>> {
    line_over(node)?.root.cloned()
}

/// What using a tool amounts to on this peer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Offline, or on the authority.
    Decides,
    /// A follower's own tool.
    Asks,
    /// Another player's tool, or any before the follower has the whole state.
    Watches,
}

pub fn standing(tool: &Gd<impl Inherits<Node>>) -> Standing {
    match line_over(tool).filter(|line| !line.is_authority()) {
        None => Standing::Decides,
        Some(line) if line.synchronized.get() && is_own(tool, &line) => Standing::Asks,
        Some(_) => Standing::Watches,
    }
}

/// Every player's tool is in every peer's tree, and only its own player's buttons may work it.
pub fn takes_input(tool: &Gd<Node3D>) -> bool {
    line_over(tool).is_none_or(|line| is_own(tool, &line))
}

fn is_own(tool: &Gd<impl Inherits<Node>>, line: &Line) -> bool {
    tool.upcast_ref().get_multiplayer_authority() == line.setup.me
}

/// Queues a request of a tool that [asks](Standing::Asks), for the next tick.
pub fn ask(tool: &Gd<Node3D>, foreseen: Option<SharedTether>, request: impl FnOnce(&Directory) -> Request) {
    let Some((directory, line)) = line_over(tool).and_then(|line| Some((line.directory()?, line))) else {
        return;
    };
    if let Some(shared) = &foreseen {
        let mut tether = shared.borrow_mut();
        line.seat(&mut tether);
        tether.seat.iter_mut().for_each(|seat| seat.part.custody.keeper = Some(line.setup.me));
    }
    let request = request(&directory);
    line.asks.borrow_mut().push(Ask { request, foreseen });
}
