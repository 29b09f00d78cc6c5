"""Marks meshes as hitboxes and hurtboxes, and carries the marks through a glTF export."""

import bpy

from . import marks, operators, panel
from .export import MarkExport

# The glTF exporter looks for this name in every enabled add-on.
glTF2ExportUserExtension = MarkExport  # noqa: N816

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*operators.CLASSES, panel.CombatVolumesPanel)
)


def register() -> None:
    marks.add_properties()
    _register_classes()


def unregister() -> None:
    _unregister_classes()
    marks.remove_properties()
