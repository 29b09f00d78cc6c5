//! Array and Dictionary properties that take typed and untyped values alike, as GDScript's own do.

use std::marker::PhantomData;
use std::ops::Deref;

use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotConvert};
use godot::prelude::*;
use godot::register::property::{Export, Var};

/// Holds any `Held`, and is declared to the editor as a `Shown`.
pub struct Untyped<Held, Shown>(Held, PhantomData<Shown>);

pub type List<T = Variant> = Untyped<AnyArray, Array<T>>;
pub type Table = Untyped<AnyDictionary, VarDictionary>;

impl<T: Element> From<Array<T>> for List<T> {
    fn from(array: Array<T>) -> Self {
        Self(array.upcast_any_array(), PhantomData)
    }
}

impl Default for List {
    fn default() -> Self {
        VarArray::new().into()
    }
}

impl Default for Table {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary(), PhantomData)
    }
}

impl<Held, Shown> Deref for Untyped<Held, Shown> {
    type Target = Held;

    fn deref(&self) -> &Held {
        &self.0
    }
}

impl<Held: GodotConvert, Shown: GodotConvert> GodotConvert for Untyped<Held, Shown> {
    type Via = Held::Via;

    fn godot_shape() -> GodotShape {
        Shown::godot_shape()
    }
}

impl<Held: GodotConvert<Via = Held> + godot::meta::GodotType + Clone, Shown: GodotConvert> Var
    for Untyped<Held, Shown>
{
    type PubType = Held;

    fn var_get(field: &Self) -> Held {
        field.0.clone()
    }

    fn var_set(field: &mut Self, value: Held) {
        field.0 = value;
    }

    fn var_pub_get(field: &Self) -> Held {
        field.0.clone()
    }

    fn var_pub_set(field: &mut Self, value: Held) {
        field.0 = value;
    }
}

impl<Held, Shown> Export for Untyped<Held, Shown> where Self: Var {}
