extends RopeTest
## Inextensible ropes on bodies that touch the world.


## The largest stretch of all, and the largest after `settling` seconds.
func stretches(leash: Leash, settling: float, duration: float, step: Callable) -> Array:
	var worst := [0.0, 0.0]
	for tick in roundi(duration * 60.0):
		step.call()
		await ticks(1)
		worst[0] = maxf(worst[0], stretch(leash))
		if tick > settling * 60.0:
			worst[1] = maxf(worst[1], stretch(leash))
	return worst


func sled(at: Vector3, mass: float) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	return undamped(place(add_box(body, Vector3(1.5, 0.4, 1.5)), at + Vector3(0, 0.2, 0)))


func test_a_dragged_load_does_not_stretch_the_rope():
	ground()
	var puller := anchor(Vector3(4, 0.2, 0))
	var leash := cable(puller, sled(Vector3.ZERO, 100.0), 5.0)
	await ticks(10)
	var worst := await stretches(leash, 1.0, 4.0, func(): puller.position.x += 5.0 / 60.0)
	below(worst[0], 0.01, "peak")
	below(worst[1], 0.001, "steady")
	within(leash.node_b.linear_velocity.x, 5.0, 0.02)


func test_a_light_body_on_a_ledge_holds_a_heavy_one():
	block(Vector3(0, -0.5, 0), Vector3(4, 1, 4))
	var leash := cable(sled(Vector3.ZERO, 1.0), ball(Vector3(0, -4.8, 0), 100.0), 5.0)
	var worst := await stretches(leash, 1.0, 4.0, func(): pass)
	below(worst[0], 0.01, "peak")
	below(worst[1], 0.001, "steady")
	within(leash.get_tension(), 100.0 * G, 0.02)


func test_a_light_body_on_a_moving_platform_holds_a_heavy_one():
	var lift := place(add_box(AnimatableBody3D.new(), Vector3(4, 1, 4)), Vector3(0, -0.5, 0))
	var leash := cable(sled(Vector3.ZERO, 1.0), ball(Vector3(0, -4.8, 0), 20.0), 5.0)
	await seconds(0.5)
	var worst := await stretches(leash, 1.0, 3.0, func(): lift.position.y += 0.5 / 60.0)
	below(worst[1], 0.002)
	within(leash.get_tension(), 20.0 * G, 0.05)


func test_a_light_body_on_a_heavy_dynamic_one_holds_a_load():
	block(Vector3(0, -0.9, 0), Vector3(4, 1, 4))
	sled(Vector3(0, -0.4, 0), 200.0)
	var leash := cable(sled(Vector3.ZERO, 5.0), ball(Vector3(0, -4.8, 0), 50.0), 5.0)
	var worst := await stretches(leash, 1.5, 4.0, func(): pass)
	below(worst[1], 0.002)
	within(leash.get_tension(), 50.0 * G, 0.05)


func truck(at: Vector3) -> VehicleBody3D:
	var vehicle := add_box(VehicleBody3D.new(), Vector3(1.8, 0.6, 4))
	vehicle.mass = 1200.0
	for corner in [
		Vector3(1, 0, 1.4), Vector3(-1, 0, 1.4), Vector3(1, 0, -1.4), Vector3(-1, 0, -1.4)
	]:
		var wheel := VehicleWheel3D.new()
		wheel.use_as_traction = true
		wheel.suspension_stiffness = 50.0
		wheel.damping_compression = 4.0
		wheel.damping_relaxation = 5.0
		place(wheel, corner + Vector3(0, -0.1, 0), vehicle)
	return place(vehicle, at + Vector3(0, 0.7, 0))


func test_one_vehicle_tows_another():
	ground()
	var towing := truck(Vector3(0, 0, 8))
	var towed := truck(Vector3.ZERO)
	var leash := cable(
		towing, towed, 5.0, {offset_a = Vector3(0, 0, -2), offset_b = Vector3(0, 0, 2)}
	)
	await seconds(1.0)
	towing.engine_force = 1000.0
	var worst := await stretches(leash, 0.0, 6.0, func(): pass)
	below(worst[0], 0.02)
	near(leash.get_span(), 5.0, 0.02)
	above(towed.position.z, 10.0)


func test_contact_reports_are_borrowed_only_while_needed():
	var load := ball(Vector3(0, -1, 0))
	load.max_contacts_reported = 2
	var leash := cable(anchor(), load, 5.0)
	var reported := func(): return PhysicsServer3D.body_get_max_contacts_reported(load.get_rid())
	await ticks(5)
	equal(reported.call(), 2)
	await seconds(1.2)
	above(reported.call(), 2)
	equal(load.max_contacts_reported, 2)
	leash.dispose()
	equal(reported.call(), 2)
