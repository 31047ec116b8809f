//! What tools and saves need to know of multiplayer: who decides, and where to leave a request.

use godot::obj::Inherits;
use godot::prelude::*;
use leash_format::net::Request;
use leash_world::peers::{Peer, Session};
use leash_world::{RopeId, SessionId};

use super::{Runtime, read, with};
use crate::engine::directory::Directory;
use crate::engine::node_ref::{NodeRef, is_under};

/// The engine's side of one of the world's sessions.
pub(super) struct SessionNodes {
    root: NodeRef<Node>,
    /// This peer is the authority, or has its whole state.
    synchronized: bool,
    asks: Vec<Ask>,
}

/// What a tool wants of the authority.
pub struct Ask {
    pub request: Request,
    /// The rope that a grapple has made ahead of the answer.
    pub foreseen: Option<RopeId>,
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

pub fn open(root: NodeRef<Node>, me: Peer, is_authority: bool) -> SessionId {
    with(|runtime| {
        let session = runtime.world.open_session(me, is_authority);
        runtime.sessions.insert(session, SessionNodes { root, synchronized: is_authority, asks: Vec::new() });
        session
    })
}

pub fn close(session: SessionId) {
    with(|runtime| {
        runtime.sessions.remove(session);
        runtime.world.close_session(session);
    });
}

pub fn is_synchronized(session: SessionId) -> bool {
    read(|runtime| runtime.sessions.get(session).is_some_and(|nodes| nodes.synchronized))
}

pub fn set_synchronized(session: SessionId, synchronized: bool) {
    with(|runtime| {
        runtime.sessions.get_mut(session).into_iter().for_each(|nodes| nodes.synchronized = synchronized)
    });
}

pub fn take_asks(session: SessionId) -> Vec<Ask> {
    with(|runtime| runtime.sessions.get_mut(session).map(|nodes| std::mem::take(&mut nodes.asks)))
        .unwrap_or_default()
}

fn over<'a>(
    runtime: &'a Runtime,
    node: &Gd<impl Inherits<Node>>,
) -> Option<(SessionId, &'a Session, &'a SessionNodes)> {
    let covers = |(_, nodes): &(_, &SessionNodes)| nodes.root.get().is_some_and(|root| is_under(node, root));
    let (id, nodes) = runtime.sessions.iter().find(covers)?;
    Some((id, runtime.world.session(id)?, nodes))
}

/// The root of the online LeashSync that the node is under.
pub fn root_over(node: &Gd<Node3D>) -> Option<Gd<Node>> {
    read(|runtime| over(runtime, node)?.2.root.cloned())
}

pub fn standing(tool: &Gd<impl Inherits<Node>>) -> Standing {
    read(|runtime| match over(runtime, tool).filter(|(_, session, _)| !session.is_authority) {
        None => Standing::Decides,
        Some((_, session, nodes)) if nodes.synchronized && is_own(tool, session) => Standing::Asks,
        Some(_) => Standing::Watches,
    })
}

/// Every player's tool is in every peer's tree, and only its own player's buttons may work it.
pub fn takes_input(tool: &Gd<Node3D>) -> bool {
    read(|runtime| over(runtime, tool).is_none_or(|(_, session, _)| is_own(tool, session)))
}

fn is_own(tool: &Gd<impl Inherits<Node>>, session: &Session) -> bool {
    tool.upcast_ref().get_multiplayer_authority() == session.me
}

/// Queues a request of a tool that [asks](Standing::Asks), for the next tick.
pub fn ask(tool: &Gd<Node3D>, foreseen: Option<RopeId>, request: impl FnOnce(&Directory) -> Request) {
    with(|runtime| {
        let (id, session, nodes) = over(runtime, tool)?;
        let (me, request) = (session.me, request(&Directory::new(nodes.root.get()?)));
        if let Some(mut rope) = foreseen.and_then(|rope| runtime.edit(rope)) {
            rope.share(id);
            rope.net.iter_mut().for_each(|net| net.solve.ownership.keeper = Some(me));
        }
        runtime.sessions[id].asks.push(Ask { request, foreseen });
        Some(())
    });
}
