//! The LeashArtifact node: its properties, methods and signals.

mod clicks;
mod remote;
mod rope_aim;

use godot::classes::notify::Node3DNotification;
use godot::global::MouseButton;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::limits::{Numbered, Range};
use leash_core::rope::{Reason, Settings};
use leash_core::wrap::Obstruction;
use leash_world::hand::{ClickFlow, ClickResult, OutOfReach};

use super::aim::{AimMode, Hit};
use super::buttons::Buttons;
use super::{Tool, tool_accessors};
use crate::draw::style::LeashStyle;
use crate::editor::Inspected;
use crate::engine::node_ref::NodeRef;
use crate::engine::scenes::root_class;
use crate::engine::threads::may_act;
use crate::engine::validate::{Anything, Finite, Layers, NotNull, Rule, accessors, check, constant};
use crate::nodes::leash::{Leash, tie_point};
use crate::runtime::{ropes, signals};
use clicks::Hands;

const USE: usize = 0;
const DROP: usize = 1;

/// The leash tool in a player's hand: click to leash, drag and tie.
///
/// Put it under the player's body or camera. It holds a stack of leashes, newest last.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LeashArtifact {
    /// Whether the tool is in use. Putting it away disposes the leashes in hand and leaves tied ones.
    #[export]
    #[var(get, set)]
    equipped: PhantomVar<bool>,
    /// The body that takes the pull; when empty, the nearest body above the tool. Neither it nor
    /// anything under it is ever a target.
    #[export]
    #[var(get, set)]
    player: PhantomVar<Option<Gd<Node3D>>>,
    /// Where held ropes end; when empty, the tool itself.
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
    /// How far a click reaches, measured from the muzzle.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    max_range: PhantomVar<f64>,
    /// The physics layers that a click can hit.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    leashable_layers: PhantomVar<i64>,
    /// How near to a rope's surface the aim must pass for `preview()` to name it.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    rope_aim_radius: PhantomVar<f64>,

    /// A scene whose root is a Leash. When set, new leashes are made from it as it is, and the
    /// settings below are not used.
    #[export_group(name = "New Leashes")]
    #[export]
    #[var(get, set)]
    leash_scene: PhantomVar<Option<Gd<PackedScene>>>,
    /// The `Leash.max_length` of new leashes.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    max_leash_length: PhantomVar<f64>,
    /// The `Leash.inextensible` of new leashes.
    #[export]
    #[var(get, set)]
    inextensible: PhantomVar<bool>,
    /// The `Leash.stiffness` of new leashes.
    #[export(range = (0.0, 10000.0, 0.1, or_greater, suffix = "N/m"))]
    #[var(get, set)]
    stiffness: PhantomVar<f64>,
    /// The `Leash.damping` of new leashes.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "N·s/m"))]
    #[var(get, set)]
    damping: PhantomVar<f64>,
    /// The `Leash.break_force` of new leashes.
    #[export(range = (0.0, 20000.0, 0.1, or_greater, suffix = "N"))]
    #[var(get, set)]
    break_force: PhantomVar<f64>,
    /// The `Leash.obstruction` of new leashes.
    #[export(enum = (Ignore, Wrap, Break))]
    #[var(get, set)]
    obstruction: PhantomVar<i64>,
    /// The `Leash.style` of new leashes.
    #[export]
    #[var(get, set)]
    style: PhantomVar<Option<Gd<LeashStyle>>>,
    /// The parent of new leashes; when empty, the current scene, so that tied ones outlive the tool.
    #[export]
    #[var(get, set)]
    leash_parent: PhantomVar<Option<Gd<Node>>>,

    /// The input action that clicks: the left mouse button while the InputMap lacks it. Empty
    /// means no input.
    #[export_group(name = "Input")]
    #[export]
    #[var(get, set)]
    use_action: PhantomVar<StringName>,
    /// The input action that drops the newest leash: the right mouse button while the InputMap
    /// lacks it. Empty means no input.
    #[export]
    #[var(get, set)]
    drop_action: PhantomVar<StringName>,
    /// What a click does while a leash is in hand.
    #[export(enum = (Collect, Tie))]
    #[var(get, set)]
    click_flow: PhantomVar<i64>,
    /// What happens when a click reaches farther than a leash is long.
    #[export(enum = (TakeUp, Refuse))]
    #[var(get, set)]
    out_of_reach: PhantomVar<i64>,

    #[init(val = Tool::new(
        base.to_init_gd(),
        Buttons::new(&[("leash_use", MouseButton::LEFT), ("leash_drop", MouseButton::RIGHT)]),
    ))]
    tool: Tool,
    recipe: Recipe,
    #[init(val = 0.1)]
    aim_radius: f64,
    base: Base<Node3D>,
}

/// How the tool makes and ties leashes.
#[derive(Clone, Default)]
struct Recipe {
    settings: Settings,
    obstruction: Obstruction,
    style: Option<Gd<LeashStyle>>,
    scene: Option<Gd<PackedScene>>,
    parent: NodeRef<Node>,
    flow: ClickFlow,
    out_of_reach: OutOfReach,
}

#[godot_api]
impl INode3D for LeashArtifact {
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
impl LeashArtifact {
    /// Aims along the `aim` node's -Z.
    #[constant]
    const AIM_FORWARD: i64 = AimMode::Forward as i64;
    /// Aims through the mouse cursor.
    #[constant]
    const AIM_CURSOR: i64 = AimMode::Cursor as i64;

    /// A click on a bare object takes a new leash; one on a leashed object ties the newest to it.
    #[constant]
    const FLOW_COLLECT: i64 = ClickFlow::Collect as i64;
    /// Empty hands take a new leash, and full hands tie it to whatever is hit.
    #[constant]
    const FLOW_TIE: i64 = ClickFlow::Tie as i64;

    /// The rope starts long enough, and takes up slack until it has its proper length.
    #[constant]
    const REACH_TAKE_UP: i64 = OutOfReach::TakeUp as i64;
    /// The click answers `RESULT_TOO_FAR`.
    #[constant]
    const REACH_REFUSE: i64 = OutOfReach::Refuse as i64;

    /// The click hit nothing.
    #[constant]
    const RESULT_MISSED: i64 = ClickResult::Missed as i64;
    /// The click hit something that it cannot leash or tie to.
    #[constant]
    const RESULT_IGNORED: i64 = ClickResult::Ignored as i64;
    /// A new leash is in hand.
    #[constant]
    const RESULT_CREATED: i64 = ClickResult::Created as i64;
    /// The newest leash in hand was tied to the target.
    #[constant]
    const RESULT_TIED: i64 = ClickResult::Tied as i64;
    /// The leash is too short, and `out_of_reach` is `REACH_REFUSE`.
    #[constant]
    const RESULT_TOO_FAR: i64 = ClickResult::TooFar as i64;

    /// Clicks on whatever the tool aims at, and returns a `RESULT_`.
    #[func(gd_self, rename = use)]
    fn click(this: Gd<Self>) -> i64 {
        if !may_act(&this, "use") {
            return ClickResult::Ignored.number();
        }
        let hands = Hands::of(&this);
        Self::finish(hands.click(hands.aimed(), false))
    }

    /// Clicks on `target` at a point in world space, and returns a `RESULT_`. For AI, VR and tests.
    #[func(gd_self)]
    fn use_on(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) -> i64 {
        if !may_act(&this, "use_on") {
            return ClickResult::Ignored.number();
        }
        Self::click_on(&this, target, world_point, false)
    }

    /// Adds a new leash on `target` to the stack, whatever is in hand, and returns a `RESULT_`.
    #[func(gd_self)]
    fn take_another(this: Gd<Self>, target: Option<Gd<Node3D>>, world_point: Vector3) -> i64 {
        if !may_act(&this, "take_another") {
            return ClickResult::Ignored.number();
        }
        Self::click_on(&this, target, world_point, true)
    }

    /// Disposes the newest leash in hand. Returns whether there was one.
    #[func(gd_self, rename = drop)]
    fn drop_newest(this: Gd<Self>) -> bool {
        if !may_act(&this, "drop") {
            return false;
        }
        let newest = this.bind().tool.held().pop().filter(|&held| !ropes::is_only_watched(held));
        newest.inspect(|&newest| ropes::dispose(newest, Reason::Dropped));
        signals::flush();
        newest.is_some()
    }

    /// Takes the end of a tied leash that is nearer to `world_point` back in hand. Returns whether
    /// it could.
    #[func(gd_self)]
    fn untie(this: Gd<Self>, leash: Option<Gd<Leash>>, world_point: Vector3) -> bool {
        if !may_act(&this, "untie") {
            return false;
        }
        let Some(leash) = check(&this, "leash", leash, NotNull) else { return false };
        let Some(point) = check(&this, "world_point", world_point, Finite) else { return false };
        let rope = leash.bind().rope();
        let untied = Hands::of(&this).untie(rope, point);
        signals::flush();
        untied
    }

    /// The leashes in hand, newest last.
    #[func]
    fn get_held_leashes(&self) -> Array<Gd<Leash>> {
        self.tool.held().into_iter().filter_map(ropes::node_of).collect()
    }

    /// What a click would do now, for a crosshair: `result`, `target` and `position`. `leash` is the
    /// rope under the aim that is in range, in sight and not in hand, or null, and `distance` is the
    /// place on it, in metres of rope from end A.
    #[func(gd_self)]
    fn preview(this: Gd<Self>) -> VarDictionary {
        let hands = Hands::of(&this);
        let may_look = may_act(&this, "preview");
        let hit = may_look.then(|| hands.aimed()).flatten();
        let result = if may_look { hands.result(hit.as_ref(), false) } else { ClickResult::Ignored };
        let mut preview = VarDictionary::new();
        preview.set("result", result.number());
        preview.set("target", &hit.as_ref().and_then(|hit| hit.target.cloned()).to_variant());
        preview.set("position", hit.as_ref().map_or(Vector3::ZERO, |hit| hit.position));
        let radius = this.bind().aim_radius;
        let rope = may_look.then(|| rope_aim::aimed_rope(&hands.tool, hit.as_ref(), radius)).flatten();
        preview.set("leash", &rope.as_ref().and_then(|hit| ropes::node_of::<Leash>(hit.rope)).to_variant());
        preview.set("distance", rope.map_or(0.0, |hit| hit.distance));
        preview
    }
}

tool_accessors!(LeashArtifact {
    get_leashable_layers, set_leashable_layers: i64 = Layers,
        |this| this.tool.layers.into(), |this, value| this.tool.layers = value;
    get_rope_aim_radius, set_rope_aim_radius: f64 = Range::NonNegative,
        |this| this.aim_radius, |this, value| this.aim_radius = value;
    get_obstruction, set_obstruction: i64 = constant::<Obstruction>(),
        |this| this.recipe.obstruction.number(), |this, value| this.recipe.obstruction = value;
    get_leash_scene, set_leash_scene: Option<Gd<PackedScene>> = LeashScene,
        |this| this.recipe.scene.clone(), |this, value| this.recipe.scene = value;
    get_max_leash_length, set_max_leash_length: f64 = Range::NonNegative,
        |this| this.recipe.settings.max_length, |this, value| this.recipe.settings.max_length = value;
    get_inextensible, set_inextensible: bool = Anything,
        |this| this.recipe.settings.inextensible, |this, value| this.recipe.settings.inextensible = value;
    get_stiffness, set_stiffness: f64 = Range::NonNegative,
        |this| this.recipe.settings.stiffness, |this, value| this.recipe.settings.stiffness = value;
    get_damping, set_damping: f64 = Range::NonNegative,
        |this| this.recipe.settings.damping, |this, value| this.recipe.settings.damping = value;
    get_style, set_style: Option<Gd<LeashStyle>> = Anything,
        |this| this.recipe.style.clone(), |this, value| this.recipe.style = value;
    get_break_force, set_break_force: f64 = Range::Limit,
        |this| this.recipe.settings.break_force, |this, value| this.recipe.settings.break_force = value;
    get_leash_parent, set_leash_parent: Option<Gd<Node>> = Anything,
        |this| this.recipe.parent.cloned(), |this, value| this.recipe.parent = value.into();
    get_use_action, set_use_action: StringName = Anything,
        |this| this.tool.buttons.action(USE), |this, value| this.tool.buttons.set_action(USE, value);
    get_drop_action, set_drop_action: StringName = Anything,
        |this| this.tool.buttons.action(DROP), |this, value| this.tool.buttons.set_action(DROP, value);
    get_click_flow, set_click_flow: i64 = constant::<ClickFlow>(),
        |this| this.recipe.flow.number(), |this, value| this.recipe.flow = value;
    get_out_of_reach, set_out_of_reach: i64 = constant::<OutOfReach>(),
        |this| this.recipe.out_of_reach.number(), |this, value| this.recipe.out_of_reach = value;
} signals {
    /// A new leash is in hand.
    #[signal]
    fn leash_created(leash: Gd<Leash>);

    /// A leash left the hand for an object.
    #[signal]
    fn leash_tied(leash: Gd<Leash>);

    /// A click was made, with one of the `RESULT_` constants.
    #[signal]
    fn used(result: i64);

    /// The aim moved to another collider, or to none.
    #[signal]
    fn target_changed(target: Option<Gd<Node3D>>);
});

/// No scene, or one whose root is a Leash.
struct LeashScene;

impl Rule<Option<Gd<PackedScene>>> for LeashScene {
    type Checked = Option<Gd<PackedScene>>;

    fn apply(self, scene: Self::Checked) -> Result<Self::Checked, (String, String)> {
        match scene.as_ref().map(root_class) {
            Some(class) if class != "Leash" => {
                Err((format!("one whose root is {class}"), "a scene whose root is a Leash".into()))
            }
            _ => Ok(scene),
        }
    }
}

impl LeashArtifact {
    fn click_on(this: &Gd<Self>, target: Option<Gd<Node3D>>, position: Vector3, another: bool) -> i64 {
        let Some((target, _)) = tie_point(this, target, position) else {
            return ClickResult::Missed.number();
        };
        Self::finish(Hands::of(this).click(Some(Hit { target: NodeRef::to(&target), position }), another))
    }

    fn finish(result: ClickResult) -> i64 {
        signals::flush();
        result.number()
    }

    fn rehand(&mut self) {
        self.reentrantly(|tool| {
            tool.held().into_iter().for_each(|held| ropes::rebind(held, |rope| tool.take_end(rope)));
        });
    }

    pub(super) fn tick(this: &Gd<Self>) {
        let hands = Hands::of(this);
        this.clone().bind_mut().tool.aim_at(hands.aimed());
        while let Some(press) = hands.tool.next_press().filter(|_| this.is_instance_valid()) {
            match press {
                (USE, true) => drop(Self::click(this.clone())),
                (DROP, true) => drop(Self::drop_newest(this.clone())),
                _ => {}
            }
        }
    }
}
