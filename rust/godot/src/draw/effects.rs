//! What is seen and heard at a snap. It outlives the leash, and frees itself.

use godot::classes::{AnimationPlayer, AudioStream, AudioStreamPlayer3D, CpuParticles3D, GpuParticles3D};
use godot::prelude::*;

/// An effect lasts at least this long, in s, for scripts whose work cannot be measured.
const LEAST_DURATION: f64 = 2.0;
/// How long a sound that does not know its length may play, in s.
const UNKNOWN_SOUND_LENGTH: f64 = 10.0;

#[must_use]
pub struct SnapEffects {
    pub(super) scene: Option<Gd<PackedScene>>,
    pub(super) sound: Option<Gd<AudioStream>>,
    pub(super) place: Transform3D,
}

impl SnapEffects {
    /// Adds them under `parent`. This runs scripts, so call it with nothing borrowed.
    pub fn play(self, parent: &Gd<Node>) {
        if let Some(sound) = &self.sound {
            let mut player = AudioStreamPlayer3D::new_alloc();
            player.set_name("LeashSnapSound");
            player.set_stream(sound);
            player.set_autoplay(true);
            self.spawn(player.upcast(), parent);
        }
        // An empty or broken scene says so itself.
        if let Some(effect) = self.scene.as_ref().and_then(|scene| scene.instantiate()) {
            self.spawn(effect, parent);
        }
    }

    fn spawn(&self, mut node: Gd<Node>, parent: &Gd<Node>) {
        if !parent.is_instance_valid() || !parent.is_inside_tree() {
            return node.free();
        }
        if let Ok(mut spatial) = node.clone().try_cast::<Node3D>() {
            // In place before its `_ready`, whatever its parent's transform.
            let transform = self.place * spatial.get_transform();
            spatial.set_as_top_level(true);
            spatial.set_transform(transform);
        }
        parent.clone().add_child(&node);
        if node.is_instance_valid()
            && node.is_inside_tree()
            && let Some(mut tween) = node.create_tween()
        {
            tween.tween_interval(start(&node).max(LEAST_DURATION));
            tween.tween_callback(&node.callable("queue_free"));
        }
    }
}

/// Starts the particles in a branch, and returns how long its longest part plays, in s.
fn start(node: &Gd<Node>) -> f64 {
    // The last particle of a burst is born up to one lifetime after the first.
    let burst = |lifetime: f64, speed: f64| if speed > 0.0 { 2.0 * lifetime / speed } else { 0.0 };
    let own = match_class! { node.clone(),
        mut particles @ GpuParticles3D => {
            particles.set_emitting(true);
            burst(particles.get_lifetime(), particles.get_speed_scale())
        },
        mut particles @ CpuParticles3D => {
            particles.set_emitting(true);
            burst(particles.get_lifetime(), particles.get_speed_scale())
        },
        player @ AudioStreamPlayer3D => player.get_stream().map_or(0.0, |sound| {
            let length = sound.get_length() / f64::from(player.get_pitch_scale());
            if length > 0.0 { length } else { UNKNOWN_SOUND_LENGTH }
        }),
        player @ AnimationPlayer => {
            if player.is_playing() { player.get_current_animation_length() } else { 0.0 }
        },
        _ => 0.0,
    };
    node.get_children().iter_shared().map(|child| start(&child)).fold(own, f64::max)
}
