class_name BenchFighters
## Makes puppets with 18 hurt capsules, as Hitcone's boxes or as areas.

## Besides those of the puppet's 13 bones: a bone, and how far up it each lies.
const EXTRA_LIMBS = [
	["ShinL", -0.42], ["ShinR", -0.42], ["Chest", 0.36], ["ArmL", 0.05], ["ArmR", 0.05]
]

var _limbs := []
var _model := PackedScene.new()


func _init():
	for bone in Puppet.BONES:
		var limb = Puppet.limb(bone)
		_limbs.append([bone, Props.capsule_shape(limb[0], limb[1]), limb[2]])
	for limb in EXTRA_LIMBS:
		_limbs.append([limb[0], Props.capsule_shape(0.08, 0.24), limb[1]])
	var puppet = Puppet.new()
	puppet.player.free()
	puppet.skeleton.get_child(0).free()
	puppet.skeleton.owner = puppet
	puppet.set_script(null)
	_model.pack(puppet)
	puppet.free()


## Its skeleton is its first child.
func make(detector, team):
	var body = _model.instantiate()
	var skeleton = body.get_child(0)
	if detector == Crowd.Detector.HITCONE:
		var target = CombatTarget3D.new()
		target.team = team
		body.add_child(target)
	for limb in _limbs if detector != Crowd.Detector.NONE else []:
		var offset = Transform3D(Basis(), Vector3.UP * limb[2])
		if detector == Crowd.Detector.AREA:
			area(skeleton, limb[0], limb[1], offset).collision_layer = team
			continue
		var hurtbox = CombatHurtbox3D.new()
		hurtbox.bone = limb[0]
		hurtbox.shape = limb[1]
		hurtbox.transform = offset
		skeleton.add_child(hurtbox)
	return body


static func area(skeleton, bone, shape, offset):
	var attachment = BoneAttachment3D.new()
	attachment.bone_name = bone
	var made = Area3D.new()
	made.transform = offset
	made.monitoring = false
	made.collision_mask = 0
	Props.collide(made, shape)
	attachment.add_child(made)
	skeleton.add_child(attachment)
	return made
