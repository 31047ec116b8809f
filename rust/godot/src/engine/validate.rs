//! The one error that a bad value gets, and the accessors that check for one.

use std::fmt::Display;

use godot::classes::Object;
use godot::obj::Inherits;
use godot::prelude::*;
use leash_core::limits::{Numbered, Range};

pub use super::naming::describe;

/// `allowed` completes the sentence "It must be ...".
pub fn refuse<T: Inherits<Object>>(object: &Gd<T>, property: &str, value: impl Display, allowed: &str) {
    godot_error!("{}: {property} must be {allowed}, not {value}.", describe(object));
}

/// A rule for values of type `V` that turns the allowed ones into `Self::Checked`.
pub trait Rule<V> {
    type Checked;

    /// The error is the bad value, and what is allowed.
    fn apply(self, value: V) -> Result<Self::Checked, (String, String)>;
}

/// Returns the value if the rule allows it, and prints the error otherwise.
pub fn check<T: Inherits<Object>, V, R: Rule<V>>(
    object: &Gd<T>,
    name: &str,
    value: V,
    rule: R,
) -> Option<R::Checked> {
    rule.apply(value).map_err(|(value, allowed)| refuse(object, name, value, &allowed)).ok()
}

fn verdict<V>(checked: Option<V>, value: impl Display, allowed: impl Display) -> Result<V, (String, String)> {
    checked.ok_or_else(|| (value.to_string(), allowed.to_string()))
}

impl Rule<f64> for Range {
    type Checked = f64;
    fn apply(self, value: f64) -> Result<f64, (String, String)> {
        verdict(self.allows(value).then_some(value), value, self.describe())
    }
}

pub struct Anything;

impl<V> Rule<V> for Anything {
    type Checked = V;
    fn apply(self, value: V) -> Result<V, (String, String)> {
        Ok(value)
    }
}

/// A position whose distances can still be squared.
pub struct Finite;

impl Rule<Vector3> for Finite {
    type Checked = Vector3;
    fn apply(self, value: Vector3) -> Result<Vector3, (String, String)> {
        verdict(value.length_squared().is_finite().then_some(value), value, "a finite vector")
    }
}

/// Thirty-two physics layers.
pub struct Layers;

impl Rule<i64> for Layers {
    type Checked = u32;
    fn apply(self, value: i64) -> Result<u32, (String, String)> {
        verdict(u32::try_from(value).ok(), value, "a mask of 32 layers, from 0 to 4294967295")
    }
}

/// The number of one of `E`'s constants.
pub struct Constant<E>(std::marker::PhantomData<E>);

pub fn constant<E>() -> Constant<E> {
    Constant(std::marker::PhantomData)
}

impl<E: Numbered> Rule<i64> for Constant<E> {
    type Checked = E;
    fn apply(self, value: i64) -> Result<E, (String, String)> {
        E::from_number(value).ok_or_else(|| (value.to_string(), E::describe()))
    }
}

pub struct NotNull;

impl<T: GodotClass> Rule<Option<Gd<T>>> for NotNull {
    type Checked = Gd<T>;
    fn apply(self, value: Option<Gd<T>>) -> Result<Gd<T>, (String, String)> {
        verdict(value, "null", "a node")
    }
}

/// A node with a place in the world.
pub struct InTree;

impl Rule<Option<Gd<Node3D>>> for InTree {
    type Checked = Gd<Node3D>;
    fn apply(self, value: Option<Gd<Node3D>>) -> Result<Gd<Node3D>, (String, String)> {
        let found = if value.is_some() { "one outside it" } else { "null" };
        verdict(value.filter(|node| node.is_inside_tree()), found, "a Node3D inside the scene tree")
    }
}

/// Animations and synchronisers write a property's present value on every tick, and that must do nothing.
pub trait Present: PartialEq {
    fn is(&self, present: &Self) -> bool {
        self == present
    }
}

impl Present for bool {}
impl Present for i64 {}
impl Present for f64 {}
impl Present for Vector3 {}
impl Present for StringName {}

impl<T: GodotClass> Present for Option<Gd<T>> {
    /// A node that has been freed reads as null too, so the setter must decide on that.
    fn is(&self, present: &Self) -> bool {
        self.is_some() && self == present
    }
}

/// Writes a class's first `#[godot_api]` block, which is where gdext wants accessors and signals.
/// Each accessor is `getter, setter: Type = rule, |this| read, |this, value| write;`.
/// F1 lists the accessors of an internal property as methods, so that entry needs a doc comment.
macro_rules! accessors {
    ($class:ident { $(
        $(#[doc = $doc:tt])*
        $getter:ident, $setter:ident: $type:ty = $rule:expr,
        |$reader:ident| $read:expr, |$writer:ident, $value:ident| $write:expr;
    )* } signals { $($item:tt)* }) => {
        #[godot_api]
        impl $class {
            $($item)*

            $(
                $(#[doc = $doc])*
                #[func]
                pub fn $getter(&self) -> $type {
                    let $reader = self;
                    $read
                }

                $(#[doc = $doc])*
                #[func]
                pub fn $setter(&mut self, value: $type) {
                    let name = &stringify!($setter)["set_".len()..];
                    let node = self.to_gd();
                    if $crate::engine::threads::may_change(&node, stringify!($setter))
                        && !$crate::engine::validate::Present::is(&value, &self.$getter())
                        && let Some($value) = $crate::engine::validate::check(&node, name, value, $rule)
                    {
                        let $writer = self;
                        $write;
                    }
                }
            )*
        }
    };
}
pub(crate) use accessors;
