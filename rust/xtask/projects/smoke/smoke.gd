extends Node3D
## A user's first project: hangs a weight on a leash, then plays the scenes that ship.

const LENGTH := 2.0
const MASS := 10.0
const GRAVITY := 9.8
const SETTLING_TICKS := 360
const EXAMPLE_TICKS := 30


func _ready() -> void:
	var holds := await _hang_a_weight()
	if "examples" in OS.get_cmdline_user_args():
		await _try_resources("res://addons/leash/")
	if holds:
		print("the leash holds")
	get_tree().quit()


func _hang_a_weight() -> bool:
	var weight := RigidBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	weight.add_child(collider)
	weight.mass = MASS
	weight.position.y = -LENGTH
	var hook := Marker3D.new()
	add_child(weight)
	add_child(hook)
	var leash := Leash.between(hook, weight, LENGTH)
	add_child(leash)
	await _ticks(SETTLING_TICKS)

	var stretch := -weight.position.y - LENGTH
	var expected: float = MASS * GRAVITY / leash.stiffness
	var holds := absf(stretch - expected) < 0.01 * expected
	if not holds:
		push_error("The rope stretched by %s m, not %s m." % [stretch, expected])
	weight.queue_free()
	return holds


## Whatever depends on a file outside the addon logs an error here.
func _try_resources(folder: String) -> void:
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			await _try_resources(folder + entry)
		elif entry.get_extension() in ["tscn", "tres"] and "/editor/" not in folder:
			var scene := load(folder + entry) as PackedScene
			if scene != null:
				await _play(scene.instantiate())


func _play(node: Node) -> void:
	add_child(node)
	await _ticks(EXAMPLE_TICKS)
	if is_instance_valid(node):  # An effect frees itself.
		node.queue_free()
	await _ticks(2)


func _ticks(count: int) -> void:
	for _tick in count:
		await get_tree().physics_frame
