//! The material of a rope whose style has none.

use godot::classes::{Engine, Material, Shader, ShaderMaterial};
use godot::prelude::*;

/// Compiled in, so that the default rope needs no file in an exported game.
const SHADER: &str = include_str!("../../../../addons/leash/styles/twisted.gdshader");
const INCLUDE: &str = include_str!("../../../../addons/leash/styles/tube.gdshaderinc");
const INCLUDE_LINE: &str = "#include \"tube.gdshaderinc\"";
/// The main loop keeps it: it is compiled once a game, and freed before the renderer is.
const META: &str = "_leash_default_material";

pub(super) fn default_material() -> Gd<Material> {
    let keeper = Engine::singleton().get_main_loop();
    let kept = keeper.as_ref().filter(|keeper| keeper.has_meta(META));
    if let Some(material) = kept.and_then(|keeper| keeper.get_meta(META).try_to().ok()) {
        return material;
    }
    let mut shader = Shader::new_gd();
    shader.set_code(&SHADER.replace(INCLUDE_LINE, INCLUDE));
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    if let Some(mut keeper) = keeper {
        keeper.set_meta(META, &material.to_variant());
    }
    material.upcast()
}
