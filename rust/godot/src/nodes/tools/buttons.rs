//! Collects a tool's button presses for its next tick.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{InputEvent, InputEventJoypadMotion, InputEventMouse, InputEventMouseButton, InputMap};
use godot::global::MouseButton;
use godot::prelude::*;

/// A button's index among its tool's, and whether it went down or up.
pub type Press = (usize, bool);

/// More presses than this in one tick are not a player's; they come while physics stands still.
const MOST_PRESSES: usize = 32;

#[derive(Clone, Default)]
pub struct Buttons(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    buttons: Vec<Button>,
    presses: VecDeque<Press>,
    cursor: Option<Vector2>,
    listening: bool,
    installed: bool,
}

struct Button {
    action: StringName,
    /// Stands in for the action while the InputMap lacks it.
    fallback: MouseButton,
    down: bool,
}

impl Button {
    /// Whether the event presses or releases it.
    fn reading(&self, event: &Gd<InputEvent>) -> Option<bool> {
        if self.action.is_empty() || event.is_echo() {
            None
        } else if InputMap::singleton().has_action(&self.action) {
            let pressed = event.is_action(&self.action).then(|| event.is_action_pressed(&self.action))?;
            // A trigger or a stick reports every small move.
            let repeats = pressed == self.down && event.clone().try_cast::<InputEventJoypadMotion>().is_ok();
            (!repeats).then_some(pressed)
        } else {
            let click = event.clone().try_cast::<InputEventMouseButton>().ok()?;
            (click.get_button_index() == self.fallback).then(|| click.is_pressed())
        }
    }
}

impl State {
    fn record(&mut self, index: usize, pressed: bool) {
        self.buttons[index].down = pressed;
        if self.listening {
            self.presses.push_back((index, pressed));
            if self.presses.len() > MOST_PRESSES {
                self.presses.pop_front();
            }
        }
    }

    fn read(&mut self, event: &Gd<InputEvent>, wanted: bool) {
        for index in 0..self.buttons.len() {
            if self.buttons[index].reading(event) == Some(wanted) {
                self.record(index, wanted);
            }
        }
    }
}

impl Buttons {
    pub fn new(buttons: &[(&str, MouseButton)]) -> Self {
        let buttons =
            buttons.iter().map(|&(action, fallback)| Button { action: action.into(), fallback, down: false });
        Self(Rc::new(RefCell::new(State { buttons: buttons.collect(), listening: true, ..State::default() })))
    }

    pub fn action(&self, index: usize) -> StringName {
        self.0.borrow().buttons[index].action.clone()
    }

    pub fn set_action(&self, index: usize, action: StringName) {
        self.0.borrow_mut().buttons[index].action = action;
    }

    pub fn listen(&self, listening: bool) {
        let mut state = self.0.borrow_mut();
        state.listening = listening;
        state.presses.retain(|_| listening);
    }

    pub fn next_press(&self) -> Option<Press> {
        self.0.borrow_mut().presses.pop_front()
    }

    /// Where the last mouse event was, in the tool's viewport.
    pub fn cursor(&self) -> Option<Vector2> {
        self.0.borrow().cursor
    }

    /// Gives the tool a hidden child that listens, as a script's `_unhandled_input` would replace
    /// the tool's own.
    pub fn install(&self, mut tool: Gd<Node3D>) {
        if !std::mem::replace(&mut self.0.borrow_mut().installed, true) {
            let mut relay = Gd::from_init_fn(|base| LeashInputRelay { buttons: self.clone(), base });
            relay.set_process_mode(ProcessMode::ALWAYS);
            tool.add_child_ex(&relay).internal(InternalMode::BACK).done();
        }
    }
}

/// Internal. Passes input to a LeashArtifact or a LeashGrapple.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct LeashInputRelay {
    buttons: Buttons,
    base: Base<Node>,
}

#[godot_api]
impl INode for LeashInputRelay {
    /// A release counts even when a menu takes it, or while the game is paused.
    fn input(&mut self, event: Gd<InputEvent>) {
        let mut state = self.buttons.0.borrow_mut();
        if let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() {
            state.cursor = Some(mouse.get_position());
        }
        state.read(&event, false);
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        if self.base().get_parent().is_some_and(|tool| tool.can_process()) {
            self.buttons.0.borrow_mut().read(&event, true);
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        // The window will not hear of releases.
        if what == NodeNotification::APPLICATION_FOCUS_OUT {
            let mut state = self.buttons.0.borrow_mut();
            for index in 0..state.buttons.len() {
                if state.buttons[index].down {
                    state.record(index, false);
                }
            }
        }
    }
}
