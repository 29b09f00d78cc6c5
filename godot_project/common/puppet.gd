class_name Puppet
extends Node3D
## A skinned figure that faces +Z, with a skeleton and an AnimationPlayer that holds `Moves`.

## Each bone's parent, and its offset from that parent.
const BONES := {
	"Hips": ["", Vector3(0, 0.92, 0)],
	"Chest": ["Hips", Vector3(0, 0.16, 0)],
	"Head": ["Chest", Vector3(0, 0.42, 0)],
	"ArmR": ["Chest", Vector3(-0.27, 0.32, 0)],
	"ForearmR": ["ArmR", Vector3(0, -0.28, 0)],
	"HandR": ["ForearmR", Vector3(0, -0.27, 0)],
	"ArmL": ["Chest", Vector3(0.27, 0.32, 0)],
	"ForearmL": ["ArmL", Vector3(0, -0.28, 0)],
	"HandL": ["ForearmL", Vector3(0, -0.27, 0)],
	"ThighR": ["Hips", Vector3(-0.11, -0.04, 0)],
	"ShinR": ["ThighR", Vector3(0, -0.42, 0)],
	"ThighL": ["Hips", Vector3(0.11, -0.04, 0)],
	"ShinL": ["ThighL", Vector3(0, -0.42, 0)],
}
## The capsule that clothes each bone: radius, height, how far up the bone it sits, and its shade.
const LIMBS := {
	"Hips": [0.17, 0.35, 0.0, 0.5],
	"Chest": [0.21, 0.52, 0.17, 0.0],
	"Head": [0.16, 0.34, 0.15, -0.6],
	"Arm": [0.075, 0.38, -0.12, 0.0],
	"Forearm": [0.065, 0.34, -0.13, 0.4],
	"Hand": [0.075, 0.16, 0.0, -0.6],
	"Thigh": [0.095, 0.52, -0.2, 0.5],
	"Shin": [0.08, 0.52, -0.21, 0.25],
}

var skeleton := Skeleton3D.new()
var player := AnimationPlayer.new()


func _init(color := Color.CORNFLOWER_BLUE) -> void:
	skeleton.name = "Skeleton"
	add_child(skeleton)
	for bone: String in BONES:
		var index := skeleton.add_bone(bone)
		skeleton.set_bone_parent(index, skeleton.find_bone(BONES[bone][0]))
		skeleton.set_bone_rest(index, Transform3D(Basis.IDENTITY, BONES[bone][1]))
	skeleton.reset_bone_poses()
	_dress(color)
	player.name = "AnimationPlayer"
	player.playback_default_blend_time = 0.08
	player.add_animation_library("", Moves.library())
	add_child(player)


static func limb(bone: String) -> Array:
	return LIMBS[bone.trim_suffix("R").trim_suffix("L")]


## A hurtbox that fits the capsule on a bone. Add it to the skeleton.
static func make_hurtbox(bone: String) -> CombatHurtbox3D:
	var piece := limb(bone)
	var hurtbox := CombatHurtbox3D.new()
	hurtbox.bone = bone
	hurtbox.shape = Props.capsule_shape(piece[0], piece[1])
	hurtbox.position.y = piece[2]
	return hurtbox


## Puts `sword` in the right hand, live in the attacks' windows, and gives the blade that shows it.
func wield(sword: CombatHitbox3D, length: float) -> MeshInstance3D:
	sword.bone = "HandR"
	sword.shape = Props.capsule_shape(0.03, length)
	sword.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2.0), Vector3.BACK * (length + 0.1) / 2)
	sword.hit_window = &"swing"
	skeleton.add_child(sword)
	var blade := Props.show(socket("HandR"), Props.pill(0.03, length), Color.WHITE)
	blade.transform = sword.transform
	return blade


## A node that follows a bone, for things that are held.
func socket(bone: String) -> BoneAttachment3D:
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = bone
	skeleton.add_child(attachment)
	return attachment


## Plays a clip from its start, so that it lasts `seconds`.
func perform(clip: StringName, seconds: float) -> void:
	player.stop(true)
	player.play(clip, -1, player.get_animation(clip).length / seconds)


func stride(moving: bool) -> void:
	var clip := &"run" if moving else &"idle"
	if player.current_animation != clip:
		player.play(clip)


func _dress(color: Color) -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for bone: String in BONES:
		var piece := limb(bone)
		var shade := color.darkened(piece[3]) if piece[3] >= 0.0 else color.lightened(-piece[3])
		var place := Transform3D(Basis.IDENTITY, Vector3.UP * piece[2])
		Props.add_skinned(surface, skeleton, bone, Props.pill(piece[0], piece[1]), place, shade)
	var visor := Props.box(Vector3(0.22, 0.07, 0.1))
	var eyes := Transform3D(Basis.IDENTITY, Vector3(0, 0.17, 0.12))
	Props.add_skinned(surface, skeleton, "Head", visor, eyes, PszPanel.BORDER)
	var body := Props.show(skeleton, surface.commit(), Color.WHITE)
	(body.material_override as StandardMaterial3D).vertex_color_use_as_albedo = true
	body.skin = skeleton.create_skin_from_rest_transforms()
	body.skeleton = ^".."
