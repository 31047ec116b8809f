//! The Leash node: its properties, constants and signals, and its place in the tree.

mod drawn;
mod methods;
mod properties;

pub use methods::tie_point;
use properties::LooseArray;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::body::Response;
use leash_core::rope::{Mode, Reason};
use leash_core::wrap::Obstruction;

use crate::editor::{self, fields::Fields};
use crate::hub::{self, signals};
use crate::style::LeashStyle;
use crate::tether::{self, SharedTether, Tether};

/// A rope that really pulls.
///
/// It joins two ends, each any Node3D plus an offset. Within `max_length` it does nothing. Beyond
/// that it pulls the ends' bodies together, and it snaps when the tension passes `break_force`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct Leash {
    /// The first end. The body that is pulled is this node or its nearest physics-body ancestor;
    /// with no such body the end is an anchor that follows the node.
    #[export]
    #[var(get, set)]
    node_a: PhantomVar<Option<Gd<Node3D>>>,
    /// The second end. Nothing pulls until both are set.
    #[export]
    #[var(get, set)]
    node_b: PhantomVar<Option<Gd<Node3D>>>,
    /// The rope's length. A winch, a ratchet and a tool that takes up slack all write it.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    max_length: PhantomVar<f64>,
    /// Whether it is a rope, a ratchet that takes up slack, or a rod that also pushes.
    #[export(enum = (Rope, Ratchet, Rod))]
    #[var(get, set)]
    mode: PhantomVar<i64>,
    /// When off, the rope is drawn but pulls nothing.
    #[export]
    #[var(get, set)]
    enabled: PhantomVar<bool>,
    /// How the rope looks. With none, it is the default rope.
    #[export]
    #[var(get, set)]
    style: PhantomVar<Option<Gd<LeashStyle>>>,

    /// The first tie point, local to `node_a`.
    #[export_group(name = "Ends")]
    #[export]
    #[var(get, set, hint = NONE, hint_string = "suffix:m")]
    offset_a: PhantomVar<Vector3>,
    /// The second tie point, local to `node_b`.
    #[export]
    #[var(get, set, hint = NONE, hint_string = "suffix:m")]
    offset_b: PhantomVar<Vector3>,
    /// How the first end answers the rope. `RESPONSE_AUTO` takes its `LeashAttachable.response`.
    #[export(enum = (Auto, Share, Anchor))]
    #[var(get, set)]
    response_a: PhantomVar<i64>,
    /// How the second end answers the rope. `RESPONSE_AUTO` takes its `LeashAttachable.response`.
    #[export(enum = (Auto, Share, Anchor))]
    #[var(get, set)]
    response_b: PhantomVar<i64>,
    /// Internal. The body that takes the pull of an end in a hand.
    #[var(get, set, hint = NODE_TYPE, hint_string = "Node3D", usage_flags = [STORAGE, INTERNAL])]
    hand_body: PhantomVar<Option<Gd<Node3D>>>,

    /// When on, the rope does not stretch, whatever hangs from it.
    #[export_group(name = "Strength")]
    #[export]
    #[var(get, set)]
    inextensible: PhantomVar<bool>,
    /// Tension for each metre of stretch.
    #[export(range = (0.0, 10000.0, 0.1, or_greater, suffix = "N/m"))]
    #[var(get, set)]
    stiffness: PhantomVar<f64>,
    /// Tension for each metre a second at which a stretched rope's ends separate.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "N·s/m"))]
    #[var(get, set)]
    damping: PhantomVar<f64>,
    /// The tension that snaps the rope. 0 or INF never breaks.
    #[export(range = (0.0, 20000.0, 0.1, or_greater, suffix = "N"))]
    #[var(get, set)]
    break_force: PhantomVar<f64>,
    /// The time over which tension is averaged before it is compared with `break_force`; 0 is one
    /// tick. Use about 0.1 on an inextensible rope, whose jerks depend on the tick rate.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    break_window: PhantomVar<f64>,

    /// The length at which a ratchet or the winch stops.
    #[export_group(name = "Winch")]
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    min_length: PhantomVar<f64>,
    /// The tension at which the winch stalls and holds.
    #[export(range = (0.0, 20000.0, 0.1, or_greater, suffix = "N"))]
    #[var(get, set)]
    reel_max_force: PhantomVar<f64>,

    /// What the rope does about colliders on `collision_mask` that come in its way.
    #[export_group(name = "Path")]
    #[export(enum = (Ignore, Wrap, Break))]
    #[var(get, set)]
    obstruction: PhantomVar<i64>,
    /// Rings or pulleys that the rope runs through without friction, from A to B. A body that
    /// carries one is pulled. Null entries are skipped.
    #[var(get, set, hint = TYPE_STRING, hint_string = "24/34:Node3D", usage_flags = [DEFAULT])]
    guides: PhantomVar<LooseArray>,
    /// The layers that obstruct the rope, and that a simulated rope lies on.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<i64>,

    #[init(val = Tether::new(base.to_init_gd().instance_id()))]
    tether: SharedTether,
    /// The node is inside its own `free()`.
    dying: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for Leash {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        editor::warnings::of_leash(self)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_idle(property);
    }

    // A script's `_ready` or `_exit_tree` would replace ours; notifications reach both.
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Note;
        match what {
            Note::POST_ENTER_TREE => {
                self.tether.borrow_mut().processing = self.base().can_process();
                editor::watch(self.to_gd().instance_id());
                self.reentrantly(tether::enter_tree);
            }
            Note::ENTER_WORLD => {
                let space = self.base().get_world_3d().map_or(Rid::Invalid, |world| world.get_space());
                self.tether.borrow_mut().space = space;
                self.note_visibility();
            }
            Note::VISIBILITY_CHANGED => self.note_visibility(),
            Note::EXIT_TREE => self.reentrantly(tether::exit_tree),
            // A paused tree stops every rope and changes none.
            Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED => {
                let processing = self.base().can_process();
                let whole_tree = hub::scene_tree().is_some_and(|tree| tree.is_paused());
                if !whole_tree || what == Note::DISABLED || processing {
                    self.set_processing(processing);
                }
            }
            Note::PREDELETE => self.before_free(),
            _ => {}
        }
    }
}

#[godot_api]
impl Leash {
    /// The end answers as its kind of body does.
    #[constant]
    const RESPONSE_AUTO: i64 = Response::Auto as i64;
    /// A character is moved as a kinematic body is, by its share of the overshoot.
    #[constant]
    const RESPONSE_SHARE: i64 = Response::Share as i64;
    /// The rope never moves the end. Lifts, cranes and doors need this.
    #[constant]
    const RESPONSE_ANCHOR: i64 = Response::Anchor as i64;

    /// Pulls at full length, and never pushes.
    #[constant]
    const MODE_ROPE: i64 = Mode::Rope as i64;
    /// Takes up slack as the ends approach, down to `min_length`.
    #[constant]
    const MODE_RATCHET: i64 = Mode::Ratchet as i64;
    /// Pushes as well as pulls.
    #[constant]
    const MODE_ROD: i64 = Mode::Rod as i64;

    /// The rope passes through obstacles.
    #[constant]
    const OBSTRUCTION_IGNORE: i64 = Obstruction::Ignore as i64;
    /// The rope bends round obstacles without friction, and carries its load round them.
    #[constant]
    const OBSTRUCTION_WRAP: i64 = Obstruction::Wrap as i64;
    /// The leash is disposed, with `REASON_OBSTRUCTED`, when an obstacle comes in its way.
    #[constant]
    const OBSTRUCTION_BREAK: i64 = Obstruction::Break as i64;
    /// The most bends on one rope. With none to spare, it passes through the next obstacle.
    #[constant]
    const MAX_BENDS: i64 = leash_core::wrap::MAX_BENDS as i64;

    /// `dispose()` was called, or the node was freed.
    #[constant]
    const REASON_DISPOSED: i64 = Reason::Disposed as i64;
    /// It was overloaded, or `snap()` was called.
    #[constant]
    const REASON_SNAPPED: i64 = Reason::Snapped as i64;
    /// An end's node was freed or left the tree.
    #[constant]
    const REASON_END_LOST: i64 = Reason::EndLost as i64;
    /// The tool that held it dropped it.
    #[constant]
    const REASON_DROPPED: i64 = Reason::Dropped as i64;
    /// The tool that held it was put away or lost.
    #[constant]
    const REASON_UNEQUIPPED: i64 = Reason::Unequipped as i64;
    /// Something came between its ends under `OBSTRUCTION_BREAK`.
    #[constant]
    const REASON_OBSTRUCTED: i64 = Reason::Obstructed as i64;

    /// The rope snapped at `position`, under `tension` newtons. `disposed` follows.
    #[signal]
    fn broke(position: Vector3, tension: f64);

    /// The leash is finished, for one of the `REASON_` constants. It fires exactly once, and the
    /// node then frees itself.
    #[signal]
    fn disposed(reason: i64);

    /// The rope reached its full length.
    #[signal]
    fn tightened();

    /// The rope went slack.
    #[signal]
    fn slackened();

    /// The winch reached its length.
    #[signal]
    fn reel_finished();

    /// The rope made its first bend on `collider`, at `position`. More bends on it are not announced.
    #[signal]
    fn wrapped(collider: Option<Gd<Node3D>>, position: Vector3);

    /// The rope's last bend on `collider` went. The collider is null if it has been freed.
    #[signal]
    fn unwrapped(collider: Option<Gd<Node3D>>);
}

impl Leash {
    pub fn tether(&self) -> SharedTether {
        self.tether.clone()
    }

    /// Runs something that can run scripts, which may call this node.
    fn reentrantly(&mut self, action: impl FnOnce(&SharedTether)) {
        let shared = self.tether();
        let _reentrant = self.base_mut();
        action(&shared);
    }

    fn set_processing(&mut self, processing: bool) {
        if std::mem::replace(&mut self.tether.borrow_mut().processing, processing) != processing {
            // An ancestor is passing the change down, and takes no attachable meanwhile.
            self.reentrantly(tether::retie_quietly);
        }
    }

    /// Sends `disposed` while the node still exists, without letting a handler free it twice.
    fn before_free(&mut self) {
        let id = self.tether.borrow().node;
        if self.dying {
            // A handler is freeing it again. This cancels both frees, so it is queued instead.
            self.base_mut().cancel_free();
            return signals::defer(move || free_if_alive(id));
        }
        if self.tether.borrow().announced || hub::in_editor() {
            return;
        }
        self.reentrantly(|shared| tether::dispose(shared, Reason::Disposed));
        let parent = self.base().get_parent();
        if hub::is_quitting() {
            return;
        } else if parent.is_some() && !self.base().is_inside_tree() {
            // An ancestor is half freed, and a handler that touched it would crash the game. The
            // leash outlives it, alone, until the end of the frame.
            self.base_mut().cancel_free();
            return signals::defer(move || {
                signals::flush();
                free_if_alive(id);
            });
        }
        self.dying = true;
        let this = self.to_gd();
        self.reentrantly(|_| {
            // Out of its parent first, so that a handler may free that.
            parent.into_iter().for_each(|mut parent| parent.remove_child(&this));
            signals::flush();
        });
        self.dying = false;
    }
}

fn free_if_alive(leash: InstanceId) {
    if let Ok(leash) = Gd::<Node>::try_from_instance_id(leash) {
        leash.free();
    }
}
