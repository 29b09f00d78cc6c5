class_name VolumeSuite
extends Suite
## Ways to make fighters with boxes. `landed`, `stayed` and `ended` hold the world's events.

var world: CombatWorld3D
var landed := []
var stayed := []
var ended := []


func before_each():
	if world == null:
		world = CombatWorld3D.of(self)
		landed = record(world.hit_landed)
		stayed = record(world.hit_stayed)
		ended = record(world.hit_ended)
	world.auto_step = true
	world.history_seconds = 0
	for events in [landed, stayed, ended]:
		events.clear()


func counts():
	return [landed.size(), stayed.size(), ended.size()]


func fighter(at = Vector3.ZERO):
	return add(CharacterBody3D.new(), {position = at})


func hitbox(properties = {}, parent = null):
	var defaults = {shape = Props.sphere_shape(0.5)}
	return add(CombatHitbox3D.new(), properties.merged(defaults), parent if parent else fighter())


func hurtbox(properties = {}, parent = null):
	var defaults = {shape = Props.sphere_shape(0.5)}
	return add(CombatHurtbox3D.new(), properties.merged(defaults), parent if parent else fighter())


## A hitbox 1 m long that lies along +Z, centred `reach` from its parent's origin.
func blade(parent, properties = {}, reach = 1.1):
	var place = Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.BACK * reach)
	var defaults = {shape = Props.capsule_shape(0.03, 1.0), transform = place}
	return hitbox(properties.merged(defaults), parent)


## A skeleton under a new fighter, with a chain of bones of these names.
func rig(bones = ["arm"], at = Vector3.ZERO):
	var skeleton = Skeleton3D.new()
	for bone in bones:
		var index = skeleton.add_bone(bone)
		skeleton.set_bone_parent(index, index - 1)
	return add(skeleton, {name = "Skeleton"}, fighter(at))
