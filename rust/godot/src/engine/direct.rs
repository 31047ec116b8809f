//! The engine calls that every rope makes in every tick or frame.
//!
//! gdext checks twice in each call that the object is alive, under a lock, which costs several times what a
//! getter does. [`live`] checks once, and the calls below then go straight to GDExtension's `ptrcall`.
#![allow(unsafe_code, unused_parens)]

use std::marker::PhantomData;
use std::ptr::{from_mut, from_ref};
use std::sync::OnceLock;

use godot::classes::{
    CharacterBody3D, CollisionObject3D, PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D,
    PhysicsShapeQueryParameters3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RenderingServer,
    RigidBody3D,
};
use godot::obj::Inherits;
use godot::prelude::*;
use godot::sys::{self, interface_fn};

/// An object that has just been found alive. Keep it in a local, and let no script run meanwhile.
/// A method that can run one uses it up.
#[repr(transparent)]
pub struct Live<'a, T> {
    object: sys::GDExtensionObjectPtr,
    class: PhantomData<&'a T>,
}

/// None once it has been freed.
pub fn live<T: GodotClass>(object: &Gd<T>) -> Option<Live<'_, T>> {
    let id = object.instance_id_unchecked().to_i64() as u64;
    // SAFETY: any number may be looked up, and an id is never given to a second object.
    let object = unsafe { interface_fn!(object_get_instance_from_id)(id) };
    (!object.is_null()).then_some(Live { object, class: PhantomData })
}

impl<'a, T: GodotClass> Live<'a, T> {
    /// For prefetching only.
    pub fn address(&self) -> usize {
        self.object.addr()
    }

    pub fn upcast<Base: GodotClass>(self) -> Live<'a, Base>
    where
        T: Inherits<Base>,
    {
        Live { object: self.object, class: PhantomData }
    }
}

struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine never changes or frees a method of its own classes while it runs.
unsafe impl Send for Method {}
unsafe impl Sync for Method {}

impl Method {
    /// `hash` stands for the signature. Later engines keep a method for each hash that they have had.
    #[cold]
    fn find(class: &str, name: &str, hash: i64) -> Self {
        let names = [class, name].map(StringName::from);
        // SAFETY: both names outlive the call.
        let method = unsafe {
            interface_fn!(classdb_get_method_bind)(names[0].string_sys(), names[1].string_sys(), hash)
        };
        assert!(!method.is_null(), "this engine has no {class}.{name}");
        Self(method)
    }
}

/// Types are as `ptrcall` passes them: every float is an f64, and every integer or enumeration an i64.
/// An RID that is returned comes as its number. An object goes as the address of its pointer, which a `Live` is.
/// The hashes are those of `extension_api.json` in Godot 4.4.
macro_rules! methods {
    ($($class:ident { $(fn $name:ident($receiver:ty $(, $argument:ident: $type:ty)*) $(-> $result:ty)? = $hash:literal;)+ })+) => {$(
        impl<T: Inherits<$class>> Live<'_, T> {$(
            #[inline]
            pub fn $name(self: $receiver, $($argument: $type),*) $(-> $result)? {
                static METHOD: OnceLock<Method> = OnceLock::new();
                let method = METHOD.get_or_init(|| Method::find(stringify!($class), stringify!($name), $hash));
                let arguments: &[sys::GDExtensionConstTypePtr] = &[$(from_ref(&$argument).cast()),*];
                let mut result = <($($result)?)>::default();
                // SAFETY: the object is alive and of the class, and the types are the method's.
                unsafe {
                    interface_fn!(object_method_bind_ptrcall)(
                        method.0,
                        self.object,
                        arguments.as_ptr(),
                        from_mut(&mut result).cast(),
                    );
                }
                result
            }
        )+}
    )+};
}

methods! {
    Node {
        fn can_process(&Self) -> bool = 36873697;
        fn is_inside_tree(&Self) -> bool = 36873697;
    }
    Node3D {
        fn force_update_transform(Self) = 3218959716;
        fn get_global_transform(&Self) -> Transform3D = 3229777777;
        fn get_global_transform_interpolated(&Self) -> Transform3D = 4183770049;
        fn set_global_position(Self, position: Vector3) = 3460891852;
    }
    CollisionObject3D {
        fn get_rid(&Self) -> u64 = 2944877500;
    }
    PhysicsBody3D {
        fn get_axis_lock(&Self, axis: i64) -> bool = 2264617709;
        fn get_gravity(&Self) -> Vector3 = 3360562783;
    }
    RigidBody3D {
        fn get_freeze_mode(&Self) -> i64 = 2008423905;
        fn get_mass(&Self) -> f64 = 1740695150;
        fn is_able_to_sleep(&Self) -> bool = 36873697;
        fn is_freeze_enabled(&Self) -> bool = 36873697;
        fn is_lock_rotation_enabled(&Self) -> bool = 36873697;
    }
    CharacterBody3D {
        fn get_floor_max_angle(&Self) -> f64 = 1740695150;
        fn get_floor_normal(&Self) -> Vector3 = 3360562783;
        fn get_motion_mode(&Self) -> i64 = 3529553604;
        fn get_platform_velocity(&Self) -> Vector3 = 3360562783;
        fn get_real_velocity(&Self) -> Vector3 = 3360562783;
        fn get_up_direction(&Self) -> Vector3 = 3360562783;
        fn get_velocity(&Self) -> Vector3 = 3360562783;
        fn get_wall_normal(&Self) -> Vector3 = 3360562783;
        fn is_on_ceiling(&Self) -> bool = 36873697;
        fn is_on_floor(&Self) -> bool = 36873697;
        fn is_on_wall(&Self) -> bool = 36873697;
        fn set_velocity(&Self, velocity: Vector3) = 3460891852;
    }
    PhysicsDirectBodyState3D {
        fn apply_central_force(&Self, force: Vector3) = 2007698547;
        fn apply_central_impulse(&Self, impulse: Vector3) = 2007698547;
        fn apply_torque(&Self, torque: Vector3) = 3460891852;
        fn apply_torque_impulse(&Self, impulse: Vector3) = 3460891852;
        fn get_angular_velocity(&Self) -> Vector3 = 3360562783;
        fn get_center_of_mass(&Self) -> Vector3 = 3360562783;
        fn get_constant_force(&Self) -> Vector3 = 3360562783;
        fn get_constant_torque(&Self) -> Vector3 = 3360562783;
        fn get_contact_collider_id(&Self, index: i64) -> i64 = 923996154;
        fn get_contact_collider_position(&Self, index: i64) -> Vector3 = 711720468;
        fn get_contact_collider_velocity_at_position(&Self, index: i64) -> Vector3 = 711720468;
        fn get_contact_count(&Self) -> i64 = 3905245786;
        fn get_contact_local_normal(&Self, index: i64) -> Vector3 = 711720468;
        fn get_contact_local_position(&Self, index: i64) -> Vector3 = 711720468;
        fn get_inverse_inertia_tensor(&Self) -> Basis = 2716978435;
        fn get_linear_velocity(&Self) -> Vector3 = 3360562783;
        fn get_total_angular_damp(&Self) -> f64 = 1740695150;
        fn get_total_gravity(&Self) -> Vector3 = 3360562783;
        fn get_total_linear_damp(&Self) -> f64 = 1740695150;
        fn is_sleeping(&Self) -> bool = 36873697;
    }
    PhysicsServer3D {
        fn body_get_collision_layer(&Self, body: Rid) -> i64 = 2198884583;
        fn body_get_shape_count(&Self, body: Rid) -> i64 = 2198884583;
        fn body_get_shape_transform(&Self, body: Rid, shape: i64) -> Transform3D = 1050775521;
        fn body_get_space(&Self, body: Rid) -> u64 = 3814569979;
        fn body_is_axis_locked(&Self, body: Rid, axis: i64) -> bool = 587853580;
        fn body_is_omitting_force_integration(&Self, body: Rid) -> bool = 4155700596;
        fn body_test_motion(
            &Self, body: Rid, motion: Live<PhysicsTestMotionParameters3D>, result: Live<PhysicsTestMotionResult3D>
        ) -> bool = 1944921792;
    }
    PhysicsShapeQueryParameters3D {
        fn set_collision_mask(&Self, mask: i64) = 1286410249;
        fn set_shape_rid(&Self, shape: Rid) = 2722037293;
        fn set_transform(&Self, transform: Transform3D) = 2952846383;
    }
    PhysicsTestMotionParameters3D {
        fn set_collide_separation_ray_enabled(&Self, enabled: bool) = 2586408642;
        fn set_from(&Self, from: Transform3D) = 2952846383;
        fn set_motion(&Self, motion: Vector3) = 3460891852;
        fn set_recovery_as_collision_enabled(&Self, enabled: bool) = 2586408642;
    }
    RenderingServer {
        fn instance_set_transform(&Self, instance: Rid, transform: Transform3D) = 3935195649;
    }
}
