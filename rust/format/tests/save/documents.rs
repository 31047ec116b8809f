//! Random documents that use every field.

use leash_format::save::*;
use proptest::array::{uniform2, uniform3, uniform4, uniform5};
use proptest::collection::vec;
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::sample::select;

fn amount() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), 0.0..1e-300, 0.0..100.0, 0.0..1e15]
}

fn limit() -> impl Strategy<Value = f64> {
    prop_oneof![amount(), Just(f64::INFINITY), Just(f64::MAX)]
}

fn vector() -> impl Strategy<Value = Vector> {
    uniform3(prop_oneof![Just(0.0), -500.0..500.0_f32, 0.0..1e-30_f32]).prop_map(Vector)
}

fn name() -> impl Strategy<Value = String> {
    "[a-zA-Z0-9 _\\\\'\\[{é箱🪢\n]{1,8}"
}

fn key() -> BoxedStrategy<NodeKey> {
    let path = || {
        let joined = |names: Vec<String>| RelativePath::try_from(names.join("/")).unwrap_or_default();
        vec(name(), 0..3).prop_map(joined)
    };
    prop_oneof![
        path().prop_map(NodeKey::Path),
        path().prop_map(NodeKey::Own),
        ("\\PC{0,8}", path()).prop_map(|(id, path)| NodeKey::Id(id, path)),
        name().prop_map(NodeKey::Outside),
    ]
    .boxed()
}

fn resource() -> impl Strategy<Value = Option<ResourcePath>> {
    maybe(
        "res://([a-zé]{1,5}/){0,2}[a-z]{1,5}\\.tres(::[a-z_]{1,5})?"
            .prop_map(|path| path.try_into().unwrap()),
    )
}

prop_compose! {
    fn end()(
        node in maybe(key()), offset in vector(), at in maybe(vector()), cut in any::<bool>(),
        response in select(&[SavedResponse::Auto, SavedResponse::Share, SavedResponse::Anchor, SavedResponse::Weight]),
    ) -> EndRecord {
        EndRecord { node, offset, response, cut, at }
    }
}

prop_compose! {
    fn settings()(
        [max_length, min_length, stiffness, damping, break_window] in uniform5(amount()),
        [break_force, reel_max_force, reel_slip_force, reel_slip_length] in uniform4(limit()),
        [friction, mass_per_length] in uniform2(amount()),
        [enabled, inextensible, dangles] in any::<[bool; 3]>(), collision_mask in any::<u32>(),
        mode in select(&[SavedMode::Rope, SavedMode::Ratchet, SavedMode::Rod]),
        obstruction in select(&[SavedObstruction::Ignore, SavedObstruction::Wrap, SavedObstruction::Break]),
    ) -> SettingsRecord {
        SettingsRecord {
            enabled, max_length, min_length, mode, stiffness, damping, inextensible, break_force, break_window,
            reel_max_force, reel_slip_force, reel_slip_length, friction, mass_per_length, dangles, obstruction,
            collision_mask,
        }
    }
}

prop_compose! {
    fn state()(
        tension in -1e9..1e9, taut in any::<bool>(), take_up_to in maybe(amount()),
        winch in maybe((uniform4(amount()), limit())),
    ) -> StateRecord {
        let winch = winch.map(|([target, present_speed, load_weight, stuck_time], speed)| {
            WinchRecord { target, speed: speed.max(0.1), present_speed, load_weight, stuck_time }
        });
        StateRecord { tension, taut, take_up_to, winch }
    }
}

prop_compose! {
    fn strand()(length in 0.0..100.0, beads in vec((vector(), vector()), 2..6), moving in any::<bool>()) -> StrandRecord {
        let (points, velocities) = beads.into_iter().unzip();
        StrandRecord { length, points, velocities: if moving { velocities } else { Vec::new() } }
    }
}

prop_compose! {
    fn leash()(
        (name, id, parent, scene) in (maybe(name()), maybe(name()), key(), resource()),
        (axes, hidden) in (maybe(uniform4(vector())), any::<bool>()),
        (a, b) in (end(), end()),
        (hand, holder) in (maybe(maybe(key())), maybe((key(), any::<u32>()))),
        [guides, listed_on, unlisted_on] in uniform3(vec(key(), 0..3)),
        settings in settings(), state in state(), style in maybe(0..2_u32),
        bends in vec((maybe(key()), vector(), uniform2(maybe(vector()))), 0..3), shape in vec(strand(), 0..3),
        (grips, stations) in (vec((key(), amount()), 0..3), vec(amount().prop_map(Distance), 0..3)),
    ) -> LeashRecord {
        let holder = holder.filter(|_| hand.is_some() && b.node.is_some());
        let leg = guides.len() as u32;
        LeashRecord {
            name: name.map(|name| name.try_into().unwrap()),
            transform: axes.map(|[x, y, z, origin]| Placement { x, y, z, origin }),
            hand: hand.map(|body| HandRecord { body }),
            holder: holder.map(|(tool, order)| HolderRecord { tool, order }),
            bends: bends.into_iter().map(|(collider, position, [at, origin])| BendRecord { leg, collider, position, at, origin }).collect(),
            grips: grips.into_iter().map(|(node, distance)| GripRecord { node, distance: Distance(distance), leg }).collect(),
            id, parent, scene, hidden, a, b, guides, stations, listed_on, unlisted_on, settings, style, state, shape,
        }
    }
}

prop_compose! {
    fn style()(
        [resource, material, snap_effect, snap_sound] in uniform4(resource()),
        color in uniform4(-2.0..2.0_f32), width in 0.0..1e3, segments in 1..=256_u32, wind in vector(),
        shape in select(&[SavedShape::Sag, SavedShape::Catenary, SavedShape::Simulated]),
        sag in amount(), fade_time in amount(), batched in any::<bool>(),
        ([end_a_scene, end_b_scene, mesh], [spacing, twist, min_pixel_width], layers) in
            (uniform3(resource()), uniform3(1e-3..1e3), 0..3_u32),
    ) -> StyleRecord {
        StyleRecord {
            resource, material, color, width, segments, shape, sag, wind, batched, fade_time, snap_effect, snap_sound,
            end_a_scene, end_b_scene, min_pixel_width,
            links: LinksRecord { mesh, spacing, twist },
            rendering: RenderingRecord { layers, ..RenderingRecord::default() },
        }
    }
}

pub fn any_document() -> impl Strategy<Value = Document> {
    (vec(style(), 2..4), vec(leash().boxed(), 0..4))
        .prop_map(|(styles, leashes)| Document { styles, leashes })
}
