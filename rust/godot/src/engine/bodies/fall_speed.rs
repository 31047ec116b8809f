//! Keeps a script's own fall-speed variable true while a rope holds its character up.
//!
//! Such a variable would grow for as long as the character hangs, until the script's own move reached a
//! floor far below. It is known by its value: the script variable that changes with the vertical part of
//! `velocity`, and equals it, in two ticks running.

use godot::classes::{CharacterBody3D, Os};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use leash_core::body::Outcome;
use leash_world::NodeId;

use crate::engine::convert::{to_core, to_godot};
use crate::engine::node_ref::{alive, node_id};
use crate::engine::validate::describe;

/// How many objects are searched: the body, the nodes under it, and the objects that their scripts hold.
const MOST_OBJECTS: usize = 256;
/// A jump or a change of state can spoil one.
const MOST_SEARCHES: u32 = 4;
/// m/s. The search starts when the script falls this much faster than its body, and a variable that has
/// not been found is told of at the second.
const TELLING_LEAD: f64 = 1.0;
const HARMFUL_LEAD: f64 = 60.0;

#[derive(Default)]
pub struct FallSpeed {
    variables: Vec<Variable>,
    progress: Progress,
    searches: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unsearched,
    /// The variables had this value (m/s, upward).
    Suspected(f64),
    Found,
    Missing,
    Warned,
}

struct Variable {
    object: NodeId,
    name: StringName,
    /// -1 if it counts downward.
    sign: f64,
}

impl FallSpeed {
    /// Call before the outcome is applied. This can run scripts' getters and setters.
    pub fn correct(&mut self, character: &Gd<CharacterBody3D>, outcome: &Outcome) {
        let (up, name) = (character.get_up_direction(), || describe(character));
        let rise = f64::from(character.get_velocity().dot(up));
        let lead = outcome.velocity_change.dot(to_core(up));
        let matches = |variable: &Variable| {
            variable.read(up).is_some_and(|value| (value - rise).abs() <= 1e-4 * rise.abs())
        };
        match self.progress {
            Progress::Unsearched if outcome.has_own_fall && lead > TELLING_LEAD => {
                self.variables = script_variables(character.clone().upcast());
                self.variables.retain(matches);
                (self.progress, self.searches) = (Progress::Suspected(rise), self.searches + 1);
            }
            Progress::Suspected(before) if (rise - before).abs() > 1e-3 * rise.abs() => {
                self.variables.retain(matches);
                self.progress = match (self.variables.is_empty(), self.searches) {
                    (false, _) => Progress::Found,
                    (true, ..MOST_SEARCHES) => Progress::Unsearched,
                    (true, _) => Progress::Missing,
                };
            }
            Progress::Missing
                if outcome.has_own_fall && lead > HARMFUL_LEAD && Os::singleton().is_debug_build() =>
            {
                self.progress = Progress::Warned;
                godot_warn!(
                    "{}: its script's own fall speed keeps growing while a rope holds it up. \
                     Set that variable from velocity.y before gravity is added to it.",
                    name()
                );
            }
            _ => {}
        }
        if self.progress == Progress::Found && lead != 0.0 {
            self.variables
                .iter()
                .filter(|variable| matches(variable))
                .for_each(|variable| variable.add(lead, up));
        }
    }
}

impl Variable {
    fn value(&self) -> Option<Variant> {
        Some(alive::<Object>(self.object)?.get(&self.name))
    }

    /// m/s along `up`.
    fn read(&self, up: Vector3) -> Option<f64> {
        let value = self.value()?;
        let vector = || value.try_to::<Vector3>().map(|vector| f64::from(vector.dot(up)));
        value.try_to::<f64>().or_else(|_| vector()).ok().map(|speed| speed * self.sign)
    }

    fn add(&self, speed: f64, up: Vector3) {
        let changed = self.value().and_then(|value| match value.get_type() {
            VariantType::FLOAT => Some((value.to::<f64>() + speed * self.sign).to_variant()),
            VariantType::VECTOR3 => {
                Some((value.to::<Vector3>() + to_godot(to_core(up) * speed * self.sign)).to_variant())
            }
            _ => None,
        });
        alive::<Object>(self.object)
            .zip(changed)
            .into_iter()
            .for_each(|(mut object, value)| object.set(&self.name, &value));
    }
}

/// Every number and vector in the scripts of the body and what belongs to it, with either sign.
fn script_variables(body: Gd<Node>) -> Vec<Variable> {
    let (mut objects, mut variables) = (vec![node_id(&body)], Vec::new());
    for index in 0..MOST_OBJECTS {
        let Some(&id) = objects.get(index) else { break };
        let Some(object) = alive::<Object>(id) else { continue };
        let children = object.clone().try_cast::<Node>().map(|node| node.get_children()).unwrap_or_default();
        objects.extend(children.iter_shared().map(|child| node_id(&child)));
        for property in object.get_property_list().iter_shared() {
            let usage =
                property.get("usage").and_then(|usage| usage.try_to::<i64>().ok()).unwrap_or(0) as u64;
            let name =
                property.get("name").filter(|_| usage & PropertyUsageFlags::SCRIPT_VARIABLE.ord() != 0);
            let Some(name) = name.map(|name| StringName::from(&name.stringify())) else { continue };
            let Some(value) = alive::<Object>(id).map(|object| object.get(&name)) else { break };
            if matches!(value.get_type(), VariantType::FLOAT | VariantType::VECTOR3) {
                variables.extend([1.0, -1.0].map(|sign| Variable { object: id, name: name.clone(), sign }));
            } else if let Some(held) = value.object_id().filter(|held| held.is_ref_counted()) {
                let held = NodeId(held.to_i64() as u64);
                objects.extend((!objects.contains(&held)).then_some(held));
            }
        }
    }
    variables
}
