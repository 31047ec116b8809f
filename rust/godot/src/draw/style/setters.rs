//! What the setters of LeashStyle share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering;

use godot::classes::object::ConnectFlags;
use godot::classes::{ClassDb, Mesh};
use godot::prelude::*;

use super::{END_SCENES, LeashStyle, LinkMesh};
use crate::engine::connect::{callable_for_any_thread, connect};
use crate::engine::node_ref::{alive, node_id};
use crate::engine::scenes::root_class;
use crate::engine::validate::refuse;

/// Limits that keep the mesh's 32-bit numbers meaningful, in m and m/s.
pub(super) const WIDTHS: RangeInclusive<f64> = 0.0..=1e3;
pub(super) const SPACINGS: RangeInclusive<f64> = 1e-3..=1e3;
pub(super) const MAX_WIND: f32 = 1e3;

type Field<T> = fn(&mut LeashStyle) -> &mut T;

impl LeashStyle {
    pub(super) fn change<T: Display + PartialEq>(
        &mut self,
        property: &str,
        value: T,
        valid: bool,
        allowed: &str,
        field: Field<T>,
    ) {
        if valid {
            self.store(value, field);
        } else {
            refuse(&self.to_gd(), property, value, allowed);
        }
    }

    pub(super) fn change_amount(&mut self, property: &str, value: f64, field: Field<f64>) {
        self.change(
            property,
            value,
            (0.0..f64::INFINITY).contains(&value),
            "a finite number, 0 or more",
            field,
        );
    }

    pub(super) fn store<T: PartialEq>(&mut self, value: T, field: Field<T>) {
        if *field(self) != value {
            *field(self) = value;
            self.revision.fetch_add(1, Ordering::Relaxed);
            self.base_mut().emit_changed();
        }
    }

    pub(super) fn change_end(
        &mut self,
        property: &str,
        scene: Option<Gd<PackedScene>>,
        field: Field<Option<Gd<PackedScene>>>,
    ) {
        let is_spatial = |class: &String| ClassDb::singleton().is_parent_class(class, "Node3D");
        if let Some(class) = scene.as_ref().map(root_class).filter(|class| !is_spatial(class)) {
            return refuse(
                &self.to_gd(),
                property,
                format!("one whose root is {class}"),
                "a scene whose root is a Node3D",
            );
        }
        END_SCENES.fetch_add(scene.iter().count(), Ordering::Relaxed);
        END_SCENES.fetch_sub(field(self).iter().count(), Ordering::Relaxed);
        self.store(scene, field);
    }

    pub(super) fn change_link(&mut self, mesh: Option<Gd<Mesh>>) {
        if mesh == self.link_mesh {
            return;
        }
        self.forget_link();
        if let Some(mut mesh) = mesh.clone() {
            let style = node_id(&self.to_gd());
            let on_change = callable_for_any_thread("leash_link_changed", move || {
                alive(style).into_iter().for_each(measure_again)
            });
            connect(&mut mesh, "changed", &on_change, Some(ConnectFlags::DEFERRED));
            let reentrant = self.base_mut();
            let measured = LinkMesh::of(mesh);
            drop(reentrant);
            self.link = Some((measured, on_change));
        }
        self.store(mesh, |style| &mut style.link_mesh);
        self.base_mut().notify_property_list_changed();
    }

    pub(super) fn forget_link(&mut self) {
        if let Some(((_, on_change), mesh)) = self.link.take().zip(self.link_mesh.as_mut())
            && mesh.is_connected("changed", &on_change)
        {
            mesh.disconnect("changed", &on_change);
        }
    }
}

fn measure_again(mut style: Gd<LeashStyle>) {
    let mesh = style.bind().link_mesh.clone();
    let measured = mesh.map(LinkMesh::of);
    let mut style = style.bind_mut();
    style.link.as_mut().zip(measured).into_iter().for_each(|((link, _), measured)| *link = measured);
    style.revision.fetch_add(1, Ordering::Relaxed);
}
