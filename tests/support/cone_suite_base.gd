class_name ConeSuite
extends Suite
## A fighter at the origin, facing +Z, and ways to put things in front of it.

const SABER = 0
const SWORD = 1
const DAGGERS = 2
const SPEAR = 5
const SLICER = 6
const MECH_GUN = 10

var targeter: ConeTargeter3D
var swing: ConeSwing


func fighter(weapon_type = SABER, swing_properties = {auto_advance = false}):
	var body = add(CharacterBody3D.new())
	targeter = add(ConeTargeter3D.new(), {weapon_type = weapon_type}, body)
	swing = add(ConeSwing.new(), swing_properties.merged({targeter = targeter}), body)
	return body


func enemy(z, x = 0.0, y = 0.0):
	return add(ScriptedEnemy.new(), {position = Vector3(x, y, z)})


func drop(z, x = 0.0):
	return add(ScriptedEnemy.Loot.new(), {position = Vector3(x, 0, z)})


## A combatant with no script, only a CombatTarget3D.
func marked(z, properties = {}, parent = null):
	var body = add(Node3D.new(), {position = Vector3(0, 0, z)}, parent)
	add(CombatTarget3D.new(), properties, body)
	return body


func scan():
	targeter.refresh()
	return targeter.get_targets()


func whole_swing(step = 1, damage = {}):
	swing.start(step, 1.0, damage)
	swing.advance(1.0)


func hit_counts(enemies):
	return enemies.map(func(one): return one.hurtbox.hits.size())
