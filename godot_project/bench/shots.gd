extends Node3D
## What a wrapping grapple's shot at the ground costs, on a box and on a big trimesh.

const Report := preload("res://bench/report.gd")
const Stages := preload("res://bench/stages.gd")

const SHOTS := 21
const SHOT_FRAMES := 4
## Real time between shots, in ms: a quick player's.
const PAUSE := 250

var _faces := PackedVector3Array()
var _player := AnimatableBody3D.new()
var _grapple := LeashGrapple.new()


func _ready() -> void:
	_player.sync_to_physics = false
	_grapple.wrap_around_corners = true
	_grapple.target_group = &""
	_grapple.hold_to_swing = false
	_player.add_child(_grapple)
	add_child(_player)
	_faces = Stages.hills()


## One round, on a trimesh that no rope has seen.
func measure(report: Report) -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(2 * Stages.HILLS_REACH, 0.8, 2 * Stages.HILLS_REACH)
	var hills := ConcavePolygonShape3D.new()
	hills.set_faces(_faces)
	report.add_shot("shot, box", Report.median(await _shoot_at(box)))
	var costs := await _shoot_at(hills)
	report.add_shot("first shot, trimesh", costs[0])
	report.add_shot("shot, trimesh", Report.median(costs.slice(1)))


## Each shot is somewhere new, and 12 m long. Its cost (µs) is net of as many frames with no rope.
func _shoot_at(shape: Shape3D) -> Array[float]:
	var ground := StaticBody3D.new()
	ground.shape_owner_add_shape(ground.create_shape_owner(ground), shape)
	add_child(ground)
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var costs: Array[float] = []
	for _shot in SHOTS:
		var spot := Vector3(dice.randf_range(-200, 200), 0.4, dice.randf_range(-200, 200))
		_player.position = spot + Vector3(12, 3, 0).rotated(Vector3.UP, dice.randf() * TAU)
		OS.delay_msec(PAUSE)
		await _time(func() -> void: pass)
		var idle := await _time(func() -> void: pass)
		costs.append(await _time(_grapple.attach_to.bind(ground, spot)) - idle)
		if not _grapple.is_attached():
			push_error("A shot missed.")
		_grapple.release()
	ground.free()
	return costs


## The main thread's CPU time (µs) for an action and the frames after it, while the player runs.
func _time(action: Callable) -> float:
	await get_tree().physics_frame
	var started: float = ClassDB.class_call_static("BenchFloor", "thread_usec")
	action.call()
	for _frame in SHOT_FRAMES:
		_player.position.x += 0.1
		await get_tree().physics_frame
	return ClassDB.class_call_static("BenchFloor", "thread_usec") - started
