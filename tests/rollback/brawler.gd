extends Swordsman
## A fighter with every system, which a game can put back as it was: all that it sets is in `facts`.


## It bends the arm by as much as the fighter says, and remembers nothing.
class Lean:
	extends SkeletonModifier3D

	var angle := 0.0

	func _process_modification():
		var turn = get_skeleton().get_bone_pose_rotation(0)
		get_skeleton().set_bone_pose_rotation(0, Quaternion(Vector3.UP, angle) * turn)


var facts = {
	"place": Vector3.ZERO,
	"yaw": 0.0,
	"lean": 0.0,
	"clip": "idle",
	"time": 0.0,
	"has_fist": false,
	"is_immune": false,
	"is_away": false,
	"is_frozen": false,
	"team": 0,
	"defence": 0,
	"hp": 100,
}
var target := CombatTarget3D.new()
var swing := ConeSwing.new()
var lock := LockOnTargeter3D.new()
var cone := ConeTargeter3D.new()
var blade := CombatHitbox3D.new()
var fist := CombatHitbox3D.new()
var _body := CombatHurtbox3D.new()
var _lean := Lean.new()
var _home: Node


func _init(title, home):
	super(AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL)
	name = title
	_home = home
	var double = add_clip("double", 0.6, [0.07, 0.23, 0.31, 0.52])
	double.add_marker("hurtbox:guard", 0.12)
	double.add_marker("hurtbox:guard:end", 0.43)
	skeleton.add_child(_lean)
	_box(blade, "blade", 0.3, skeleton).clashes = true
	blade.stops_at_clash = title != "F1"
	blade.bone = "arm"
	blade.position.z = 0.9
	blade.hit_window = "swing"
	var attachment = BoneAttachment3D.new()
	attachment.bone_name = "arm"
	skeleton.add_child(attachment)
	_box(fist, "fist", 0.3, attachment).position.z = 0.4
	fist.rehit_seconds = 0.12
	fist.clashes = title == "F2"
	fist.stops_at_clash = false
	_box(_body, "body", 0.4, skeleton).bone = "arm"
	_body.position.z = 0.2
	lock.networked = false
	lock.lock_time_near = 0.2
	lock.retarget_on_loss = true
	for node in [target, cone, lock]:
		add_child(node)
	cone.add_child(swing)


func show_facts():
	if facts.is_away and get_parent():
		_home.remove_child(self)
	elif not facts.is_away and not get_parent():
		_home.add_child(self)
	transform = Transform3D(Basis(Vector3.UP, facts.yaw), facts.place)
	_lean.angle = facts.lean
	fist.enabled = facts.has_fist
	_body.enabled = not facts.is_immune
	target.team = facts.team
	target.invulnerable_window = "guard" if facts.defence == 1 else ""
	target.invulnerable = facts.defence == 2
	_body.hurt_window = "guard" if facts.defence == 3 else ""
	_body.guard_half_angle_deg = 80 if facts.defence == 4 else 180
	player.active = true
	if player.assigned_animation != facts.clip or not player.is_playing():
		player.play(facts.clip)
	player.seek(facts.time, true)
	player.active = not facts.is_frozen


func play(clip):
	facts.clip = clip
	facts.time = 0.0


func pass_time(delta):
	if facts.is_away or facts.is_frozen:
		return
	facts.time += delta
	if facts.time > library.get_animation(facts.clip).length - 0.01:
		play("idle")
	show_facts()


func _box(box, title, radius, parent):
	box.tag = title
	box.shape = Props.sphere_shape(radius)
	parent.add_child(box)
	return box
