"""Writes the marks into the extras of a glTF export, which drops collections and pose markers."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Object

from . import marks

FORMAT_VERSION = 1
Settings = dict[str, Any]


def _attach(item: Any, mark: dict[str, Any]) -> None:
    item.extras = {**(item.extras or {}), "hitcone": {"version": FORMAT_VERSION, **mark}}


def _marker_frames(name: str, settings: Settings) -> Iterator[tuple[str, float]]:
    """The markers behind an exported animation, which is named for an action or an NLA track."""
    mode = settings["gltf_animation_mode"]
    rigs = [owner.animation_data for owner in bpy.context.scene.objects if owner.animation_data]
    strips = [
        strip
        for rig in rigs
        for track in rig.nla_tracks
        if track.name == name
        for strip in track.strips
        if strip.action
    ]
    if mode == "NLA_TRACKS":
        for strip in strips:
            for marker, frame in marks.markers_of(strip.action):
                into_strip = (frame - strip.action_frame_start) * strip.scale
                yield marker, strip.frame_start + into_strip - _slide(name, settings)
        return
    if mode in ("ACTIVE_ACTIONS", "SCENE"):
        actions = [rig.action for rig in rigs if rig.action]
    else:
        named = [action for action in bpy.data.actions if action.name == name]
        actions = named or [strip.action for strip in strips]
    for action in dict.fromkeys(actions):
        for marker, frame in marks.markers_of(action):
            yield marker, frame - _slide(action.name, settings)


def _slide(name: str, settings: Settings) -> float:
    """The frames by which the exporter moved this animation, to start it at zero."""
    slides = (slides[name] for slides in settings.get("slide", {}).values() if name in slides)
    return float(next(slides, 0))


class MarkExport:
    def gather_node_hook(self, node: Any, source: Object | None, _settings: Settings) -> None:
        if isinstance(source, Object) and (role := marks.role_of(source.original)):
            mesh = source.original
            shape = marks.shape_of(mesh).lower()
            _attach(
                node, {"role": role, "shape": shape, "tag": mesh.name, "window": mesh.hitcone_window.strip()}
            )

    def gather_gltf_extensions_hook(self, gltf: Any, settings: Settings) -> None:
        # The exporter's own rate, which the keys follow. It is not fps / fps_base.
        rate = bpy.context.scene.render.fps * bpy.context.scene.render.fps_base
        for animation in gltf.animations:
            frames = _marker_frames(animation.name, settings)
            if markers := [[marker, frame / rate] for marker, frame in frames]:
                _attach(animation, {"markers": markers})
