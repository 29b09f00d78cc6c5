//! The few engine reads that a tick makes by the thousand.
//!
//! With its balanced safeguards, godot-rust looks an object up before each call, and again at each
//! dereference. By the benchmark, that about doubles the cost of reading a pose. A [`Live`] is looked up
//! once, and then calls the engine directly.

use std::sync::LazyLock;

use godot::classes::{AnimationMixer, AnimationNodeAnimation, PhysicsShapeQueryParameters3D, Skeleton3D};
use godot::prelude::*;
use godot::sys::{self, GDExtensionConstTypePtr, interface_fn};

/// A method of the engine, found by its class, name and the hash of its signature in Godot 4.4.
struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine never changes or frees a method of its own while it runs.
unsafe impl Send for Method {}
unsafe impl Sync for Method {}

impl Method {
    fn find(class: &str, name: &str, hash: i64) -> Self {
        let [class, name] = [class, name].map(StringName::from);
        // SAFETY: both names outlive the call.
        let method =
            unsafe { interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) };
        assert!(!method.is_null(), "this Godot lacks {class}.{name}");
        Self(method)
    }
}

#[inline]
pub fn is_alive<T: GodotClass>(object: &Gd<T>) -> bool {
    let id = object.instance_id_unchecked().to_i64() as u64;
    // SAFETY: the engine takes any number, and gives null for one that names no object.
    unsafe { !interface_fn!(object_get_instance_from_id)(id).is_null() }
}

/// An object that has just been found alive. It must not be kept while a script can run, since that may free it.
pub struct Live<'a, T: GodotClass>(&'a Gd<T>);

impl<'a, T: GodotClass> Live<'a, T> {
    #[inline]
    pub fn new(object: &'a Gd<T>) -> Option<Self> {
        is_alive(object).then_some(Self(object))
    }

    /// # Safety
    /// The method must be one of `T`'s, take exactly these arguments, and return an `R`.
    #[inline]
    unsafe fn call<R: Default>(&self, method: &Method, arguments: &[GDExtensionConstTypePtr]) -> R {
        let mut result = R::default();
        // SAFETY: the object is alive, and the caller vouches for the signature.
        unsafe {
            interface_fn!(object_method_bind_ptrcall)(
                method.0,
                self.0.obj_sys(),
                arguments.as_ptr(),
                (&raw mut result).cast(),
            );
        }
        result
    }
}

/// Writes methods that call the engine directly. Each gives the hash of its signature in Godot 4.4's API file,
/// and takes and returns values as the engine lays them out: every int as an `i64`, every float as an `f64`.
macro_rules! direct_calls {
    ($class:ident { $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $hash:literal;)* }) => {
        impl<T: Inherits<$class>> Live<'_, T> {$(
            #[inline]
            pub fn $name(&self, $($argument: &$type),*) -> $result {
                static METHOD: LazyLock<Method> = LazyLock::new(|| Method::find(stringify!($class), stringify!($name), $hash));
                // SAFETY: the engine gives no method for a hash that is not that of this signature.
                unsafe { self.call(&METHOD, &[$(std::ptr::from_ref($argument).cast()),*]) }
            }
        )*}
    };
}

impl<T: Inherits<Object>> Live<'_, T> {
    /// This may run a script's getter, so it uses the `Live` up.
    #[inline]
    pub fn get(self, property: &StringName) -> Variant {
        static METHOD: LazyLock<Method> = LazyLock::new(|| Method::find("Object", "get", 2760726917));
        // SAFETY: the signature is `Variant get(StringName)`.
        unsafe { self.call(&METHOD, &[property.string_sys().cast()]) }
    }
}

direct_calls!(Object {
    fn has_connections(signal: StringName) -> bool = 2619796661;
    fn is_blocking_signals() -> bool = 36873697;
});
direct_calls!(Node {
    fn is_inside_tree() -> bool = 36873697;
});
direct_calls!(Node3D {
    fn get_global_transform() -> Transform3D = 3229777777;
});
direct_calls!(Skeleton3D {
    fn get_bone_global_pose(bone: i64) -> Transform3D = 1965739696;
});
direct_calls!(AnimationMixer {
    fn is_active() -> bool = 36873697;
    fn get_callback_mode_process() -> i64 = 1394468472;
});
direct_calls!(AnimationNodeAnimation {
    fn get_animation() -> StringName = 2002593661;
    fn is_using_custom_timeline() -> bool = 36873697;
    fn get_play_mode() -> i64 = 2061244637;
});
direct_calls!(PhysicsShapeQueryParameters3D {
    fn set_transform(transform: Transform3D) -> () = 2952846383;
    fn set_motion(motion: Vector3) -> () = 3460891852;
    fn set_margin(margin: f64) -> () = 373806689;
});
