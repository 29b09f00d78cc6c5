//! Calling out to the game. No borrow may be held, and any node may be gone afterwards.

use godot::classes::object::ConnectFlags;
use godot::meta::AsArg;
use godot::obj::EngineBitfield;
use godot::prelude::*;

use super::Handle;

/// Emits a node's signal so that a handler may `free()` that very node.
///
/// The engine forbids freeing an object while it emits, and a hit handler that frees its victim
/// frees the emitting hurtbox with it. So the connections are copied to a stand-in, which emits.
/// The arguments are made only if somebody listens.
pub fn emit<T: Inherits<Node>, const N: usize>(
    node: &Handle<T>,
    signal: &StringName,
    arguments: impl FnOnce() -> [Variant; N],
) {
    let Some(mut source) = node.get().map(Gd::upcast::<Node>) else { return };
    if !source.has_connections(signal) || source.is_blocking_signals() {
        return;
    }
    let arguments = &arguments();
    let connections = source.get_signal_connection_list(signal);
    let connections: Vec<(Callable, u64)> = connections
        .iter_shared()
        .map(|connection| (connection.at("callable").to(), connection.at("flags").to::<u32>().into()))
        .collect();
    // From CONNECT_APPEND_SOURCE_OBJECT up, a flag may depend on who emits.
    if connections.iter().any(|(_, flags)| *flags >= 16) {
        source.emit_signal(signal, arguments);
        return;
    }
    let mut stand_in = RefCounted::new_gd();
    stand_in.add_user_signal(&GString::from(signal));
    for (callable, flags) in connections.iter().filter(|(callable, _)| callable.is_valid()) {
        stand_in.connect_flags(
            signal,
            callable,
            ConnectFlags::from_ord(flags & ConnectFlags::DEFERRED.ord()),
        );
        if flags & ConnectFlags::ONE_SHOT.ord() != 0 {
            source.disconnect(signal, callable);
        }
    }
    stand_in.emit_signal(signal, arguments);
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
    object.clone().upcast::<Object>().try_call(method, arguments).map_err(super::report).ok()
}
