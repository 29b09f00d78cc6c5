class_name DuelHud
extends Node
## Health bars, and the banner that names each bout.

const BANNER_SECONDS := 4.0

var _bars := VBoxContainer.new()
var _title: Label
var _hint: Label
var _note: Label
var _fade: Tween


func _ready() -> void:
	add_child(_bars)
	Props.pin(_bars, Control.PRESET_TOP_LEFT)
	_title = Props.label(self, Control.PRESET_CENTER_TOP, 32)
	_hint = Props.label(self, Control.PRESET_CENTER_TOP, 17)
	_hint.position.y += 46.0
	_note = Props.label(self, Control.PRESET_TOP_RIGHT)


func _process(_delta: float) -> void:
	_note.text = "Capped at %d frames a second" % Engine.max_fps if Engine.max_fps else ""
	for bar: ProgressBar in _bars.get_children():
		var target: CombatTarget3D = instance_from_id(bar.get_meta("target"))
		if target:
			bar.value = target.hp
		else:
			bar.queue_free()


## A banner that `stays` is up until the next one.
func announce(title: String, hint: String, stays: bool) -> void:
	if _fade:
		_fade.kill()
	_title.text = title
	_hint.text = hint
	if not stays:
		_fade = create_tween()
		_fade.tween_callback(announce.bind("", "", true)).set_delay(BANNER_SECONDS)


func add_bar(duelist: Duelist, color: Color) -> void:
	var bar := ProgressBar.new()
	bar.custom_minimum_size = Vector2(duelist.target.max_hp * 2.2, 22.0)
	bar.size_flags_horizontal = Control.SIZE_SHRINK_BEGIN
	bar.max_value = duelist.target.max_hp
	bar.show_percentage = false
	bar.set_meta("target", duelist.target.get_instance_id())
	var fill := StyleBoxFlat.new()
	fill.bg_color = color
	bar.add_theme_stylebox_override("fill", fill)
	Props.label(bar, Control.PRESET_CENTER_LEFT, 14).text = duelist.target.display_name
	_bars.add_child(bar)
