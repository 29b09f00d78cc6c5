//! Calling out to the game. No borrow may be held, and any node may be gone afterwards.

use godot::classes::object::ConnectFlags;
use godot::init::GdextBuild;
use godot::meta::AsArg;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::sys;

use super::{Handle, names, report};

/// Emits a node's signal so that a handler may `free()` that very node.
///
/// The engine forbids freeing an object while it emits, and a hit handler that frees its victim
/// frees the emitting hurtbox with it. So the connections are copied, and called from here.
/// The arguments are made only if somebody listens, which is what it returns.
pub fn emit<T: Inherits<Node>, const N: usize>(
    node: &Handle<T>,
    signal: &StringName,
    arguments: impl FnOnce() -> [Variant; N],
) -> bool {
    let is_heard = |node: &&Gd<T>| {
        let node = node.upcast_ref::<Node>();
        node.has_connections(signal) && !node.is_blocking_signals()
    };
    let source = node.peek().filter(is_heard).cloned();
    source.map(|source| emit_for(source.upcast(), signal, &arguments())).is_some()
}

fn emit_for(mut source: Gd<Node>, signal: &StringName, arguments: &[Variant]) {
    let (names, connections) = (names(), source.get_signal_connection_list(signal));
    let connections: Vec<(Callable, u64)> = connections
        .iter_shared()
        .map(|connection| {
            (connection.at(&names.callable).to(), connection.at(&names.flags).to::<u32>().into())
        })
        .collect();
    // Only the engine knows how to add the emitter to the arguments. Before 4.5 the bit meant something else.
    const APPEND_SOURCE_OBJECT: u64 = 16;
    if connections.iter().any(|(_, flags)| flags & APPEND_SOURCE_OBJECT != 0) && GdextBuild::since_api("4.5")
    {
        source.emit_signal(signal, arguments);
        return;
    }
    for (callable, _) in connections.iter().filter(|(_, flags)| flags & ConnectFlags::ONE_SHOT.ord() != 0) {
        source.disconnect(signal, callable);
    }
    for (callable, flags) in connections.iter().filter(|(callable, _)| callable.is_valid()) {
        if flags & ConnectFlags::DEFERRED.ord() != 0 {
            callable.call_deferred(arguments);
        } else if !try_call(callable, &names.call, arguments) {
            report(format!("{callable} cannot be called with the arguments of the signal {signal}"));
        }
    }
}

/// `Callable::call` says nothing of a handler whose parameters do not fit.
fn try_call(callable: &Callable, call: &StringName, arguments: &[Variant]) -> bool {
    let (callable, mut error) = (callable.to_variant(), sys::default_call_error());
    let arguments: Vec<_> = arguments.iter().map(Variant::var_sys).collect();
    // SAFETY: every pointer is to a value that outlives the call, and the engine always writes the result.
    let _result = unsafe {
        Variant::new_with_var_uninit_result(|result| {
            let (callable, count) = (sys::SysPtr::force_mut(callable.var_sys()), arguments.len() as i64);
            sys::interface_fn!(variant_call)(
                callable,
                call.string_sys(),
                arguments.as_ptr(),
                count,
                result,
                &raw mut error,
            );
            Ok::<_, ()>(())
        })
    };
    error.error == sys::GDEXTENSION_CALL_OK
}

/// Calls a script's method if the object has it. A call that does not fit the method is reported.
pub fn call_if_present<T: Inherits<Object>>(
    object: &Gd<T>,
    method: impl AsArg<StringName> + Copy,
    arguments: &[Variant],
) -> Option<Variant> {
    if !object.is_instance_valid() || !object.upcast_ref::<Object>().has_method(method) {
        return None;
    }
    object.clone().upcast::<Object>().try_call(method, arguments).map_err(report).ok()
}
