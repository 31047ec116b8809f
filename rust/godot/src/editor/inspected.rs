//! What the editor shows of a node.

use godot::init::is_main_thread;
use godot::obj::WithBaseField;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// A property, and the test for whether the node's other settings make it idle.
pub type IdleRule<T> = (&'static str, fn(&T) -> bool);

pub trait Inspected: Inherits<Node> + WithBaseField {
    /// The inspector leaves idle properties out. They are still saved, and scripts still see them.
    const IDLE_RULES: &'static [IdleRule<Self>];

    /// Each says what will go wrong, then the fix.
    fn problems(&self) -> Vec<String>;

    fn warnings(&self) -> PackedStringArray {
        self.problems().iter().map(GString::from).collect()
    }

    fn hide_if_idle(&self, property: &mut PropertyInfo) {
        let hides = |(name, is_idle): &IdleRule<Self>| property.property_name == *name && is_idle(self);
        // The rules read other nodes, and a worker that copies this one has no inspector.
        if is_main_thread() && Self::IDLE_RULES.iter().any(hides) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn idle(&self) -> Vec<&'static str> {
        Self::IDLE_RULES.iter().filter(|(_, is_idle)| is_idle(self)).map(|(name, _)| *name).collect()
    }
}
