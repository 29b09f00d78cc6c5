"""Writes the marks into the extras of a glTF export, which drops collections and pose markers."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import NlaTrack, Object

from . import marks

FORMAT_VERSION = 1
Settings = dict[str, Any]


def _attach(item: Any, mark: dict[str, Any]) -> None:
    item.extras = {**(item.extras or {}), "hitcone": {"version": FORMAT_VERSION, **mark}}


def _marker_frames(name: str, settings: Settings) -> Iterator[tuple[str, float]]:
    """The markers behind an exported animation, which is named for an action, an NLA track or an object."""
    mode = settings["gltf_animation_mode"]
    if mode == "SCENE":
        yield from _scene_marker_frames(name, settings)
        return
    rigs = [owner.animation_data for owner in bpy.context.scene.objects if owner.animation_data]
    tracks = [track for rig in rigs for track in rig.nla_tracks if track.name == name]
    if mode == "NLA_TRACKS":
        for marker, frame in _strip_marker_frames(tracks):
            yield marker, frame - _slide(name, settings)
        return
    if mode == "ACTIVE_ACTIONS":
        actions = [rig.action for rig in rigs if rig.action]
    else:
        named = [action for action in bpy.data.actions if action.name == name]
        actions = named or [strip.action for track in tracks for strip in track.strips if strip.action]
    for action in dict.fromkeys(actions):
        for marker, frame in marks.markers_of(action):
            yield marker, frame - _slide(action.name, settings)


def _strip_marker_frames(tracks: list[NlaTrack]) -> Iterator[tuple[str, float]]:
    for strip in (strip for track in tracks for strip in track.strips if strip.action):
        for marker, frame in marks.markers_of(strip.action):
            yield marker, strip.frame_start + (frame - strip.action_frame_start) * strip.scale


def _scene_marker_frames(name: str, settings: Settings) -> Iterator[tuple[str, float]]:
    """Scene mode bakes what the timeline shows: each object's action and its unmuted tracks."""
    scene = bpy.context.scene
    slide = max(scene.frame_start, 0) if settings["gltf_anim_slide_to_zero"] else 0
    for owner in scene.objects:
        rig = owner.animation_data
        if not rig or (settings["gltf_anim_scene_split_object"] and owner.name != name):
            continue
        frames = list(_strip_marker_frames([track for track in rig.nla_tracks if not track.mute]))
        if rig.action:
            frames += marks.markers_of(rig.action)
        for marker, frame in frames:
            yield marker, frame - slide


def _slide(name: str, settings: Settings) -> float:
    """The frames by which the exporter moved this animation, to start it at zero."""
    slides = (slides[name] for slides in settings.get("slide", {}).values() if name in slides)
    return float(next(slides, 0))


class MarkExport:
    def gather_node_hook(self, node: Any, source: Object | None, _settings: Settings) -> None:
        if isinstance(source, Object) and (role := marks.role_of(source.original)):
            mesh = source.original
            shape = marks.shape_of(mesh).lower()
            mark = {"role": role, "shape": shape, "tag": mesh.name, "window": mesh.hitcone_window.strip()}
            if hurt_window := mesh.hitcone_hurt_window.strip():
                mark["hurt_window"] = hurt_window
            _attach(node, mark)

    def gather_gltf_extensions_hook(self, gltf: Any, settings: Settings) -> None:
        # The exporter's own rate, which the keys follow. It is not fps / fps_base.
        rate = bpy.context.scene.render.fps * bpy.context.scene.render.fps_base
        for animation in gltf.animations:
            frames = _marker_frames(animation.name, settings)
            if markers := [[marker, frame / rate] for marker, frame in frames]:
                _attach(animation, {"markers": markers})
