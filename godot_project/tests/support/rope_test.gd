@tool
class_name RopeTest
extends LeashTest
## Scene builders and measures for the rope tests. Everything built is a child of the test.

const G := 9.8
## Part of the warning for a rope that snaps in its first second with nobody listening.
const EARLY_SNAP := "A handler on `broke` silences this"
const RATES := [30, 60, 240]

var _lanes := 0


## A fresh place, far enough from the others for scenes to run side by side.
func lane(spacing := 12.0) -> Vector3:
	_lanes += 1
	return Vector3(0, 0, spacing * (_lanes - 1))


func anchor(at := Vector3.ZERO) -> Marker3D:
	return place(Marker3D.new(), at)


## An undamped sphere that collides with nothing.
func ball(at: Vector3, mass := 1.0, gravity := true) -> RigidBody3D:
	var body := RigidBody3D.new()
	var sphere := SphereShape3D.new()
	sphere.radius = 0.25
	add_shape(body, sphere)
	body.mass = mass
	body.gravity_scale = 1.0 if gravity else 0.0
	body.collision_layer = 0
	body.collision_mask = 0
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return place(body, at)


## A cube with the engine's default damping and friction.
func crate(at: Vector3, mass := 10.0, size := 1.0) -> RigidBody3D:
	var body := RigidBody3D.new()
	add_box(body, Vector3.ONE * size)
	body.mass = mass
	return place(body, at)


func undamped(body: RigidBody3D) -> RigidBody3D:
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return body


func block(at: Vector3, size := Vector3.ONE) -> StaticBody3D:
	return place(add_box(StaticBody3D.new(), size), at)


## A floor whose top is at y = 0.
func ground() -> StaticBody3D:
	return block(Vector3(0, -0.5, 0), Vector3(400, 1, 400))


func animatable(at: Vector3, synced := true) -> AnimatableBody3D:
	var body := AnimatableBody3D.new()
	body.sync_to_physics = synced
	return place(add_box(body, Vector3.ONE * 0.5), at)


## A character whose origin is at its middle, 0.9 m above its feet.
func walker(at: Vector3) -> Walker:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	return place(add_shape(Walker.new(), capsule), at)


func add_box(body: CollisionObject3D, size: Vector3) -> CollisionObject3D:
	var box := BoxShape3D.new()
	box.size = size
	return add_shape(body, box)


func add_shape(body: CollisionObject3D, shape: Shape3D) -> CollisionObject3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	return body


func place(node: Node3D, at: Vector3, parent: Node = self) -> Node3D:
	node.position = at
	parent.add_child(node)
	return node


## A default leash, but for `settings`.
func rope(a: Node3D, b: Node3D, length: float, settings := {}) -> Leash:
	var leash := Leash.between(a, b, length)
	for property in settings:
		assert(property in leash, "Leash has no %s" % property)
		leash.set(property, settings[property])
	add_child(leash)
	return leash


## An inextensible leash that never breaks, but for `settings`.
func cable(a: Node3D, b: Node3D, length: float, settings := {}) -> Leash:
	return rope(a, b, length, settings.merged({inextensible = true, break_force = 0.0}))


func stretch(leash: Leash) -> float:
	return leash.get_span() - leash.max_length


## Collects the first argument of each emission, or true when there is none.
func record(emitted: Signal) -> Array:
	var seen := []
	emitted.connect(func(first = true, _second = null): seen.append(first))
	return seen


## Calls `action` at the start of each tick for `duration` seconds of game time.
func each_tick(duration: float, action: Callable) -> void:
	for _tick in roundi(duration / tick_time()):
		action.call()
		await ticks(1)


## Runs `scene` for all `variants` at once, each in a lane of its own, and again at each other rate.
## It takes the variant, its lane and a label.
func for_each(variants: Array, scene: Callable, rates := RATES, spacing := 12.0) -> void:
	for rate in rates:
		await use_tick_rate(rate)
		var left := [variants.size()]
		var run := func(variant):
			await scene.call(variant, lane(spacing), "%s at %d Hz" % [variant, rate])
			left[0] -= 1
		variants.map(func(variant): run.call(variant))
		while left[0] > 0:
			await ticks(1)
		await clear()


## A reading for each tick.
func readings(duration: float, read: Callable) -> Array:
	var values := []
	await ticks(1)
	await each_tick(duration, func(): values.append(read.call()))
	return values


## The largest of those, or NaN if any is.
func peak(duration: float, read: Callable) -> float:
	var values := await readings(duration, read)
	return NAN if values.any(is_nan) else values.max()


func average(duration: float, read: Callable) -> float:
	var values := await readings(duration, read)
	return values.reduce(func(sum, value): return sum + value) / values.size()


func tick_time() -> float:
	return Engine.time_scale / Engine.physics_ticks_per_second


func use_tick_rate(hertz: int) -> void:
	set_tick_rate(hertz)
	await frames(2)
	await ticks(1)


## Frees the node now, or at the end of the frame.
func destroy(node: Node, now: bool) -> void:
	if now:
		node.free()
	else:
		node.queue_free()


## Frees everything built so far.
func clear() -> void:
	for child in get_children():
		child.queue_free()
	_lanes = 0
	await ticks(2)
