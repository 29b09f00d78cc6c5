"""Installs the add-on's zip in the real Blender, marks fighters with its operators and exports them.

Usage: python make_models.py ADDON.zip FOLDER
Beside each model goes a .json of where Blender has its volumes.
"""

import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Matrix

FRAMES = (1, 9, 16, 31)


def select(*objects):
    bpy.ops.object.select_all(action="DESELECT")
    for chosen in objects:
        chosen.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def make_rig(bones, scale):
    """A spine, and an arm that sweeps from the fighter's right to its left, through the front."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    spine = rig.data.edit_bones[0]
    arm = rig.data.edit_bones.new(bones[1])
    spine.name, spine.tail = bones[0], (0, 0, 1.2 / scale)
    arm.head, arm.tail, arm.parent = spine.tail, (0, -0.6 / scale, 1.2 / scale), spine
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.scale = (scale,) * 3
    bpy.ops.mesh.primitive_cylinder_add(radius=0.2, depth=1.2, location=(0, 0, 0.6), vertices=8)
    body = bpy.context.object
    body.name = "Body"
    body.vertex_groups.new(name=bones[0]).add(range(len(body.data.vertices)), 1, "REPLACE")
    body.modifiers.new("Skin", "ARMATURE").object = rig
    body.parent, body.matrix_parent_inverse = rig, Matrix.Scale(1 / scale, 4)
    return rig


def animate(rig, name):
    rig.animation_data_create().action = None
    arm = rig.pose.bones[1]
    arm.rotation_mode = "XYZ"
    for frame in range(1, 32):
        arm.rotation_euler.z = math.radians(-75 + 5 * (frame - 1))
        arm.keyframe_insert("rotation_euler", frame=frame)
    action = rig.animation_data.action
    action.name, action.use_fake_user = name, True
    return action


def ride(rig, bone, name, size=(1, 1, 1)):
    """Parents the mesh just added to a bone, where it stands."""
    mesh = bpy.context.object
    mesh.name, mesh.scale = name, size
    bpy.context.view_layer.update()
    place = mesh.matrix_world.copy()
    mesh.parent, mesh.parent_type, mesh.parent_bone = rig, "BONE", rig.pose.bones[bone].name
    mesh.matrix_world = place
    return mesh


def make_volumes(rig):
    add = bpy.ops.mesh
    add.primitive_uv_sphere_add(radius=0.04, location=(0, -1.1, 1.2), segments=8, ring_count=6)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.y += math.copysign(0.46, vertex.co.y)
    sword = ride(rig, 1, "sword.001")
    add.primitive_cube_add(size=1, location=(0.02, 0, 0.7), rotation=(0.2, 0.1, 0.4))
    bpy.context.object.data.transform(Matrix.Translation((0.1, 0.2, -0.1)))
    chest = ride(rig, 0, "chest", (0.5, 0.3, 0.8))
    add.primitive_uv_sphere_add(radius=1, location=(0, 0, 1.45), segments=8, ring_count=6)
    head = ride(rig, 0, "head", (0.15,) * 3)
    add.primitive_cone_add(location=(0.1, -0.3, 1.2), rotation=(1, 0, 0), vertices=5)
    return sword, chest, head, ride(rig, 1, "elbow", (-0.1, 0.15, 0.1))


def start(bones=("spine", "arm"), scale=1.0):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    rig = make_rig(bones, scale)
    return rig, make_volumes(rig)


def mark_all(volumes):
    for mesh, shape in zip(volumes, ("CAPSULE", "BOX", "SPHERE", "HULL"), strict=True):
        select(mesh)
        (bpy.ops.hitcone.mark_hitbox if shape == "CAPSULE" else bpy.ops.hitcone.mark_hurtbox)(shape=shape)


def add_markers(action, markers):
    for name, frame in markers:
        action.pose_markers.new(name).frame = frame


def export(folder, name, volumes, **settings):
    places = {}
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        for mesh in volumes:
            points = [mesh.matrix_world @ vertex.co for vertex in mesh.data.vertices]
            places.setdefault(mesh.name, {})[frame] = [(point.x, point.z, -point.y) for point in points]
    (folder / f"{name}.json").write_text(json.dumps(places))
    bpy.ops.export_scene.gltf(filepath=str(folder / f"{name}.glb"), **settings)


def fighter(folder, name, bones, scale):
    rig, volumes = start(bones, scale)
    mark_all(volumes)
    select(volumes[0])
    for clip, windows in {
        "early": [(2, 7)],
        "double": [(10, 16), (16, 22)],
        "slash-loop": [(13, 19)],
    }.items():
        animate(rig, clip)
        for first, last in windows:
            bpy.ops.hitcone.add_window(name="swing", start=first, end=last)
    bpy.ops.hitcone.add_window(name="spare", start=1, end=2)
    bpy.ops.hitcone.remove_window(marker="hitbox:spare")
    volumes[0].hitcone_window = "swing"
    bpy.ops.wm.save_as_mainfile(filepath=str(folder.parent / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder.parent / "saved.blend"))
    (folder.parent / "saved.blend").unlink()
    export(folder, name, [mesh for mesh in bpy.data.objects if mesh.parent_bone])


def plume(folder):
    """Marked by hand, with the other engine's names, on a named NLA track and slid to start at zero."""
    rig, volumes = start()
    for mesh, shape in zip(volumes, ("CAPSULE", "BOX", "SPHERE", "CONVEX_HULL"), strict=True):
        select(mesh)
        bpy.ops.rigidbody.object_add(type="PASSIVE")
        mesh.rigid_body.kinematic, mesh.rigid_body.collision_shape = True, shape
        name = "Plume_Hitboxes" if shape == "CAPSULE" else "Plume_Hurtboxes"
        if name not in bpy.data.collections:
            bpy.context.scene.collection.children.link(bpy.data.collections.new(name))
        bpy.data.collections[name].objects.link(mesh)
    action = animate(rig, "take 3")
    add_markers(action, [("hitbox:cut", 13), ("hitbox:cut:end", 19), ("footstep", 4)])
    track = rig.animation_data.nla_tracks.new()
    track.name = "slash"
    track.strips.new("slash", 1, action)
    rig.animation_data.action = None
    export(folder, "plume", volumes, export_animation_mode="NLA_TRACKS", export_anim_slide_to_zero=True)
    bpy.context.scene.name, bpy.context.scene.frame_end = "slash", 31
    whole = {"export_animation_mode": "SCENE", "export_anim_scene_split_object": False}
    export(folder, "scene", volumes, export_anim_slide_to_zero=True, **whole)


def parrying(folder):
    """The sword names no window, and takes the only hit window. `window` on the head is no hurt window."""
    rig, volumes = start()
    mark_all(volumes)
    add_markers(animate(rig, "slash"), [("hitbox:cut", 13), ("hitbox:cut:end", 19)])
    select(volumes[0], volumes[1])
    bpy.ops.hitcone.add_hurt_window(name="parry", start=19, end=25)
    volumes[2].hitcone_window = "parry"
    export(folder, "parrying", volumes)


def faulty(folder):
    rig, volumes = start()
    mark_all(volumes)
    bpy.ops.mesh.primitive_plane_add()
    ride(rig, 0, "banner")
    bpy.ops.hitcone.mark_hurtbox()
    bpy.ops.object.empty_add()
    bpy.context.object.name, bpy.context.object.parent = "hat", volumes[2]
    add_markers(animate(rig, "slash"), [("hitbox:kick", 3), ("hitbox:swing", 13), ("hitbox:swing:end", 19)])
    volumes[0].hitcone_window = "swing"
    export(folder, "faulty", volumes)


def plain(folder):
    rig, volumes = start()
    mark_all(volumes)
    select(*volumes)
    bpy.ops.hitcone.unmark()
    animate(rig, "slash")
    export(folder, "plain", ())


def main(addon, folder):
    bpy.ops.extensions.package_install_files(filepath=addon, repo="user_default", enable_on_install=True)
    assert bpy.types.HITCONE_PT_combat_volumes.bl_label == "Combat Volumes"
    folder.mkdir()
    fighter(folder, "fighter", ("spine", "arm"), 1.0)
    fighter(folder, "mixamo", ("mixamorig:Hips", "mixamorig:Hand.R"), 0.01)
    plume(folder)
    parrying(folder)
    faulty(folder)
    plain(folder)
    print("Models made")


main(sys.argv[1], Path(sys.argv[2]))
