//! The library's entry point, which lets it load in an export template that leaves modules out.
//!
//! godot-rust looks up every method of every engine class at start-up, and gives up at the first that
//! is missing. We use few of them. So godot-rust is handed an engine interface in which the look-up
//! of a missing method gives a marker, and only calling that method fails.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

use godot::classes::Engine;
use godot::init::is_class_available;
use godot::prelude::*;
use godot::sys::*;

/// The engine's own versions of the functions that are replaced.
struct Originals {
    get_proc_address: unsafe extern "C" fn(*const c_char) -> GDExtensionInterfaceFunctionPtr,
    get_method_bind: GDExtensionInterfaceClassdbGetMethodBind,
    get_class_tag: GDExtensionInterfaceClassdbGetClassTag,
    register_class: GDExtensionInterfaceClassdbRegisterExtensionClass4,
    ptrcall: GDExtensionInterfaceObjectMethodBindPtrcall,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

/// Stands for a method that the template lacks. No real method lies at this address.
const MISSING: GDExtensionMethodBindPtr = std::ptr::without_provenance(1);

#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    engine: GDExtensionInterfaceGetProcAddress,
    library: GDExtensionClassLibraryPtr,
    initialization: *mut GDExtensionInitialization,
) -> GDExtensionBool {
    let Some(lookup) = engine else { return 0 };
    // SAFETY: the arguments are the engine's. Each function is given the type that the engine's
    // header declares for its name.
    unsafe {
        // A template built with `deprecated=no` lacks methods that we do call, so it must be refused at once.
        let keeps_old_methods = lookup(c"get_godot_version".as_ptr()).is_some();
        // Without threads, godot-rust looks each method up at its first call, and needs no help.
        if !keeps_old_methods || !cfg!(feature = "threads") {
            return crate::hitcone_bindings_init(engine, library, initialization);
        }
        #[allow(clippy::missing_transmute_annotations, reason = "the fields name the types")]
        ORIGINALS.get_or_init(|| Originals {
            get_proc_address: lookup,
            get_method_bind: transmute(lookup(c"classdb_get_method_bind".as_ptr())),
            get_class_tag: transmute(lookup(c"classdb_get_class_tag".as_ptr())),
            register_class: transmute(lookup(c"classdb_register_extension_class4".as_ptr())),
            ptrcall: transmute(lookup(c"object_method_bind_ptrcall".as_ptr())),
        });
        crate::hitcone_bindings_init(Some(get_proc_address), library, initialization)
    }
}

#[allow(
    clippy::missing_transmute_annotations,
    reason = "the source types are given, and the target is the result"
)]
unsafe extern "C" fn get_proc_address(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    // SAFETY: `name` is a C string, and the caller casts each function back to the type that it has here.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" => {
                transmute::<GDExtensionInterfaceClassdbGetMethodBind, _>(get_method_bind)
            }
            b"classdb_register_extension_class4" => {
                transmute::<GDExtensionInterfaceClassdbRegisterExtensionClass4, _>(register_class)
            }
            b"object_method_bind_ptrcall" => {
                transmute::<GDExtensionInterfaceObjectMethodBindPtrcall, _>(ptrcall)
            }
            _ => (ORIGINALS.get()?.get_proc_address)(name),
        }
    }
}

unsafe extern "C" fn get_method_bind(
    class: GDExtensionConstStringNamePtr,
    method: GDExtensionConstStringNamePtr,
    hash: GDExtensionInt,
) -> GDExtensionMethodBindPtr {
    let Some(original) = ORIGINALS.get().map(|originals| originals.get_method_bind) else {
        return MISSING;
    };
    // SAFETY: the arguments are passed on unchanged.
    let look_up = || unsafe { original(class, method, hash) };
    // The few classes that are looked up before `Engine` can be used are in every template.
    if !is_class_available::<Engine>() {
        return look_up();
    }
    // The engine logs an error for each method that it does not find.
    let mut engine = Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let bind = look_up();
    engine.set_print_error_messages(was_printing);
    if bind.is_null() { MISSING } else { bind }
}

/// Our editor tools are internal classes, and a game never makes one. Where the template lacks the
/// base class of one, such as the glTF importer's, it is registered under `Object` instead.
unsafe extern "C" fn register_class(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    base: GDExtensionConstStringNamePtr,
    info: *const GDExtensionClassCreationInfo4,
) {
    let Some(Originals { get_class_tag, register_class: original, .. }) = ORIGINALS.get() else {
        return;
    };
    let object = StringName::from("Object");
    // SAFETY: godot-rust passes valid pointers, and `object` outlives the call.
    unsafe {
        let is_orphaned_tool = (*info).is_exposed == 0 && get_class_tag(base).is_null();
        original(library, class, if is_orphaned_tool { object.string_sys() } else { base }, info);
    }
}

/// Every call comes through here but those with variable arguments, of which we make only core ones.
unsafe extern "C" fn ptrcall(
    method: GDExtensionMethodBindPtr,
    object: GDExtensionObjectPtr,
    arguments: *const GDExtensionConstTypePtr,
    result: GDExtensionTypePtr,
) {
    match ORIGINALS.get().map(|originals| originals.ptrcall) {
        // SAFETY: the arguments are passed on unchanged.
        Some(original) if method != MISSING => unsafe { original(method, object, arguments, result) },
        _ => {
            // There is no result to give, and the caller would read one.
            godot_error!(
                "Hitcone: this export template was built without a part of Godot that Hitcone needs; \
                 see \"Custom templates\" in the manual's Platforms page"
            );
            std::process::abort()
        }
    }
}
