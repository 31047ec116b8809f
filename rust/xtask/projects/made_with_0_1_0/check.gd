extends Node3D
## Plays a level, a style and a save that were written under Leash 0.1.0. Never edit those.

const GRAVITY := 9.8

@onready var level: Node3D = $Level
@onready var leash: Leash = $Level/Leash


func _ready() -> void:
	var style := leash.style
	var material := style.material as ShaderMaterial
	var found := [style.color, style.width, style.shape, material.shader.resource_path]
	var expected := [Color.RED, 0.125, 1, "res://addons/leash/styles/braided.gdshader"]
	found.append_array(
		[leash.max_length, $Level/Chain.style.resource_path, $Level/Player.get("head")]
	)
	expected.append_array([2.0, "res://addons/leash/styles/chain.tres", $Level/Player/Head])

	var result := LeashSave.load_file(level, "res://ropes.json")
	for _tick in 240:
		await get_tree().physics_frame
	found.append_array([result.ok, result.leashes.size(), leash.max_length, leash.style])
	expected.append_array([true, 2, 1.5, style])
	found.append(roundf(leash.get_tension()))
	expected.append(roundf(10.0 * GRAVITY))
	if found == expected:
		print("the leash holds")
	else:
		push_error("Found %s, not %s." % [found, expected])
	get_tree().quit()
