class_name Crowd
extends Node3D
## Fighters in a square, each a posed skeleton with eight hurt capsules and a blade.
##
## The crowd room shows it, and the benchmark times it.

enum Detector { NONE, HITCONE, AREA }

const SPACING := 1.6
## Radians a tick.
const TURN := 0.2
const HURT_LAYER := 2
## Each bone's parent, and its offset from that parent.
const BONES: Array[Array] = [
	["Hips", -1, Vector3(0, 0.95, 0)],
	["Spine", 0, Vector3(0, 0.12, 0)],
	["Chest", 1, Vector3(0, 0.16, 0)],
	["Neck", 2, Vector3(0, 0.22, 0)],
	["Head", 3, Vector3(0, 0.1, 0)],
	["Jaw", 4, Vector3(0, 0, 0.06)],
	["ShoulderL", 2, Vector3(0.1, 0.14, 0)],
	["ArmL", 6, Vector3(0.14, 0, 0)],
	["ForearmL", 7, Vector3(0, -0.28, 0)],
	["HandL", 8, Vector3(0, -0.26, 0)],
	["ShoulderR", 2, Vector3(-0.1, 0.14, 0)],
	["ArmR", 10, Vector3(-0.14, 0, 0)],
	["ForearmR", 11, Vector3(0.12, -0.04, 0.27)],
	["HandR", 12, Vector3(0.12, -0.04, 0.27)],
	["ThighL", 0, Vector3(0.1, -0.05, 0)],
	["ShinL", 14, Vector3(0, -0.43, 0)],
	["FootL", 15, Vector3(0, -0.42, 0)],
	["ThighR", 0, Vector3(-0.1, -0.05, 0)],
	["ShinR", 17, Vector3(0, -0.43, 0)],
	["FootR", 18, Vector3(0, -0.42, 0)],
]
## The capsule on each bone: radius, height, the way that it lies, and where its middle is.
const PARTS := {
	"Chest": [0.18, 0.7, Vector3.UP, Vector3(0, -0.08, 0)],
	"Head": [0.12, 0.28, Vector3.UP, Vector3(0, 0.08, 0)],
	"ArmL": [0.06, 0.6, Vector3.UP, Vector3(0, -0.26, 0)],
	"ArmR": [0.06, 0.6, Vector3(0.4, -0.13, 0.9), Vector3(0.11, -0.04, 0.25)],
	"ThighL": [0.08, 0.5, Vector3.UP, Vector3(0, -0.2, 0)],
	"ShinL": [0.07, 0.5, Vector3.UP, Vector3(0, -0.22, 0)],
	"ThighR": [0.08, 0.5, Vector3.UP, Vector3(0, -0.2, 0)],
	"ShinR": [0.07, 0.5, Vector3.UP, Vector3(0, -0.22, 0)],
	"HandR": [0.03, 1.0, Vector3.BACK, Vector3(0, 0, 0.56)],
}
const BLADE := "HandR"

var skeletons: Array[Skeleton3D] = []
## The live ones.
var blades: Array[Node3D] = []
var hits := 0
var _shapes := {}
var _tick := 0


## One blade in every `live_every` is live.
func _init(count: int, detector: Detector, live_every := 1) -> void:
	for bone: String in PARTS:
		_shapes[bone] = Props.capsule_shape(PARTS[bone][0], PARTS[bone][1])
	var side := ceili(sqrt(count))
	for index: int in count:
		var fighter := Node3D.new()
		fighter.name = str(index)
		var cell := Vector2(index % side, floori(index / float(side))) - Vector2.ONE * side / 2.0
		fighter.position = Vector3(cell.x, 0, cell.y) * SPACING
		add_child(fighter)
		skeletons.append(_new_skeleton())
		fighter.add_child(skeletons[index])
		# Scattered, so that the live blades do not stand in columns.
		var is_live := (index + 3 * floori(index / 10.0)) % live_every == 0
		for bone: String in PARTS if detector != Detector.NONE else {}:
			var part := (
				_box(bone, is_live) if detector == Detector.HITCONE else _area(bone, is_live)
			)
			skeletons[index].add_child(part)


func _physics_process(_delta: float) -> void:
	_tick += 1
	var stride := Quaternion(Vector3.RIGHT, sin(_tick * 0.15) * 0.4)
	for index: int in skeletons.size():
		var skeleton := skeletons[index]
		skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, _tick * TURN + index * 2.4))
		skeleton.set_bone_pose_rotation(7, stride)
		skeleton.set_bone_pose_rotation(14, stride.inverse())
		skeleton.set_bone_pose_rotation(17, stride)


static func offset_of(bone: String) -> Transform3D:
	var along: Vector3 = PARTS[bone][2]
	return Transform3D(Basis(Quaternion(Vector3.UP, along.normalized())), PARTS[bone][3])


static func fighter_of(area: Area3D) -> Node:
	return area.get_parent().get_parent().get_parent()


static func _new_skeleton() -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	for bone: Array in BONES:
		var index := skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, bone[1])
		skeleton.set_bone_rest(index, Transform3D(Basis.IDENTITY, bone[2]))
	skeleton.reset_bone_poses()
	return skeleton


func _box(bone: String, is_live: bool) -> Node3D:
	var box: Node3D = CombatHitbox3D.new() if bone == BLADE else CombatHurtbox3D.new()
	box.set("shape", _shapes[bone])
	box.set("bone", bone)
	box.transform = offset_of(bone)
	if box is CombatHitbox3D:
		var blade := box as CombatHitbox3D
		blade.enabled = is_live
		blade.hit_landed.connect(_on_hit_landed)
		if is_live:
			blades.append(blade)
	return box


func _area(bone: String, is_live: bool) -> Node3D:
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = bone
	var area := Area3D.new()
	area.transform = offset_of(bone)
	area.monitoring = bone == BLADE and is_live
	area.monitorable = bone != BLADE
	area.collision_layer = 0 if bone == BLADE else HURT_LAYER
	area.collision_mask = HURT_LAYER if area.monitoring else 0
	Props.collide(area, _shapes[bone])
	attachment.add_child(area)
	if area.monitoring:
		area.area_entered.connect(_on_area_entered)
		blades.append(area)
	return attachment


func _on_hit_landed(_hit: CombatHit) -> void:
	hits += 1


func _on_area_entered(_part: Area3D) -> void:
	hits += 1
