"""How a .blend file says that a mesh is a volume, and that a stretch of an action is a window."""

import bpy
from bpy.types import Action, Collection, Object, Scene

# The first name of each role is the one that marking uses.
COLLECTIONS = {
    "hitbox": ("Hitcone_Hitboxes", "Plume_Hitboxes"),
    "hurtbox": ("Hitcone_Hurtboxes", "Plume_Hurtboxes"),
}
# Files store the numbers, so they never change.
SHAPES = [
    ("BOX", "Box", "The mesh's bounding box", "MESH_CUBE", 0),
    ("SPHERE", "Sphere", "As wide as the mesh's longest side", "MESH_UVSPHERE", 1),
    ("CAPSULE", "Capsule", "Along the mesh's longest side", "MESH_CAPSULE", 2),
    ("HULL", "Hull", "The convex hull of the mesh's vertices", "MESH_ICOSPHERE", 3),
]
MARKER_PREFIXES = ("hitbox:", "hurtbox:")
# The object's property that names its window, for each role.
WINDOW_PROPERTIES = {"hitbox": "hitcone_window", "hurtbox": "hitcone_hurt_window"}
END = ":end"


def add_properties() -> None:
    Object.hitcone_shape = bpy.props.EnumProperty(name="Shape", items=SHAPES)
    Object.hitcone_window = bpy.props.StringProperty(
        name="Window",
        description="The hit window in which it strikes. If empty: the one with this object's name,"
        " or the model's only one",
    )
    Object.hitcone_hurt_window = bpy.props.StringProperty(
        name="Hurt Window",
        description="The hurt window in which it can be struck, as for a parry. If empty, it always can",
    )


def remove_properties() -> None:
    del Object.hitcone_shape
    del Object.hitcone_window
    del Object.hitcone_hurt_window


def role_of_collection(collection: Collection) -> str | None:
    # A collection appended from another file comes as Hitcone_Hitboxes.001.
    name = collection.name.partition(".")[0]
    return next((role for role, names in COLLECTIONS.items() if name in names), None)


def role_of(mesh: Object) -> str | None:
    for collection in bpy.data.collections:
        role = role_of_collection(collection)
        if role and mesh.type == "MESH" and mesh in collection.all_objects.values():
            return role
    return None


def shape_of(mesh: Object) -> str:
    """The shape chosen in the panel, else that of the mesh's rigid body, else a box."""
    if mesh.is_property_set("hitcone_shape") or not mesh.rigid_body:
        return str(mesh.hitcone_shape)
    shape: str = mesh.rigid_body.collision_shape
    return shape if shape in ("BOX", "SPHERE", "CAPSULE") else "HULL"


def mark(mesh: Object, role: str, scene: Scene) -> None:
    name = COLLECTIONS[role][0]
    home = bpy.data.collections.get((name, None)) or bpy.data.collections.new(name)
    if home not in scene.collection.children_recursive:
        scene.collection.children.link(home)
    _move(mesh, home, scene)
    mesh.display_type = "WIRE"
    mesh.show_in_front = True
    mesh.hide_render = True


def unmark(mesh: Object, scene: Scene) -> None:
    beside_parent = mesh.parent.users_collection if mesh.parent and not role_of(mesh.parent) else ()
    _move(mesh, next(iter(beside_parent), scene.collection), scene)
    mesh.property_unset("hitcone_shape")
    for name in WINDOW_PROPERTIES.values():
        mesh.property_unset(name)
    mesh.display_type = "TEXTURED"
    mesh.show_in_front = False
    mesh.hide_render = False


def _move(mesh: Object, home: Collection, scene: Scene) -> None:
    if home not in mesh.users_collection:
        home.objects.link(mesh)
    # Others, such as the rigid body world's, are not places in the scene.
    places = (scene.collection, *scene.collection.children_recursive)
    for collection in mesh.users_collection:
        if collection != home and collection in places:
            collection.objects.unlink(mesh)


def markers_of(action: Action) -> list[tuple[str, int]]:
    """The names and frames of the action's window markers, in time order."""
    found = [(marker.name.strip(), marker.frame) for marker in action.pose_markers]
    return sorted((pair for pair in found if pair[0].startswith(MARKER_PREFIXES)), key=lambda pair: pair[1])


def add_window(action: Action, role: str, name: str, start: int, end: int) -> None:
    taken = {marker for marker, _ in markers_of(action)}
    opener, number = f"{role}:{name}", 1
    while opener in taken or opener + END in taken:
        number += 1
        opener = f"{role}:{name}:{number}"
    action.pose_markers.new(opener).frame = start
    action.pose_markers.new(opener + END).frame = end


def remove_window(action: Action, opener: str) -> None:
    for place, marker in reversed(list(enumerate(action.pose_markers))):
        if marker.name.strip() in (opener, opener + END):
            action.pose_markers.remove(action.pose_markers[place])


def current_action(selected: Object | None) -> Action | None:
    """The action of the object's rig, or failing that of the nearest object above that has one."""
    while selected:
        if selected.animation_data and selected.animation_data.action:
            return selected.animation_data.action
        selected = selected.parent
    return None
