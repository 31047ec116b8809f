//! The LeashGrapple node: its properties, methods and signals.

mod hook;
mod shot;

use godot::classes::MeshInstance3D;
use godot::classes::notify::Node3DNotification;
use godot::global::MouseButton;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::limits::{Numbered, Range};
use leash_world::grapple::{GrappleMode, Release, TargetResponse};
use leash_world::path::A;
use leash_world::zip::{Zip, ZipOrder};

use super::aim::AimMode;
use super::buttons::Buttons;
use super::{Tool, dev_line, tool_accessors};
use crate::draw::style::LeashStyle;
use crate::editor::Inspected;
use crate::engine::convert::to_godot;
use crate::engine::node_ref::{NodeRef, alive, node_id};
use crate::engine::threads::{may_act, may_look};
use crate::engine::validate::{Anything, Layers, accessors, constant};
use crate::nodes::leash::{Leash, tie_point};
use crate::runtime::{self, ropes, sessions, shots, signals};
use hook::Hook;

const FIRE: usize = 0;

/// A grappling hook for a RigidBody3D or CharacterBody3D player.
///
/// Add it under the player and put something in the `grappling_node` group. Holding the button
/// keeps the tether; letting go releases it with all momentum kept.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LeashGrapple {
    /// Whether the hook is in use. Putting it away releases it.
    #[export]
    #[var(get, set)]
    equipped: PhantomVar<bool>,
    /// The body that swings; when empty, the nearest body above the grapple. The tether's length
    /// runs from its origin.
    #[export]
    #[var(get, set)]
    player: PhantomVar<Option<Gd<Node3D>>>,
    /// Where the rope is drawn from; when empty, the grapple itself.
    #[export]
    #[var(get, set)]
    muzzle: PhantomVar<Option<Gd<Node3D>>>,

    /// The node that aims, along its -Z; when empty, the viewport's camera.
    #[export_group(name = "Aiming")]
    #[export]
    #[var(get, set)]
    aim: PhantomVar<Option<Gd<Node3D>>>,
    /// Whether to aim straight ahead or through the mouse cursor.
    #[export(enum = (Forward, Cursor))]
    #[var(get, set)]
    aim_mode: PhantomVar<i64>,
    /// How far the hook reaches, measured from the muzzle.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    max_range: PhantomVar<f64>,
    /// The physics layers that the aim hits, and that block the line.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<i64>,
    /// Only nodes in this group, or colliders under them, can be hooked, at the node's origin. When
    /// empty, any surface can, at the point that was hit.
    #[export]
    #[var(get, set)]
    target_group: PhantomVar<StringName>,
    /// When the aim misses, the visible group member nearest to it within this angle is taken.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[var(get, set)]
    aim_assist_angle: PhantomVar<f64>,
    /// How fast the hook flies. It follows its target, and the tether takes its length on arrival.
    /// INF hooks at once.
    #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    hook_speed: PhantomVar<f64>,

    /// Whether the tether shortens as the player approaches, keeps its length, or is rigid.
    #[export_group(name = "Tether")]
    #[export(enum = (Ratcheting, Loose, Rigid))]
    #[var(get, set)]
    mode: PhantomVar<i64>,
    /// Which targets the tether pulls: only dynamic bodies, none, or any that a Leash would.
    #[export(enum = (Auto, Anchor, Pull))]
    #[var(get, set)]
    target_response: PhantomVar<i64>,
    /// How fast the tether winches in to `arrive_distance` while hooked. A negative speed pays out,
    /// up to `max_range`, and 0 holds.
    #[export(range = (-20.0, 20.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    #[var(get, set)]
    reel_speed: PhantomVar<f64>,
    /// The length at which winching in stops, with `arrived`. It is the tether's `min_length` while
    /// `reel_speed` is above 0.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    arrive_distance: PhantomVar<f64>,
    /// The hook lets go when the player is faster than this.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    break_tether_velocity: PhantomVar<f64>,
    /// Whether the hook lets go when something comes between it and the player.
    #[export]
    #[var(get, set)]
    disconnect_on_los_break: PhantomVar<bool>,
    /// Whether the tether bends round what comes in its way. Unused with `disconnect_on_los_break`.
    #[export]
    #[var(get, set)]
    wrap_around_corners: PhantomVar<bool>,
    /// How the tether looks. With none, it is the default rope.
    #[export]
    #[var(get, set)]
    style: PhantomVar<Option<Gd<LeashStyle>>>,
    /// Draws a plain debug line from the player's origin to the hook.
    #[export]
    draw_dev_line: bool,

    /// The input action that fires: the left mouse button while the InputMap lacks it. Empty means
    /// no input.
    #[export_group(name = "Input")]
    #[export]
    #[var(get, set)]
    fire_action: PhantomVar<StringName>,
    /// Whether the button is held to swing. When off, it toggles.
    #[export]
    #[init(val = true)]
    hold_to_swing: bool,

    #[init(val = Tool::new(base.to_init_gd(), Buttons::new(&[("leash_grapple", MouseButton::LEFT)])))]
    tool: Tool,
    rules: HookRules,
    zip: Zip,
    line: NodeRef<MeshInstance3D>,
    base: Base<Node3D>,
}

/// What the hook takes, and when it lets go.
#[derive(Clone)]
struct HookRules {
    group: StringName,
    style: Option<Gd<LeashStyle>>,
    /// Degrees.
    assist_angle: f64,
    mode: GrappleMode,
    response: TargetResponse,
    hook_speed: f64,
    reel_speed: f64,
    arrive_distance: f64,
    top_speed: f64,
    needs_sight: bool,
    wraps: bool,
}

impl Default for HookRules {
    fn default() -> Self {
        let (group, mode) = ("grappling_node".into(), GrappleMode::default());
        Self {
            group,
            style: None,
            assist_angle: 0.0,
            mode,
            response: TargetResponse::default(),
            hook_speed: f64::INFINITY,
            reel_speed: 0.0,
            arrive_distance: 1.0,
            top_speed: f64::INFINITY,
            needs_sight: false,
            wraps: false,
        }
    }
}

#[godot_api]
impl INode3D for LeashGrapple {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_idle(property);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        self.notify_tool(what);
    }
}

#[godot_api(secondary)]
impl LeashGrapple {
    /// Aims along the `aim` node's -Z.
    #[constant]
    const AIM_FORWARD: i64 = AimMode::Forward as i64;
    /// Aims through the mouse cursor.
    #[constant]
    const AIM_CURSOR: i64 = AimMode::Cursor as i64;

    /// The tether shortens whenever the player gets closer.
    #[constant]
    const MODE_RATCHETING: i64 = GrappleMode::Ratcheting as i64;
    /// The length is fixed on hooking, and pulls only when it is reached.
    #[constant]
    const MODE_LOOSE: i64 = GrappleMode::Loose as i64;
    /// The distance is held both ways.
    #[constant]
    const MODE_RIGID: i64 = GrappleMode::Rigid as i64;

    /// Only a dynamic body is pulled. Any other target is an anchor.
    #[constant]
    const TARGET_AUTO: i64 = TargetResponse::Auto as i64;
    /// No target is pulled.
    #[constant]
    const TARGET_ANCHOR: i64 = TargetResponse::Anchor as i64;
    /// Any target is pulled as a Leash's end would be, characters included.
    #[constant]
    const TARGET_PULL: i64 = TargetResponse::Pull as i64;

    /// The button, or `release()`.
    #[constant]
    const RELEASE_INPUT: i64 = Release::Input as i64;
    /// The player passed `break_tether_velocity`.
    #[constant]
    const RELEASE_TOO_FAST: i64 = Release::TooFast as i64;
    /// Something came between the player and the hook.
    #[constant]
    const RELEASE_LINE_OF_SIGHT: i64 = Release::LineOfSight as i64;
    /// The hooked node was freed or left the tree.
    #[constant]
    const RELEASE_TARGET_LOST: i64 = Release::TargetLost as i64;
    /// The grapple was put away, or lost its player.
    #[constant]
    const RELEASE_UNEQUIPPED: i64 = Release::Unequipped as i64;
    /// The tether was cut.
    #[constant]
    const RELEASE_CUT: i64 = Release::Cut as i64;

    /// Shoots at whatever the grapple aims at, and returns whether it has a target. A hook that flies
    /// lets go of the present one as it leaves; an instant one only if it catches.
    #[func(gd_self)]
    fn fire(this: Gd<Self>) -> bool {
        if !may_act(&this, "fire") {
            return false;
        }
        let has_target = Hook::of(&this).fire();
        signals::flush();
        has_target
    }

    /// Hooks `target` at once, and returns whether it could. The point, in world space, counts only
    /// when `target_group` is empty.
    #[func(gd_self)]
    fn attach_to(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) -> bool {
        if !may_act(&this, "attach_to") {
            return false;
        }
        let caught = tie_point(&this, target, world_point)
            .is_some_and(|(target, offset)| Hook::of(&this).attach(&target, offset));
        signals::flush();
        caught
    }

    /// Lets go. The player keeps its momentum. A hook in flight misses.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        if !may_act(&this, "release") {
            return;
        }
        Hook::of(&this).release(Release::Input);
        signals::flush();
    }

    /// Whether the hook is on something.
    #[func]
    fn is_attached(&self) -> bool {
        !self.tool.held().is_empty()
    }

    /// Whether the hook has been fired, and has yet to catch or miss.
    #[func]
    fn is_flying(&self) -> bool {
        self.tool.is_flying()
    }

    /// Whether the tether is taut and the player is off the floor.
    #[func(gd_self)]
    fn is_swinging(this: Gd<Self>) -> bool {
        may_look(&this, "is_swinging") && Hook::of(&this).is_swinging()
    }

    /// The tether, or null. Use its `reel_to` to climb and descend.
    #[func]
    fn get_leash(&self) -> Option<Gd<Leash>> {
        ropes::node_of(self.tool.held().pop()?)
    }

    /// The hooked node, or null.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        alive(runtime::view(self.tool.held().pop()?, |rope| rope.path.ends[A].node)??)
    }

    /// The node that `fire()` would hook, or null.
    #[func(gd_self)]
    fn get_aim_target(this: Gd<Self>) -> Option<Gd<Node3D>> {
        if !may_act(&this, "get_aim_target") {
            return None;
        }
        Hook::of(&this).aimed()?.target.cloned()
    }
}

tool_accessors!(LeashGrapple {
    get_collision_mask, set_collision_mask: i64 = Layers,
        |this| this.tool.layers.into(), |this, value| { this.tool.layers = value; this.rehand() };
    get_style, set_style: Option<Gd<LeashStyle>> = Anything,
        |this| this.rules.style.clone(), |this, value| if std::mem::replace(&mut this.rules.style, value) != this.rules.style { this.rehand() };
    get_target_group, set_target_group: StringName = Anything,
        |this| this.rules.group.clone(), |this, value| this.rules.group = value;
    get_aim_assist_angle, set_aim_assist_angle: f64 = Range::ConeAngle,
        |this| this.rules.assist_angle, |this, value| this.rules.assist_angle = value;
    get_mode, set_mode: i64 = constant::<GrappleMode>(),
        |this| this.rules.mode.number(), |this, value| { this.rules.mode = value; this.rehand() };
    get_target_response, set_target_response: i64 = constant::<TargetResponse>(),
        |this| this.rules.response.number(), |this, value| this.rules.response = value;
    get_hook_speed, set_hook_speed: f64 = Range::Speed,
        |this| this.rules.hook_speed, |this, value| this.rules.hook_speed = value;
    get_reel_speed, set_reel_speed: f64 = Range::Signed,
        |this| this.rules.reel_speed, |this, value| this.rules.reel_speed = value;
    get_arrive_distance, set_arrive_distance: f64 = Range::NonNegative,
        |this| this.rules.arrive_distance, |this, value| this.rules.arrive_distance = value;
    get_break_tether_velocity, set_break_tether_velocity: f64 = Range::Limit,
        |this| this.rules.top_speed, |this, value| this.rules.top_speed = value;
    get_disconnect_on_los_break, set_disconnect_on_los_break: bool = Anything,
        |this| this.rules.needs_sight, |this, value| { this.rules.needs_sight = value; this.rehand() };
    get_wrap_around_corners, set_wrap_around_corners: bool = Anything,
        |this| this.rules.wraps, |this, value| { this.rules.wraps = value; this.rehand() };
    get_fire_action, set_fire_action: StringName = Anything,
        |this| this.tool.buttons.action(FIRE), |this, value| this.tool.buttons.set_action(FIRE, value);
} signals {
    /// A shot was made. `attached` or `missed` follows.
    #[signal]
    fn fired();

    /// A shot ended with nothing hooked: on what the aim hit, at `max_range`, or by letting go.
    #[signal]
    fn missed();

    /// `reel_speed` has brought the tether in to `arrive_distance`.
    #[signal]
    fn arrived();

    /// The hook caught `target`.
    #[signal]
    fn attached(target: Gd<Node3D>);

    /// The hook let go, for one of the `RELEASE_` constants.
    #[signal]
    fn released(reason: i64);

    /// The aim moved to another node that can be hooked, or to none.
    #[signal]
    fn target_changed(target: Option<Gd<Node3D>>);
});

impl LeashGrapple {
    /// Applies the present settings to the tether.
    fn rehand(&mut self) {
        let hook = Hook { tool: self.tool(), rules: self.rules.clone() };
        self.reentrantly(|tool| {
            for held in tool.held() {
                ropes::set_style(held, hook.rules.style.clone());
                ropes::rebind(held, |rope| hook.configure(rope));
            }
        });
    }

    pub(super) fn tick(this: &Gd<Self>) {
        let hook = Hook::of(this);
        this.clone().bind_mut().tool.aim_at(hook.aimed());
        while let Some((_, pressed)) = hook.tool.next_press().filter(|_| this.is_instance_valid()) {
            let (holds, is_out) = (this.bind().hold_to_swing, hook.tool.is_in_use());
            match (holds, pressed, is_out) {
                (true, true, _) | (false, true, false) => drop(Self::fire(this.clone())),
                (true, false, _) | (false, true, true) => Self::release(this.clone()),
                (false, false, _) => {}
            }
        }
        if this.is_instance_valid() && hook.tool.is_flying() {
            Hook::of(this).fly();
        }
        if this.is_instance_valid() {
            Hook::of(this).keep_or_release();
            Self::run_zip(this);
        }
    }

    fn run_zip(this: &Gd<Self>) {
        let (mut zip, order) = {
            let Self { zip, rules, tool, .. } = &*this.bind();
            (
                *zip,
                ZipOrder {
                    speed: rules.reel_speed,
                    shortest: rules.arrive_distance,
                    longest: tool.max_range,
                },
            )
        };
        let Some(held) = (!zip.is_idle(order)).then(|| this.bind().tool.held().pop()).flatten() else {
            return;
        };
        let commands = sessions::takes_input(&this.clone().upcast());
        if runtime::edit(held, |rope| zip.tick(rope, order, commands)) == Some(true) {
            signals::queue(node_id(this), "arrived", &[]);
        }
        this.clone().bind_mut().zip = zip;
    }

    pub(super) fn draw(this: &Gd<Self>) {
        let tip = shots::tip(node_id(this));
        if tip.is_some() {
            Hook::of(this).dress_shot();
            if !this.is_instance_valid() {
                return;
            }
        }
        let (wanted, line, held) = {
            let grapple = this.bind();
            (grapple.draw_dev_line, grapple.line.cloned(), grapple.tool.held().pop())
        };
        let path = held
            .filter(|_| wanted)
            .and_then(|held| runtime::view(held, |rope| rope.points()))
            .unwrap_or_default();
        let ends = path.first().zip(path.last()).map(|(hook, player)| (to_godot(*player), to_godot(*hook)));
        let flying = || {
            Some((this.bind().tool.player()?, to_godot(tip?))).filter(|(player, _)| player.is_inside_tree())
        };
        let flying = (wanted && tip.is_some()).then(flying).flatten();
        let ends = ends.or(flying.map(|(player, tip)| (player.get_global_position(), tip)));
        let line = line.or_else(|| ends.map(|_| dev_line::add_to(&mut this.clone().upcast())));
        if let Some(mut line) = line {
            this.clone().bind_mut().line = NodeRef::to(&line);
            dev_line::show(&mut line, ends);
        }
    }
}
