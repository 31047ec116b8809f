//! How a message names an object.

use godot::init::is_main_thread;
use godot::obj::Inherits;
use godot::prelude::*;

/// The object's class, with its place in the tree or on disk.
pub fn describe<T: Inherits<Object>>(object: &Gd<T>) -> String {
    let object = object.clone().upcast::<Object>();
    let place = match (object.clone().try_cast::<Node>(), object.clone().try_cast::<Resource>()) {
        (Ok(node), _) if node.is_inside_tree() && is_main_thread() => node.get_path().to_string(),
        (Ok(node), _) => node.get_name().to_string(),
        (_, Ok(resource)) => resource.get_path().to_string(),
        _ => String::new(),
    };
    let class = object.get_class();
    if place.is_empty() { class.to_string() } else { format!("{class} '{place}'") }
}
