class_name LockSuite
extends Suite
## A walker at the origin, on team 1, that looks along -Z. The lists hold its signals.

var lock: LockOnTargeter3D
var camera: Camera3D
var added := []
var removed := []
var acquired := []
var lost := []
var rejected := []


func before_each():
	var walker = add(CharacterBody3D.new(), {name = "Walker"})
	camera = add(Camera3D.new(), {current = true}, walker)
	lock = add(LockOnTargeter3D.new(), {team = 1, name = "Lock"}, walker)
	added = record(lock.mark_added)
	removed = record(lock.mark_removed)
	acquired = record(lock.lock_acquired)
	lost = record(lock.lock_lost)
	rejected = record(lock.mark_rejected)


## A target whose centre is `distance` away and `degrees` to the right.
func foe(distance, degrees = 0.0, properties = {}, body = null):
	var at = (Vector3.FORWARD * distance).rotated(Vector3.UP, -deg_to_rad(degrees))
	var owner_node = body if body else add(Node3D.new())
	owner_node.position = at
	add(CombatTarget3D.new(), properties.merged({height = 0.0, team = 2}), owner_node)
	return owner_node


func screen(distance):
	return wall(Vector3.FORWARD * (distance + 0.5), Vector3(4000, 4000, 1))


func previewed():
	var mark = lock.preview()
	return mark.target if mark else null


func targets(marks):
	return marks.map(func(mark): return mark.target)


func reasons(events):
	return events.map(func(event): return event[1])
