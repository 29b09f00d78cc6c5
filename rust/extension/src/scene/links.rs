//! Signal connections that last as long as their holder.

use std::rc::{Rc, Weak};

use godot::prelude::*;

#[derive(Default)]
pub struct Links(Vec<(Signal, Callable)>);

impl Links {
    /// Calls `handle` at each emission, for as long as `listener` lives.
    pub fn add<L: 'static, T: GodotClass>(
        &mut self,
        source: &Gd<T>,
        signal: &str,
        listener: &Weak<L>,
        handle: impl Fn(&Rc<L>, &[&Variant]) + 'static,
    ) {
        let listener = listener.clone();
        let callable = Callable::from_fn("hitcone_listener", move |arguments| {
            listener.upgrade().map_or((), |listener| handle(&listener, arguments))
        });
        let signal = Signal::from_object_signal(source, signal);
        signal.connect(&callable);
        self.0.push((signal, callable));
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        for (signal, callable) in &self.0 {
            if signal.object_id().is_some_and(InstanceId::lookup_validity) && signal.is_connected(callable) {
                signal.disconnect(callable);
            }
        }
    }
}
