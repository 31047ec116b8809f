extends "res://tests/wrap/wrap_test.gd"
## Seeded random walks among every kind of collider, checked with the engine's own rays.

const ROOM := Vector3(6, 1.5, 6)
const STEPS := 200


func _is_free(from: Vector3, to: Vector3) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = 0.3
	query.transform.origin = to
	var space := get_world_3d().direct_space_state
	var ray := PhysicsRayQueryParameters3D.create(from, to)
	return space.intersect_shape(query, 1).is_empty() and space.intersect_ray(ray).is_empty()


## Heads for one random goal after another, and turns aside from what is in the way.
func _wander(random: RandomNumberGenerator, centre: Vector3) -> Array[Vector3]:
	var trail: Array[Vector3] = [centre + Vector3(7, 0, 0)]
	var goal := trail[0]
	for step in STEPS:
		var here := trail[-1]
		if step % 25 == 0 or here.distance_to(goal) < 1.0:
			goal = (
				centre
				+ ROOM * (Vector3(random.randf(), random.randf(), random.randf()) * 2 - Vector3.ONE)
			)
		for turn in 8:
			var next := here + here.direction_to(goal).rotated(Vector3.UP, turn * TAU / 8) * 0.5
			if absf(next.y) <= ROOM.y and _is_free(here, next):
				trail.append(next)
				break
	return trail


## Returns the most bends seen.
func _walk_and_retrace(random: RandomNumberGenerator, centre: Vector3) -> int:
	var trail := _wander(random, centre)
	var end := anchor(trail[0])
	var leash := wrapping(anchor(centre + Vector3(8, 0, 0)), end, 1000.0)
	var back := trail.duplicate()
	back.reverse()
	var most := 0
	for point in trail + back:
		end.position = point
		await ticks(1)
		most = maxi(most, bends(leash))
		if not check(not is_pierced(leash), "seed %d at %s" % [random.seed, point]):
			break
	equal(bends(leash), 0, "seed %d" % random.seed)
	leash.free()
	return most


func test_no_span_is_blocked_and_retracing_leaves_no_bend() -> void:
	var random := RandomNumberGenerator.new()
	var total := 0
	for walk in 2:
		random.seed = walk
		# The second walk is a kilometre out, where 32-bit positions are coarse.
		var centre := Vector3(1000.0 * walk, 0, 0)
		var posts: Array[Node3D] = []
		for kind in PILLAR_KINDS + PILLAR_KINDS:
			var spot := Vector3(random.randf_range(-5, 5), 0, random.randf_range(-5, 5))
			posts.append(pillar(kind, centre + spot))
			posts[-1].rotation.y = random.randf() * TAU
		await ticks(2)
		total += await _walk_and_retrace(random, centre)
		for post in posts:
			post.free()
	above(total, 20, "the walks must wrap something")
