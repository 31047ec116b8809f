extends Node3D
## What Leash.intersect_ray costs a script, among 1,000 taut and moving ropes.

const Report := preload("res://bench/report.gd")
const Stages := preload("res://bench/stages.gd")

const ROPES := 1000
const RAYS := 1000
const TICKS := 9
## In m: the leash tool's default range and rope_aim_radius.
const REACH := 30.0
const RADIUS := 0.1


## One round. As in the other cases the fastest tick counts. The first ray of a tick also lists the
## ropes' boxes: it is part of the mean, and is shown alone too.
func measure(report: Report) -> void:
	var scene := Node3D.new()
	add_child(scene)
	var pairs := Stages.orbiting(scene, ROPES)
	for pair in pairs:
		scene.add_child(Leash.between(pair[0], pair[1], Stages.LENGTH))
	var world := get_world_3d()
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var means: Array[float] = []
	var firsts: Array[float] = []
	for tick in 20 + TICKS:
		await get_tree().physics_frame
		if tick < 20:
			continue
		# From above head height, every other ray at a rope, and the rest a metre over one.
		var starts := PackedVector3Array()
		var ends := PackedVector3Array()
		for index in RAYS:
			var pair := pairs[dice.randi() % ROPES]
			var aim: Vector3 = (
				(pair[0].position + pair[1].position) / 2.0 + Vector3.UP * (index % 2)
			)
			starts.append(aim + Vector3(10, 2, 0).rotated(Vector3.UP, dice.randf() * TAU))
			ends.append(starts[-1] + starts[-1].direction_to(aim) * REACH)
		var started := _now()
		var hits := Leash.intersect_ray(world, starts[0], ends[0], RADIUS).size()
		firsts.append(_now() - started)
		for index in range(1, RAYS):
			hits += Leash.intersect_ray(world, starts[index], ends[index], RADIUS).size()
		means.append((_now() - started) / RAYS)
		# A hit has three entries.
		if hits < 3 * RAYS / 2.0:
			push_error("A ray missed its rope.")
	report.add_shot("rope ray", means.min())
	report.add_shot("rope ray, first of a tick", firsts.min())
	scene.free()


func _now() -> float:
	return ClassDB.class_call_static("BenchFloor", "thread_usec")
