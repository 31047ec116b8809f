//! The getters and setters of Leash.

use godot::builtin::AnyArray;
use godot::prelude::*;
use leash_core::body::Response;
use leash_core::limits::{Numbered, Range};
use leash_core::rope::{Mode, Settings};

use super::*;
use crate::node_ref::is_freed;
use crate::refuse::{Anything, Finite, Layers, Rule, accessors, constant};
use crate::tether::{A, B};

accessors!(Leash, __godot_Leash_Funcs {
    get_node_a, set_node_a: Option<Gd<Node3D>> = Anything,
        |this| this.tether.borrow().ends[A].node.cloned(), |this, value| this.set_node(A, value);
    get_node_b, set_node_b: Option<Gd<Node3D>> = Anything,
        |this| this.tether.borrow().ends[B].node.cloned(), |this, value| this.set_node(B, value);
    get_offset_a, set_offset_a: Vector3 = Finite,
        |this| this.tether.borrow().ends[A].offset, |this, value| this.set_offset(A, value);
    get_offset_b, set_offset_b: Vector3 = Finite,
        |this| this.tether.borrow().ends[B].offset, |this, value| this.set_offset(B, value);
    get_response_a, set_response_a: i64 = constant::<Response>(),
        |this| this.tether.borrow().ends[A].response.number(),
        |this, value| this.rewire(|tether| tether.ends[A].response = value);
    get_response_b, set_response_b: i64 = constant::<Response>(),
        |this| this.tether.borrow().ends[B].response.number(),
        |this, value| this.rewire(|tether| tether.ends[B].response = value);
    /// Internal. Lets a scene store an end that is in a hand.
    get_hand_body, set_hand_body: Option<Gd<Node3D>> = Anything,
        |this| this.tether.borrow().ends[B].hand.as_ref().and_then(|body| body.cloned()),
        |this, value| this.rewire(|tether| tether.ends[B].hand = value.map(|body| Some(body).into()));
    get_enabled, set_enabled: bool = Anything,
        |this| this.tether.borrow().enabled, |this, value| this.switch(value);
    get_style, set_style: Option<Gd<LeashStyle>> = Anything,
        |this| this.tether.borrow().drawing.style(),
        |this, value| this.tether.borrow_mut().drawing.set_style(value);
    get_max_length, set_max_length: f64 = Range::NonNegative,
        |this| this.settings().max_length, |this, value| this.set_length(value);
    get_min_length, set_min_length: f64 = Range::NonNegative,
        |this| this.settings().min_length, |this, value| this.tune(|settings| settings.min_length = value);
    get_mode, set_mode: i64 = constant::<Mode>(),
        |this| this.settings().mode.number(), |this, value| this.tune(|settings| settings.mode = value);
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
    get_obstruction, set_obstruction: i64 = constant::<Obstruction>(),
        |this| this.tether.borrow().wrapping.obstruction().number(),
        |this, value| this.tether.borrow_mut().set_obstruction(value);
    get_guides, set_guides: LooseArray = Nodes,
        |this| LooseArray(this.tether.borrow_mut().guides.array().upcast_any_array()),
        |this, value| this.rewire(|tether| tether.guides.set(value));
    get_collision_mask, set_collision_mask: i64 = Layers,
        |this| this.tether.borrow().collision_mask.into(),
        |this, value| this.rewire(|tether| tether.collision_mask = value);
});

/// A property that takes an array whether it is typed or not, since GDScript makes both.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct LooseArray(AnyArray);

impl godot::register::property::SimpleVar for LooseArray {}

/// An array of Node3Ds and nulls.
struct Nodes;

impl Rule<LooseArray> for Nodes {
    type Checked = Vec<Option<Gd<Node3D>>>;

    fn apply(self, LooseArray(array): LooseArray) -> Result<Self::Checked, (String, String)> {
        let node = |entry: Variant| match entry.try_to::<Option<Gd<Node3D>>>() {
            Err(_) if is_freed(&entry) => Ok(None),
            node => node.map_err(|_| (format!("one that holds {entry}"), "an array of Node3D".into())),
        };
        array.iter_shared().map(node).collect()
    }
}

impl Leash {
    fn settings(&self) -> Settings {
        self.tether.borrow().rope.settings
    }

    /// An animation may key the same value every frame, which must not keep the rope awake.
    fn tune(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut tether = self.tether.borrow_mut();
        let before = tether.rope.settings;
        change(&mut tether.rope.settings);
        if tether.rope.settings != before {
            tether.stir();
        }
    }

    /// For a change to which nodes are involved, or how.
    fn rewire(&mut self, change: impl FnOnce(&mut Tether)) {
        change(&mut self.tether.borrow_mut());
        self.reentrantly(tether::retie);
    }

    fn switch(&mut self, enabled: bool) {
        if enabled != self.get_enabled() {
            self.rewire(|tether| tether.enabled = enabled);
        }
    }

    fn set_length(&mut self, length: f64) {
        self.tether.borrow_mut().rope.take_up_to = None;
        self.tune(|settings| settings.max_length = length);
    }

    fn set_offset(&mut self, end: usize, offset: Vector3) {
        let mut tether = self.tether.borrow_mut();
        if std::mem::replace(&mut tether.ends[end].offset, offset) != offset {
            // Moving the knot is not motion of the end.
            tether.ends[end].last_position = None;
            tether.stir();
        }
    }

    fn set_node(&mut self, end: usize, node: Option<Gd<Node3D>>) {
        let (old, offset) = {
            let end = &self.tether.borrow().ends[end];
            (end.node.id(), end.offset)
        };
        if old.is_none() {
            // A scene may load `hand_body` first.
            self.rewire(|tether| tether.ends[end].node = node.into());
        } else if old != node.as_ref().map(Gd::instance_id) {
            self.rewire(|tether| tether.fasten(end, node.into(), offset));
        }
    }
}
