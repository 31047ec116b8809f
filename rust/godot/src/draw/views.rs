//! What the game's cameras can see, to spare the work on ropes that they cannot.

use glam::DVec4;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{SceneTree, Viewport};
use godot::prelude::*;
use leash_core::drawn::Lens;
use leash_core::solid::Bounds;

use crate::engine::convert::to_core;
use crate::engine::tree::viewports;

/// A rope this near to a view, in m, is still drawn: its shadow may fall inside.
const SHADOW_MARGIN: f64 = 10.0;

struct View {
    scenario: Rid,
    /// None for a headset, whose eyes see more than its camera node.
    frustum: Option<[DVec4; 6]>,
    lens: Lens,
    /// The render layers that it shows.
    layers: u32,
}

#[derive(Default)]
pub(super) struct Views(Vec<View>);

impl Views {
    pub fn survey(&mut self, tree: &Gd<SceneTree>) {
        self.0.clear();
        self.0.extend(viewports(tree).iter().filter_map(View::of));
    }

    /// The most pixels that a metre covers anywhere in `bounds`, or None if no camera sees it.
    /// A world with no camera node may be watched some other way, so all of it counts as close.
    pub fn magnification(&self, scenario: Rid, bounds: &Bounds) -> Option<f64> {
        let mut views = self.0.iter().filter(|view| view.scenario == scenario).peekable();
        if views.peek().is_none() {
            return Some(f64::INFINITY);
        }
        views.filter_map(|view| view.magnification(bounds)).reduce(f64::max)
    }

    /// Of the camera that shows a rope in `bounds` on these layers largest.
    pub fn nearest_lens(&self, scenario: Rid, layers: u32, bounds: &Bounds) -> Option<Lens> {
        let shows = |view: &&View| {
            view.scenario == scenario && view.layers & layers != 0 && view.magnification(bounds).is_some()
        };
        self.0
            .iter()
            .filter(shows)
            .map(|view| view.lens)
            .max_by(|a, b| a.most_pixels(bounds).total_cmp(&b.most_pixels(bounds)))
    }
}

impl View {
    fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        let camera = viewport.get_camera_3d().filter(|camera| camera.is_inside_tree())?;
        let scenario = viewport.find_world_3d()?.get_scenario();
        let size = viewport.get_visible_rect().size
            * viewport.get_final_transform().scale()
            * viewport.get_scaling_3d_scale().min(1.0);
        if size.x < 1.0 || size.y < 1.0 {
            return None;
        }
        let planes = camera.get_frustum();
        let planes = planes.iter_shared().map(|plane| to_core(plane.normal).extend(plane.d.into()));
        Some(Self {
            scenario,
            frustum: planes.collect::<Vec<_>>().try_into().ok().filter(|_| !viewport.is_using_xr()),
            lens: Lens {
                position: to_core(camera.get_global_position()),
                pixels_per_metre: f64::from(camera.get_camera_projection().cols[1].y.abs() * size.y) / 2.0,
                is_orthogonal: camera.get_projection() == ProjectionType::ORTHOGONAL,
            },
            layers: camera.get_cull_mask(),
        })
    }

    fn magnification(&self, bounds: &Bounds) -> Option<f64> {
        let Some(frustum) = &self.frustum else { return Some(f64::INFINITY) };
        let (centre, half) = (bounds.centre(), bounds.half_extents());
        let beyond = |plane: &DVec4| {
            let normal = plane.truncate();
            normal.dot(centre) - plane.w - normal.abs().dot(half) > SHADOW_MARGIN
        };
        (!frustum.iter().any(beyond)).then(|| self.lens.most_pixels(bounds))
    }
}
