extends LoadTest
## Seeded scenes of ropes, guides, joints and cargo, which must never gain energy.

## A body that turns or moves more in a tick (rad or m) is being whipped.
const WHIP := 0.25

var random := RandomNumberGenerator.new()
## How far from hanging still a scene starts, up to 1.
var wildness := 1.0


func total_energy(bodies: Array) -> float:
	var energy := 0.0
	for body in bodies:
		# Each is a 0.5 m cube, and the engine's velocity lags its position by half a tick.
		var velocity: Vector3 = body.linear_velocity
		var centre: Vector3 = body.transform * body.center_of_mass - velocity / 120.0
		var spinning: float = body.angular_velocity.length_squared() * body.inertia.x
		energy += body.mass * (0.5 * velocity.length_squared() + G * centre.y) + 0.5 * spinning
	return energy


func point(size: float) -> Vector3:
	return Vector3(random.randf() - 0.5, random.randf() - 0.5, random.randf() - 0.5) * size


## Only scenes at a positive x meet the floor.
func random_body(at: Vector3, has_floor: bool) -> RigidBody3D:
	var body := undamped(crate(at, 0.05 * pow(4000.0, random.randf()), 0.5))
	body.position.y = maxf(body.position.y, 0.5)
	body.inertia = Vector3.ONE * body.mass / 24.0
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = point(0.2)
	body.collision_layer = 0
	body.collision_mask = int(has_floor)
	return body


func tie(a: Node3D, b: Node3D) -> void:
	var settings := {
		offset_a = point(0.5 * wildness), offset_b = point(0.5 * wildness), break_force = 0.0
	}
	settings.inextensible = random.randf() < 0.5
	settings.stiffness = 400.0 * pow(10.0, random.randf() * 4.0)
	if random.randf() < 0.2:
		settings.guides = [anchor((a.position + b.position) / 2.0 + point(2.0))]
	var leash := rope(a, b, 1.0, settings)
	leash.max_length = leash.get_span() * random.randf_range(1.0, 1.0 + 0.2 * wildness)


func random_scene(at: Vector3) -> Array:
	wildness = 1.0 if at.z < 0.0 else 0.15
	var nodes: Array = [anchor(at)]
	var others := []
	for index in random.randi_range(2, 7):
		var parent: Node3D = nodes[random.randi() % nodes.size()]
		var body := random_body(
			parent.position + point(3.0 * wildness) + Vector3.DOWN * (1.0 - wildness), at.x > 0.0
		)
		body.axis_lock_linear_z = random.randf() < 0.15
		body.lock_rotation = random.randf() < 0.15
		tie(parent, body)
		if nodes.size() > 2 and random.randf() < 0.4:
			tie(nodes[random.randi() % nodes.size()], body)
		nodes.append(body)
		if random.randf() < 0.2:
			others.append(random_body(body.position + point(1.0), at.x > 0.0))
			pin(body, others[-1], (body.position + others[-1].position) / 2.0)
		elif random.randf() < 0.2:
			others.append(random_body(body.position + Vector3.UP * 0.5, at.x > 0.0))
			for it in [body, others[-1]]:
				it.collision_layer = 2 << index
				it.collision_mask |= 2 << index
	return nodes.slice(1) + others


func is_whipped(body: RigidBody3D) -> bool:
	return (
		LeashAttachable.find_on(body)
		and maxf(body.linear_velocity.length(), body.angular_velocity.length()) * tick_time() > WHIP
	)


func test_random_scenes_gain_no_energy():
	above(await _watch_energy(_scenes(20, 50), 360), 5, "enough scenes have no whip")


## Two of these pin a heavy body to a light one that has a locked axis.
func test_random_scenes_with_locked_axes_gain_no_energy():
	above(await _watch_energy(_scenes(21, 50), 360), 5, "enough scenes have no whip")


## This scene's cargo tips with more contacts than it has freedoms. Each copy rounds differently.
func test_tipping_cargo_among_pinned_loads_gains_no_energy():
	_scenes(20, 29)
	for child in get_children():
		child.queue_free()
	var state := random.state
	var copies := []
	for index in 16:
		random.state = state
		copies.append(random_scene(Vector3(1, 3, 100 + 5 * index)))
	await _watch_energy(copies, 30)


func _scenes(first_seed: int, count: int) -> Array:
	random.seed = first_seed
	return range(count).map(func(i): return random_scene(Vector3(i % 2, 3, 10 * (i - 24))))


## Returns how many scenes had no whip.
func _watch_energy(scenes: Array, tick_count: int) -> int:
	ground()
	var starts := scenes.map(total_energy)
	var limits := scenes.map(func(_scene): return 0.2)
	for _tick in tick_count:
		await ticks(1)
		for index in scenes.size():
			var mass: float = scenes[index].reduce(func(sum, body): return sum + body.mass, 0.0)
			var gain: float = (total_energy(scenes[index]) - starts[index]) / mass
			if scenes[index].any(is_whipped):
				limits[index] = 2.0
			below(gain, limits[index], "J/kg in scene %d" % index)
	return limits.count(0.2)
