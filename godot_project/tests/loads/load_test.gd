class_name LoadTest
extends RopeTest
## Builds loads out of several bodies. Only those that are `solid` collide with each other.


func part(mass: float, at: Vector3, size := Vector3.ONE * 0.4, damp := 0.5) -> RigidBody3D:
	var body: RigidBody3D = undamped(add_box(RigidBody3D.new(), size))
	body.mass = mass
	body.linear_damp = damp
	body.angular_damp = damp
	body.collision_layer = 0
	return place(body, at)


func solid(mass: float, at: Vector3, size := Vector3.ONE * 0.4, damp := 0.5) -> RigidBody3D:
	var body := part(mass, at, size, damp)
	body.collision_layer = 1
	return body


## `b` may be null, for the world.
func join(joint: Joint3D, a: Node, b: Node, at: Vector3, settings := {}) -> Joint3D:
	for property in settings:
		assert(property in joint, "%s has no %s" % [joint.get_class(), property])
		joint.set(property, settings[property])
	place(joint, at)
	joint.node_a = a.get_path() if a else NodePath()
	joint.node_b = b.get_path() if b else NodePath()
	return joint


func pin(a: Node, b: Node, at: Vector3) -> Joint3D:
	return join(PinJoint3D.new(), a, b, at)


## A deck of 1.6 m square, on an upright rope of 2 m at each corner.
func pallet(mass: float, at: Vector3, settings := {}) -> Dictionary:
	var deck := solid(mass, at, Vector3(1.6, 0.1, 1.6))
	var ropes := []
	for corner in [Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)]:
		var hook := anchor(at + corner * 0.75 + Vector3.UP * 2.0)
		ropes.append(cable(hook, deck, 2.0, settings.merged({offset_b = corner * 0.75})))
	return {deck = deck, ropes = ropes}


func most_stretch(ropes: Array) -> float:
	return ropes.map(stretch).max()


func total_tension(ropes: Array) -> float:
	return ropes.reduce(func(sum, leash): return sum + leash.get_tension(), 0.0)


func top_speed(bodies: Array) -> float:
	return bodies.map(func(body): return body.linear_velocity.length()).max()


func all_sleep(bodies: Array) -> bool:
	var sleeps := func(body):
		return PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_SLEEPING)
	return bodies.all(sleeps)


## The most that anything can sink in the one tick for which the engine has yet to report it.
func unseen_fall() -> float:
	return 2.0 * G * tick_time() * tick_time() + 0.005
