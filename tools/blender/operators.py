"""The panel's buttons."""

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, Operator

from . import marks


def selected_meshes(context: Context) -> list[Object]:
    return [chosen for chosen in context.selected_objects if chosen.type == "MESH"]


class _Mark(Operator):
    bl_options = {"REGISTER", "UNDO"}
    role = ""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a mesh")
        return bool(selected_meshes(context))

    def execute(self, context: Context) -> set[str]:
        for mesh in selected_meshes(context):
            if mesh.find_armature() and mesh.vertex_groups:
                self.report({"WARNING"}, f"{mesh.name} is skinned; parent a volume to one bone")
                continue
            marks.mark(mesh, self.role, context.scene)
            if self.properties.is_property_set("shape"):
                mesh.hitcone_shape = self.shape
        return {"FINISHED"}


class MarkHitbox(_Mark):
    """Make the selected meshes volumes that strike"""

    bl_idname = "hitcone.mark_hitbox"
    bl_label = "Mark Hitbox"
    role = "hitbox"
    __annotations__ = {"shape": EnumProperty(name="Shape", items=marks.SHAPES, options={"SKIP_SAVE"})}


class MarkHurtbox(_Mark):
    """Make the selected meshes volumes that can be struck"""

    bl_idname = "hitcone.mark_hurtbox"
    bl_label = "Mark Hurtbox"
    role = "hurtbox"
    __annotations__ = MarkHitbox.__annotations__


class Unmark(Operator):
    """Make the selected volumes ordinary meshes again"""

    bl_idname = "hitcone.unmark"
    bl_label = "Unmark"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a hitbox or a hurtbox")
        return any(map(marks.role_of, selected_meshes(context)))

    def execute(self, context: Context) -> set[str]:
        for mesh in filter(marks.role_of, selected_meshes(context)):
            marks.unmark(mesh, context.scene)
        return {"FINISHED"}


class _OnAction(Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a rig that has an action, or one of its volumes")
        return marks.current_action(context.active_object) is not None


class _AddWindow(_OnAction):
    role = ""

    def invoke(self, context: Context, _event: Event) -> set[str]:
        self.start = context.scene.frame_current
        self.end = self.start + 4
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: Context) -> set[str]:
        name = self.name.strip()
        # Blender cuts a marker's name at 63 bytes, which must hold a number and the ending too.
        if not name or ":" in name or len(name.encode()) > 48:
            self.report({"ERROR"}, "A window's name must have 1 to 48 bytes, and no colon")
            return {"CANCELLED"}
        if self.end < self.start:
            self.report({"ERROR"}, "The window's last frame comes before its first")
            return {"CANCELLED"}
        marks.add_window(marks.current_action(context.active_object), self.role, name, self.start, self.end)
        for mesh in selected_meshes(context):
            if marks.role_of(mesh) == self.role:
                setattr(mesh, marks.WINDOW_PROPERTIES[self.role], name)
        return {"FINISHED"}


def _window_properties(default_name: str) -> dict[str, object]:
    return {
        "name": StringProperty(name="Name", default=default_name),
        "start": IntProperty(name="First Frame"),
        "end": IntProperty(name="Last Frame"),
    }


class AddWindow(_AddWindow):
    """Add a hit window to the current action, and make the selected hitboxes strike in it"""

    bl_idname = "hitcone.add_window"
    bl_label = "Add Hit Window"
    role = "hitbox"
    __annotations__ = _window_properties("swing")


class AddHurtWindow(_AddWindow):
    """Add a hurt window to the current action, and let the selected hurtboxes be struck only in it"""

    bl_idname = "hitcone.add_hurt_window"
    bl_label = "Add Hurt Window"
    role = "hurtbox"
    __annotations__ = _window_properties("parry")


class RemoveWindow(_OnAction):
    """Remove this window from the current action"""

    bl_idname = "hitcone.remove_window"
    bl_label = "Remove Window"
    __annotations__ = {"marker": StringProperty(name="Opening Marker")}

    def execute(self, context: Context) -> set[str]:
        marks.remove_window(marks.current_action(context.active_object), self.marker)
        return {"FINISHED"}


CLASSES: tuple[type[bpy.types.Operator], ...] = (
    MarkHitbox,
    MarkHurtbox,
    Unmark,
    AddWindow,
    AddHurtWindow,
    RemoveWindow,
)
