"""The Combat Volumes panel, in the 3D view's sidebar."""

from bpy.types import Action, Context, Object, Panel

from . import marks
from .operators import AddHurtWindow, AddWindow, MarkHitbox, MarkHurtbox, RemoveWindow, Unmark


class CombatVolumesPanel(Panel):
    bl_idname = "HITCONE_PT_combat_volumes"
    bl_label = "Combat Volumes"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Hitcone"

    def draw(self, context: Context) -> None:
        buttons = self.layout.column(align=True)
        for operator in (MarkHitbox, MarkHurtbox, Unmark):
            buttons.operator(operator.bl_idname)
        if context.active_object:
            self._draw_volume(context.active_object)
        self.layout.separator()
        if action := marks.current_action(context.active_object):
            self._draw_windows(action)
        for adder in (AddWindow, AddHurtWindow):
            self.layout.operator(adder.bl_idname, icon="MARKER_HLT")

    def _draw_volume(self, mesh: Object) -> None:
        role = marks.role_of(mesh)
        if not role:
            return
        box = self.layout.box()
        box.label(text=f"{role.title()}: {mesh.name}", translate=False)
        if mesh.parent_type == "BONE":
            box.label(text=mesh.parent_bone, icon="BONE_DATA", translate=False)
        elif mesh.parent and mesh.parent.type == "ARMATURE":
            box.label(text="Not parented to a bone", icon="ERROR")
        if marks.shape_of(mesh) == mesh.hitcone_shape:
            box.prop(mesh, "hitcone_shape")
        else:
            box.prop_menu_enum(mesh, "hitcone_shape", text=f"{marks.shape_of(mesh).title()} (rigid body)")
        box.prop(mesh, marks.WINDOW_PROPERTIES[role])

    def _draw_windows(self, action: Action) -> None:
        self.layout.label(text=action.name, icon="ACTION", translate=False)
        frames = dict(marks.markers_of(action))
        for opener in dict.fromkeys(marker.removesuffix(marks.END) for marker in frames):
            start, end = frames.get(opener, "?"), frames.get(opener + marks.END, "?")
            row = self.layout.row()
            row.alert = "?" in (start, end)
            role, _, name = opener.partition(":")
            text = f"{name}: {start} to {end}" + (" (hurt)" if role == "hurtbox" else "")
            row.label(text=text, translate=False)
            row.operator(RemoveWindow.bl_idname, text="", icon="X").marker = opener
