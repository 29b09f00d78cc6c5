class_name CombatHud
extends Control
## Reticles, the info panel, the quick weapon menu and the start menu.

signal left

var _hero: Hero
var _panel := TargetInfoPanel.new()
var _reticles := TargetReticles.new()
var _quick_menu: PlateMenu
var _start_menu := PlateMenu.new(["Resume", "Leave the room"], 2, 200.0)
var _status: Label


func _init(hero: Hero) -> void:
	_hero = hero
	process_mode = PROCESS_MODE_ALWAYS
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)


func _ready() -> void:
	var titles: PackedStringArray = []
	for weapon_type: int in _hero.weapons.WEAPON_TYPE_CONFIGS:
		titles.append(_hero.weapons.get_weapon_name(weapon_type).capitalize())
	_quick_menu = PlateMenu.new(titles, 5, 180.0)
	_quick_menu.equipped = 0
	_reticles.targeter = _hero.targeter
	_panel.targeter = _hero.targeter
	_panel.quick_menu = _quick_menu
	for control: Control in [_reticles, _panel, _quick_menu, _start_menu]:
		add_child(control)
	Props.pin(_quick_menu, PRESET_BOTTOM_LEFT)
	Props.pin(_start_menu, PRESET_CENTER)
	_quick_menu.hide()
	_start_menu.hide()
	_quick_menu.chosen.connect(_on_weapon_chosen)
	_start_menu.chosen.connect(_on_start_menu_chosen)
	_status = Props.label(self, PRESET_TOP_LEFT, 20)


func _process(_delta: float) -> void:
	var technique := "\nTechnique ready" if _hero.targeter.extended_count > 0 else ""
	_status.text = "%s   HP %d%s" % [_hero.weapon_name().capitalize(), _hero.target.hp, technique]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel") and _quick_menu.visible:
		_quick_menu.hide()
	elif event.is_action_pressed("start_menu"):
		_show_start_menu(not _start_menu.visible)
	elif event.is_action_pressed("quick_weapon") and not _start_menu.visible:
		_quick_menu.visible = not _quick_menu.visible
	else:
		return
	accept_event()


func is_panel_showing() -> bool:
	return _panel.is_showing()


func _show_start_menu(open: bool) -> void:
	_start_menu.visible = open
	_reticles.visible = not open
	_quick_menu.hide()
	get_tree().paused = open
	if open:
		_panel.hide_for_menu()
	else:
		_panel.restore_after_menu()


func _on_weapon_chosen(index: int) -> void:
	_hero.equip(_hero.weapons.WEAPON_TYPE_CONFIGS.keys()[index])
	_quick_menu.equipped = index
	_quick_menu.hide()


func _on_start_menu_chosen(index: int) -> void:
	_show_start_menu(false)
	if index == 1:
		left.emit()
