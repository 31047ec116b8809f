extends "res://addons/leash/examples/rigs/player.gd"
## The first-person rig, played by one peer and only shown on the others.


func _enter_tree() -> void:
	if not is_multiplayer_authority():
		($Head/Camera as Camera3D).current = false
		$Head.set_script(null)


func _ready() -> void:
	var is_own := is_multiplayer_authority()
	set_physics_process(is_own)
	$Hands.set_physics_process(is_own)
	$Overlay.visible = is_own
	$Figure.visible = not is_own
	$Head/Visor.visible = not is_own
