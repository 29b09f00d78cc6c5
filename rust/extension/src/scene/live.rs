//! The few engine reads that a tick makes by the thousand.
//!
//! With its balanced safeguards, godot-rust looks an object up before each call, and again at each
//! dereference. By the benchmark, that about doubles the cost of reading a pose. A [`Live`] is looked up
//! once, and then calls the engine directly.

use std::sync::LazyLock;

use godot::classes::Skeleton3D;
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

impl<T: Inherits<Object>> Live<'_, T> {
    /// This may run a script's getter, so it uses the `Live` up.
    #[inline]
    pub fn get(self, property: &StringName) -> Variant {
        static METHOD: LazyLock<Method> = LazyLock::new(|| Method::find("Object", "get", 2760726917));
        // SAFETY: the signature is `Variant get(StringName)`.
        unsafe { self.call(&METHOD, &[property.string_sys().cast()]) }
    }
}

impl<T: Inherits<Node3D>> Live<'_, T> {
    #[inline]
    pub fn is_inside_tree(&self) -> bool {
        static METHOD: LazyLock<Method> = LazyLock::new(|| Method::find("Node", "is_inside_tree", 36873697));
        // SAFETY: the signature is `bool is_inside_tree()`.
        unsafe { self.call(&METHOD, &[]) }
    }

    #[inline]
    pub fn global_transform(&self) -> Transform3D {
        static METHOD: LazyLock<Method> =
            LazyLock::new(|| Method::find("Node3D", "get_global_transform", 3229777777));
        // SAFETY: the signature is `Transform3D get_global_transform()`.
        unsafe { self.call(&METHOD, &[]) }
    }
}

impl Live<'_, Skeleton3D> {
    #[inline]
    pub fn bone_global_pose(&self, bone: i32) -> Transform3D {
        static METHOD: LazyLock<Method> =
            LazyLock::new(|| Method::find("Skeleton3D", "get_bone_global_pose", 1965739696));
        let bone = i64::from(bone);
        // SAFETY: the signature is `Transform3D get_bone_global_pose(int)`, and the engine checks the index.
        unsafe { self.call(&METHOD, &[(&raw const bone).cast()]) }
    }
}
