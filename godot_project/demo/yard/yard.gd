extends Node3D
## The hotbar, and the tension of the ropes in hand. The player's LeashArtifact does the rest.

const QuickSave := preload("quick_save.gd")

@export var artifact: LeashArtifact

var _ropes_shown := 0

@onready var _hud: DemoHud = %Hud


func _ready() -> void:
	(%Grounds as NavigationRegion3D).bake_navigation_mesh(false)
	artifact.leash_created.connect(_on_leash_created)
	_hud.add_control("F5 / F9", "Quick-save / quick-load")
	_equip(true)
	_set_flow(artifact.click_flow)


func _process(_delta: float) -> void:
	var held := artifact.get_held_leashes()
	for index in held.size():
		var tension := held[index].get_tension()
		var text := "Rope %d: %d N" % [index + 1, tension]
		_hud.set_line("rope %d" % index, text, tension / held[index].break_force)
	for index in range(held.size(), _ropes_shown):
		_hud.remove_line("rope %d" % index)
	_ropes_shown = held.size()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_1:
			_equip(true)
		KEY_2:
			_equip(false)
		KEY_F5:
			_hud.notify(QuickSave.save(self, artifact.equipped))
		KEY_F9:
			_hud.notify(QuickSave.restore(self, _equip))
		KEY_F:
			var collects := artifact.click_flow == LeashArtifact.FLOW_COLLECT
			_set_flow(LeashArtifact.FLOW_TIE if collects else LeashArtifact.FLOW_COLLECT)


func _equip(equipped: bool) -> void:
	artifact.equipped = equipped
	artifact.visible = equipped
	%ToolSlot.button_pressed = equipped
	%HandsSlot.button_pressed = not equipped


func _set_flow(flow: int) -> void:
	artifact.click_flow = flow
	var collects := flow == LeashArtifact.FLOW_COLLECT
	_hud.set_line(&"flow", "Clicks collect leashes" if collects else "Every second click ties")


func _on_leash_created(leash: Leash) -> void:
	leash.broke.connect(_on_leash_broke)


func _on_leash_broke(_position: Vector3, tension: float) -> void:
	_hud.notify("Snapped at %d N" % tension)
