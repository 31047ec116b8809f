//! What a packed scene tells without being instantiated.

use godot::classes::SceneState;
use godot::prelude::*;

/// The scene's state, then those of the scenes that it inherits from.
pub fn states(scene: &Gd<PackedScene>) -> impl Iterator<Item = Gd<SceneState>> {
    let state = |scene: &Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    std::iter::successors(state(scene), move |child| state(&child.get_node_instance(0)?))
}

pub fn root_class(scene: &Gd<PackedScene>) -> String {
    let class = states(scene).map(|state| state.get_node_type(0)).find(|class| !class.is_empty());
    class.map_or_else(|| "missing".into(), |class| class.to_string())
}
