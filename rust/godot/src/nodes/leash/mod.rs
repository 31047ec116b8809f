//! The Leash node: its properties and signals, and its place in the tree.

mod aiming;
mod constants;
pub mod cutting;
mod drawn;
mod freeing;
mod handling;
mod methods;
mod properties;

pub use methods::tie_point;
use properties::{LooseArray, Nodes};

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::body::Response;
use leash_core::limits::{Numbered, Range};
use leash_core::rope::{Mode, Reason};
use leash_core::wrap::Obstruction;
use leash_world::path::{A, B, Hand};
use leash_world::{NodeId, RopeId, RopeMut, RopeView, SpaceId};

use crate::draw::style::LeashStyle;
use crate::editor::{self, Inspected};
use crate::engine::convert::{from_single, to_single};
use crate::engine::node_ref::{alive, node_id};
use crate::engine::tree;
use crate::engine::validate::{Anything, Finite, Layers, accessors, constant};
use crate::runtime::{self, clock, ropes, signals};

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
    /// The second end. Nothing pulls until both are set, or a grip holds the rope.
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
    #[export(enum = (Auto, Share, Anchor, Weight))]
    #[var(get, set)]
    response_a: PhantomVar<i64>,
    /// How the second end answers the rope. `RESPONSE_AUTO` takes its `LeashAttachable.response`.
    #[export(enum = (Auto, Share, Anchor, Weight))]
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
    /// When on, a rope that snaps is cut in two, and one that loses an end hangs from the other. A rope
    /// with one end set is drawn.
    #[export]
    #[var(get, set)]
    dangles: PhantomVar<bool>,
    /// The rope's own mass. With any, it pulls as a catenary, slack or taut.
    #[export(range = (0.0, 50.0, 0.001, or_greater, suffix = "kg/m"))]
    #[var(get, set)]
    mass_per_length: PhantomVar<f64>,

    /// The length at which a ratchet or the winch stops.
    #[export_group(name = "Winch")]
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    min_length: PhantomVar<f64>,
    /// The tension at which the winch stalls and holds.
    #[export(range = (0.0, 20000.0, 0.1, or_greater, suffix = "N"))]
    #[var(get, set)]
    reel_max_force: PhantomVar<f64>,
    /// The tension at which the winch slips and pays out, running or not, as a fishing reel's drag does.
    #[export(range = (0.0, 20000.0, 0.1, or_greater, suffix = "N"))]
    #[var(get, set)]
    reel_slip_force: PhantomVar<f64>,
    /// The length at which a slipping winch has no more rope, and holds.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    reel_slip_length: PhantomVar<f64>,

    /// What the rope does about colliders on `collision_mask` that come in its way.
    #[export_group(name = "Path")]
    #[export(enum = (Ignore, Wrap, Break))]
    #[var(get, set)]
    obstruction: PhantomVar<i64>,
    /// Rings or pulleys that the rope runs through, from A to B. A body that carries one is pulled.
    /// Null entries are skipped.
    #[var(get, set, hint = TYPE_STRING, hint_string = "24/34:Node3D", usage_flags = [DEFAULT])]
    guides: PhantomVar<LooseArray>,
    /// The coefficient of friction at bends and guides. The rope slips once the ratio of its tensions
    /// passes `exp(friction * turn)`, with the turn in radians.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(get, set)]
    friction: PhantomVar<f64>,
    /// The layers that obstruct the rope, and that it lies on when slack.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<i64>,

    #[init(val = ropes::add(node_id(&base.to_init_gd())))]
    rope: RopeId,
    #[init(val = node_id(&base.to_init_gd()))]
    id: NodeId,
    /// The node is inside its own `free()`.
    dying: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for Leash {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_idle(property);
    }

    // A script's `_ready` or `_exit_tree` would replace ours; notifications reach both.
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Note;
        clock::notify(self.id, what);
        match what {
            Note::POST_ENTER_TREE => {
                let processing = self.base().can_process();
                self.edit(|rope| rope.processing = processing);
                editor::watch(&self.to_gd());
                self.reentrantly(ropes::enter_tree);
            }
            Note::ENTER_WORLD => {
                let space = self.base().get_world_3d().map_or(Rid::Invalid, |world| world.get_space());
                self.edit(|rope| rope.space = SpaceId(space.to_u64()));
                self.note_visibility();
            }
            Note::VISIBILITY_CHANGED => self.note_visibility(),
            Note::EXIT_TREE => self.reentrantly(ropes::exit_tree),
            // A paused tree stops every rope and changes none.
            Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED => {
                let processing = self.base().can_process();
                let whole_tree = tree::scene_tree().is_some_and(|tree| tree.is_paused());
                if !whole_tree || what == Note::DISABLED || processing {
                    self.set_processing(processing);
                }
            }
            Note::PREDELETE => self.before_free(),
            _ => {}
        }
    }
}

accessors!(Leash {
    get_node_a, set_node_a: Option<Gd<Node3D>> = Anything,
        |this| this.end(A).node.and_then(alive), |this, value| this.set_node(A, value);
    get_node_b, set_node_b: Option<Gd<Node3D>> = Anything,
        |this| this.end(B).node.and_then(alive), |this, value| this.set_node(B, value);
    get_offset_a, set_offset_a: Vector3 = Finite,
        |this| from_single(this.end(A).offset), |this, value| this.edit(|rope| rope.set_offset(A, to_single(value)));
    get_offset_b, set_offset_b: Vector3 = Finite,
        |this| from_single(this.end(B).offset), |this, value| this.edit(|rope| rope.set_offset(B, to_single(value)));
    get_response_a, set_response_a: i64 = constant::<Response>(),
        |this| this.end(A).response.number(), |this, value| this.rebind(|rope| rope.path.ends[A].response = value);
    get_response_b, set_response_b: i64 = constant::<Response>(),
        |this| this.end(B).response.number(), |this, value| this.rebind(|rope| rope.path.ends[B].response = value);
    /// Internal. Lets a scene store an end that is in a hand.
    get_hand_body, set_hand_body: Option<Gd<Node3D>> = Anything,
        |this| this.end(B).hand.and_then(|hand| alive(hand.body?)),
        |this, value| this.set_hand(value);
    get_enabled, set_enabled: bool = Anything,
        |this| this.view(|rope| rope.enabled),
        |this, value| this.rebind(|rope| rope.enabled = value);
    get_style, set_style: Option<Gd<LeashStyle>> = Anything,
        |this| ropes::style(this.rope), |this, value| ropes::set_style(this.rope, value);
    get_max_length, set_max_length: f64 = Range::NonNegative,
        |this| this.settings().max_length, |this, value| this.edit(|rope| rope.set_length(value));
    get_min_length, set_min_length: f64 = Range::NonNegative,
        |this| this.settings().min_length, |this, value| this.tune(|settings| settings.min_length = value);
    get_mode, set_mode: i64 = constant::<Mode>(),
        |this| this.settings().mode.number(), |this, value| this.set_kind(value);
    get_stiffness, set_stiffness: f64 = Range::NonNegative,
        |this| this.settings().stiffness, |this, value| this.tune(|settings| settings.stiffness = value);
    get_damping, set_damping: f64 = Range::NonNegative,
        |this| this.settings().damping, |this, value| this.tune(|settings| settings.damping = value);
    get_inextensible, set_inextensible: bool = Anything,
        |this| this.settings().inextensible, |this, value| this.tune(|settings| settings.inextensible = value);
    get_break_force, set_break_force: f64 = Range::Limit,
        |this| this.settings().break_force, |this, value| this.tune(|settings| settings.break_force = value);
    get_break_window, set_break_window: f64 = Range::NonNegative,
        |this| this.settings().break_window, |this, value| this.tune(|settings| settings.break_window = value);
    get_reel_max_force, set_reel_max_force: f64 = Range::Limit,
        |this| this.settings().reel_max_force,
        |this, value| this.tune(|settings| settings.reel_max_force = value);
    get_reel_slip_force, set_reel_slip_force: f64 = Range::Limit,
        |this| this.settings().reel_slip_force, |this, value| this.tune(|settings| settings.reel_slip_force = value);
    get_reel_slip_length, set_reel_slip_length: f64 = Range::Limit,
        |this| this.settings().reel_slip_length, |this, value| this.tune(|settings| settings.reel_slip_length = value);
    get_friction, set_friction: f64 = Range::NonNegative,
        |this| this.settings().friction, |this, value| this.tune(|settings| settings.friction = value);
    get_mass_per_length, set_mass_per_length: f64 = Range::NonNegative,
        |this| this.settings().mass_per_length, |this, value| this.tune(|settings| settings.mass_per_length = value);
    get_dangles, set_dangles: bool = Anything,
        |this| this.settings().dangles, |this, value| this.rebind(|rope| rope.state.settings.dangles = value);
    get_obstruction, set_obstruction: i64 = constant::<Obstruction>(),
        |this| this.view(|rope| rope.path.obstruction().number()),
        |this, value| this.edit(|rope| rope.set_obstruction(value));
    get_guides, set_guides: LooseArray = Nodes,
        |this| LooseArray(ropes::share_guides(this.rope)),
        |this, value| { ropes::set_guides(this.rope, value); this.rebind(|_| ()) };
    get_collision_mask, set_collision_mask: i64 = Layers,
        |this| this.view(|rope| rope.collision_mask.into()),
        |this, value| this.rebind(|rope| rope.collision_mask = value);
} signals {
    /// The rope snapped at `position`, under `tension` newtons. `disposed` follows, or `split` if it
    /// `dangles`.
    #[signal]
    fn broke(position: Vector3, tension: f64);

    /// The rope was cut in two. `other` is the piece on end B's side.
    #[signal]
    fn split(other: Option<Gd<Leash>>);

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
});

impl Leash {
    pub fn rope(&self) -> RopeId {
        self.rope
    }

    pub(super) fn view<R>(&self, action: impl FnOnce(RopeView) -> R) -> R {
        runtime::view(self.rope, action).expect("a rope lasts as long as its node")
    }

    fn edit<R>(&self, action: impl FnOnce(&mut RopeMut) -> R) -> R {
        runtime::edit(self.rope, action).expect("a rope lasts as long as its node")
    }

    /// Runs something that can run scripts, which may call this node.
    fn reentrantly(&mut self, action: impl FnOnce(RopeId)) {
        let rope = self.rope;
        let _reentrant = self.base_mut();
        action(rope);
    }

    fn set_processing(&mut self, processing: bool) {
        if self.view(|rope| rope.processing) != processing {
            // An ancestor is passing the change down, and takes no attachable meanwhile.
            ropes::rebind_quietly(self.rope, |rope| rope.processing = processing);
        }
    }
}
