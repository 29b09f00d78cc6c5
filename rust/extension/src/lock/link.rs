//! A targeter's place in Godot's high-level multiplayer.

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::prelude::*;

use crate::scene::convert::key;

pub const SERVER: i32 = 1;
pub const REQUEST: &str = "_hitcone_request";
pub const REPORT: &str = "_hitcone_report";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// Also a game that is offline.
    #[default]
    Server,
    /// With a number for this connection, which tells it from the next.
    Client(u64),
    /// Connecting, or cut off.
    Stranded,
}

pub fn role(node: &Node) -> Role {
    let Some(peer) = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer()) else {
        return Role::Server;
    };
    match peer.get_connection_status() {
        ConnectionStatus::CONNECTED if peer.get_unique_id() == SERVER => Role::Server,
        ConnectionStatus::CONNECTED => Role::Client(key(&peer) ^ peer.get_unique_id() as u64),
        _ => Role::Stranded,
    }
}

/// Any peer may call either method, whatever the node's authority. Each checks its sender.
pub fn configure(node: &mut Node) {
    let config: VarDictionary = vdict! { "rpc_mode" => RpcMode::ANY_PEER, "transfer_mode" => TransferMode::RELIABLE, "call_local" => false };
    for method in [REQUEST, REPORT] {
        node.rpc_config(method, &config.to_variant());
    }
}

pub fn peers(node: &Node) -> PackedInt32Array {
    node.get_multiplayer().map(|api| api.get_peers()).unwrap_or_default()
}

pub fn sender(node: &Node) -> i32 {
    node.get_multiplayer().map_or(0, |api| api.get_remote_sender_id())
}

pub fn send(node: &mut Node, peer: i32, method: &str, bytes: Vec<u8>) {
    if node.is_inside_tree() && peers(node).contains(peer) {
        node.rpc_id(peer.into(), method, &[PackedByteArray::from(bytes).to_variant()]);
    }
}
