//! Works out which nodes a leash involves, and keeps the sites and attachables in step with that.

use godot::prelude::*;

use super::{A, B, SharedTether, Status, Tether};
use crate::attachable;
use crate::bodies::sync_loan;
use crate::hub::sites::{self, SharedSite};
use crate::hub::{self, signals};
use crate::node_ref::{NodeRef, is_under};
use crate::refuse::describe;

/// Call after anything changes about a leash's nodes. It can run scripts, through new attachables.
pub fn retie(shared: &SharedTether) {
    retie_quietly(shared);
    install_attachables(shared, |_| true);
}

/// As [`retie`], while the leash enters the tree. Its ancestors may be entering with it, and the
/// engine then refuses them new children.
pub(super) fn retie_on_entry(shared: &SharedTether) {
    retie_quietly(shared);
    let leash = NodeRef::from(shared.borrow().leash());
    install_attachables(shared, |object| leash.get().is_some_and(|leash| !is_under(leash, object)));
}

/// Comes last, so that the scripts which it runs find the leash in order.
fn install_attachables(shared: &SharedTether, may: impl Fn(&Gd<Node>) -> bool) {
    let sites = shared.borrow().sites.clone();
    sites.iter().filter_map(|site| site.node.get()).filter(|node| may(node)).for_each(attachable::install);
}

/// Runs no script. New attachables wait for the end of the frame.
pub fn retie_quietly(shared: &SharedTether) {
    let mut tether = shared.borrow_mut();
    if tether.serial == 0 {
        // Until then it may be on a loader thread, away from the hub.
        if !tether.in_tree && tether.also_listed.is_empty() {
            return;
        }
        tether.serial = hub::next_serial();
    }
    tether.guides.refresh();
    if hub::in_editor() {
        return;
    }
    tether.let_go();
    let (mut old_sites, old_listed) = (std::mem::take(&mut tether.sites), std::mem::take(&mut tether.listed));
    let under_bends: Vec<_> = tether.wrapping.take_sites().collect();
    old_sites.extend(missing_from(&old_sites, &under_bends).cloned().collect::<Vec<_>>());
    if tether.disposed.is_none() {
        join_sites(&mut tether, shared);
    } else {
        tether.fastenings_mut().for_each(|fastening| fastening.site = None);
    }
    update_status(&mut tether);
    let (serial, leash) = (tether.serial, tether.leash().to_variant());
    let (new_sites, new_listed) = (tether.sites.clone(), tether.listed.clone());
    drop(tether);

    for site in missing_from(&new_listed, &old_listed) {
        if let Some(attachable) = site.attachable.borrow().id() {
            signals::queue(attachable, "leash_removed", std::slice::from_ref(&leash));
        }
    }
    missing_from(&new_sites, &old_sites).for_each(|site| sites::leave(site, serial));
    for site in missing_from(&old_listed, &new_listed) {
        if let Some(object) = site.node.cloned() {
            let attachable = attachable::get_or_make(&object).instance_id();
            signals::queue(attachable, "leash_added", std::slice::from_ref(&leash));
        }
    }
    new_sites.iter().chain(missing_from(&new_sites, &old_sites)).for_each(|site| sync_loan::update(site));
}

fn missing_from<'a>(
    these: &'a [SharedSite],
    sites: &'a [SharedSite],
) -> impl Iterator<Item = &'a SharedSite> {
    sites.iter().filter(|site| !these.iter().any(|other| other.id == site.id))
}

fn join_sites(tether: &mut Tether, shared: &SharedTether) {
    let (serial, in_tree) = (tether.serial, tether.in_tree);
    let mut joined: Vec<SharedSite> = Vec::new();
    let mut join = |node: Gd<Node>| {
        let site = sites::join(&node, serial, shared);
        if !joined.iter().any(|other| other.id == site.id) {
            attachable::adopt(&site);
            joined.push(site.clone());
        }
        site
    };
    let nodes = tether.fastenings().flat_map(|fastening| fastening.nodes());
    let nodes = nodes.chain(tether.holder.iter().map(|holder| &holder.tool));
    nodes.filter_map(NodeRef::cloned).for_each(|node| drop(join(node.upcast())));
    for fastening in tether.fastenings_mut() {
        fastening.site = fastening.object().map(&mut join);
        // Ropes that sleep on this body now have company.
        fastening.site.iter().for_each(|site| site.carrier.borrow_mut().wake());
    }
    // A leash outside the tree holds only what left with it.
    let holds = |site: &SharedSite| in_tree || site.node.in_tree().is_none();
    let on_ends = tether.ends.iter().filter_map(|end| end.site.clone()).filter(holds);
    let on_ends = on_ends.filter(|site| !tether.unlisted.contains(&site.id));
    let mut listed: Vec<SharedSite> = Vec::new();
    for site in on_ends.chain(tether.also_listed.iter().filter_map(NodeRef::cloned).map(&mut join)) {
        if !listed.iter().any(|other| other.id == site.id) {
            listed.push(site);
        }
    }
    (tether.sites, tether.listed) = (joined, listed);
}

fn update_status(tether: &mut Tether) {
    let sites = tether.ends.each_ref().map(|end| end.site.as_ref());
    let looped = match (sites[A], sites[B]) {
        (Some(a), Some(b)) => {
            a.id == b.id && a.carrier.borrow().can_move() && tether.guides.fastenings.is_empty()
        }
        _ => false,
    };
    let status = if !tether.in_tree || tether.disposed.is_some() {
        Status::Loose
    } else if tether.ends.iter().flat_map(|end| end.nodes()).any(|node| node.in_tree().is_none()) {
        Status::Waiting
    } else if tether.ends.iter().any(|end| !end.node.is_set()) {
        Status::Loose
    } else if looped {
        Status::Looped
    } else {
        Status::Tied
    };
    if status == Status::Looped && tether.status != status {
        // Not yet: a script that swaps the ends passes through this state.
        let node = tether.node;
        signals::defer(move || warn_if_looped(node));
    }
    tether.status = status;
    if matches!(status, Status::Loose | Status::Looped) && tether.in_tree && tether.disposed.is_none() {
        tether.forget_bends();
    }
    if !tether.pulls() {
        tether.go_limp();
    }
}

fn warn_if_looped(node: InstanceId) {
    let Ok(leash) = Gd::<crate::leash::Leash>::try_from_instance_id(node) else { return };
    if leash.bind().tether().borrow().status == Status::Looped {
        let name = describe(&leash);
        godot_warn!(
            "{name}: both ends are on one moving body, so it pulls nothing. Move an end, or add a guide."
        );
    }
}
