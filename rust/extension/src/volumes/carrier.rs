//! Finds what carries a box, and keeps what is known of how clips move it.

use std::cell::RefCell;

use godot::classes::{Animation, CharacterBody3D, Skeleton3D};
use godot::prelude::*;
use hitcone_core::glam::Affine3A;
use hitcone_core::timeline::{Leg, MixerId, Window};
use hitcone_core::volumes::{ClipBase, ClipKeys};

use super::mount::Mount;
use crate::scene::convert::{from_key, key, to_affine};
use crate::scene::{Handle, Sockets, Support, World, combatant};
use crate::timeline::{HeldClip, Route, Routes, mixer_of};

/// The most clips whose routes one hitbox keeps.
const MAX_ROUTES: usize = 32;

/// A mixer, and the key of one of its clips.
type ClipOfMixer = (MixerId, u64);

/// What a box rides. It is found anew when the box's bone, combatant or socket changes.
pub struct Ride {
    node: Handle<Node3D>,
    pub carrier: Handle<Node3D>,
    /// Its combatant, if that has a place of its own.
    pub origin: Option<Handle<Node3D>>,
    /// The nodes that move the carrier, farthest first.
    pub vehicles: Vec<Handle<Node3D>>,
    /// True if a bone moves it.
    pub is_on_a_limb: bool,
    /// Newest last. None for a clip that does not move it.
    routes: RefCell<Vec<(ClipOfMixer, Option<Route>)>>,
}

fn chain_of(world: &World, node: &Gd<Node3D>, mount: &Mount) -> Vec<Support> {
    let first = match mount {
        Mount::Bone { poses, bone, .. } => {
            poses.skeleton().map(|skeleton| Support::Bone(skeleton.clone(), *bone))
        }
        Mount::Node(_) => None,
    };
    first.unwrap_or_else(|| Support::Node(node.clone())).chain(Some(&world.store::<Sockets>()))
}

/// The place in `chain` of the box's carrier: its combatant if that moves it, and else the node that would
/// be its combatant by default. Where that is the whole level, the box or its skeleton goes by itself.
fn find_carrier(node: &Gd<Node3D>, combatant: &Handle, chain: &[Support]) -> Option<usize> {
    let place_of = |body: Gd<Node>| {
        let place =
            chain.iter().position(|support| support.node().is_some_and(|node| key(node) == key(&body)))?;
        if combatant::is_level(&body) { None } else { Some(place) }
    };
    let by_default = |node: &Node| place_of(combatant::resolve(node, &Handle::default())?);
    let nearest_node = chain.iter().position(|support| support.node().is_some());
    let place = combatant.get().and_then(place_of).or_else(|| by_default(node)).or(nearest_node)?;
    if chain[place].node()?.is_dynamic_class_of::<CharacterBody3D>() {
        return Some(place);
    }
    // A sword that a hand swings does not go straight, even if it is its hitbox's combatant.
    let Some(bone) = (place..chain.len()).find(|place| chain[*place].node().is_none()) else {
        return Some(place);
    };
    let skeleton = (bone..chain.len()).find(|place| chain[*place].node().is_some())?;
    let wielder = chain[skeleton].node().and_then(|skeleton| by_default(skeleton));
    Some(wielder.unwrap_or(skeleton))
}

impl Ride {
    pub fn new(world: &World, node: &Gd<Node3D>, mount: &Mount, combatant: &Handle) -> Self {
        let chain = chain_of(world, node, mount);
        let above = &chain[find_carrier(node, combatant, &chain).unwrap_or(chain.len())..];
        let mut nodes = above.iter().filter_map(Support::node).map(Handle::new);
        let placed =
            combatant.get().filter(|node| !combatant::is_level(node)).and_then(|node| node.try_cast().ok());
        Self {
            node: Handle::new(node),
            carrier: nodes.next().unwrap_or_default(),
            origin: placed.map(|node| Handle::new(&node)),
            vehicles: nodes.rev().collect(),
            is_on_a_limb: chain[..chain.len() - above.len()].iter().any(|support| support.node().is_none()),
            routes: RefCell::default(),
        }
    }

    /// Adds the keys of a leg for the hitbox, which is now at `pose`.
    pub fn clip_keys(
        &self,
        world: &World,
        mount: &Mount,
        mixer: MixerId,
        pose: &Affine3A,
        leg: &Leg,
        keys: &mut ClipKeys,
    ) -> Option<ClipBase> {
        let (mut routes, wanted) = (self.routes.borrow_mut(), (mixer, leg.clip.source));
        routes.retain(|(_, route)| !route.as_ref().is_some_and(Route::is_outdated));
        if !routes.iter().any(|(known, _)| *known == wanted) {
            if routes.len() == MAX_ROUTES {
                routes.remove(0);
            }
            let (mixer, clip) = (mixer_of(world, mixer)?, from_key::<Animation>(leg.clip.source)?);
            let chain = chain_of(world, self.node.peek()?, mount);
            routes.push((wanted, Route::find(&mixer, clip, &chain, self.carrier.key())));
        }
        let route = routes.iter_mut().find(|(known, _)| *known == wanted)?.1.as_mut()?;
        let own = match mount {
            Mount::Bone { offset, .. } => offset,
            Mount::Node(_) => &Affine3A::IDENTITY,
        };
        route.keys(&world.store::<Routes>(), leg.times, &route.offset(own, pose)?, keys)?;
        route.base()
    }
}

/// For the editor: the poses of a hitbox through each of its windows in a held clip, in world space.
pub fn poses_through_windows(
    node: &Gd<Node3D>,
    bone: Option<(Gd<Skeleton3D>, i32)>,
    pose: &Affine3A,
    held: &HeldClip,
) -> Option<Vec<Vec<Affine3A>>> {
    const POSES_IN_A_SECOND: f64 = 180.0;
    const MAX_POSES: f64 = 240.0;
    let first =
        bone.map_or_else(|| Support::Node(node.clone()), |(skeleton, bone)| Support::Bone(skeleton, bone));
    let clip = held.player.get_animation(&held.name)?;
    let route = Route::find(&held.player, clip, &first.chain(None), 0)?;
    let offset = route.offset(&to_affine(node.get_transform()), pose)?;
    let residual = *pose * (route.sample(held.position) * offset).inverse();
    let through = |window: &Window| {
        let count = ((window.end - window.start) * POSES_IN_A_SECOND).ceil().clamp(1.0, MAX_POSES) as u8;
        let time_of =
            |index: u8| window.start + (window.end - window.start) * f64::from(index) / f64::from(count);
        (0..=count)
            .map(|index| residual * route.sample(time_of(index)) * offset)
            .filter(Affine3A::is_finite)
            .collect()
    };
    Some(held.windows.iter().map(through).collect())
}
