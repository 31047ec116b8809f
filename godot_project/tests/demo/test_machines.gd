extends DemoTest

const G := 9.8


func test_the_crane_holds_hoists_and_wrecks():
	await open(DemoMenu.SCENES["Crane"])
	var cable: Leash = part("Cable")
	var ball: RigidBody3D = part("Ball")
	await seconds(1.0)
	within(figure(&"tension") * 1000.0, ball.mass * G, 0.01)
	equal(figure(&"bricks"), 0, "the wall stands by itself")
	var height := ball.position.y
	await pilot.hold(KEY_E, 0.5)
	await seconds(0.5)
	near(ball.position.y - height, 0.5 * scene.HOIST_SPEED, 0.3)
	await pilot.hold(KEY_A, 3.0)
	await seconds(1.5)
	above(figure(&"bricks"), 10)
	below(cable.get_span() - cable.max_length, 0.01)
	near(part("Jib").position.y, 12.6, 1e-4, "the load does not drag the jib")


func test_the_crane_carries_loose_cargo_and_a_ragdoll():
	await open(DemoMenu.SCENES["Crane"])
	await seconds(3.0)
	within(figure(&"pallet"), 322.0 * G, 0.01)
	var sum := 0.0
	for _tick in 180:
		await ticks(1)
		sum += figure(&"dummy")
	within(sum / 180.0, 70.0 * G, 0.02)
	pilot.key(KEY_D, true)
	for _tick in 240:
		await ticks(1)
		for cable in [part("PalletCable"), part("DummyRope")]:
			# The jib has made its next move already.
			var move: float = cable.node_a.position.z * scene.SLEW_SPEED / 60.0
			below(cable.get_span() - cable.max_length, move)
	for box in part("Pallet").get_node("Cargo").get_children():
		above(part("Pallet").get_node("Deck").to_local(box.global_position).y, 0.45)


func test_the_truck_winches_the_wreck_and_tows_it_to_the_garage():
	await open(DemoMenu.SCENES["Tow truck"])
	var cable: Leash = part("Cable")
	var start: Vector3 = part("Wreck").position
	pilot.key(KEY_SPACE, true)
	await pilot.hold(KEY_E, 2.0)
	pilot.key(KEY_SPACE, false)
	above(part("Wreck").position.z - start.z, 0.5, "winched")

	var stretches := []
	var arrives := func():
		stretches.append(cable.get_span() - cable.max_length)
		return scene.delivered
	pilot.key(KEY_W, true)
	check(await pilot.until(arrives, 12.0), "the wreck is at %s" % part("Wreck").position)
	below(stretches.max(), 0.02)


func test_each_tackle_divides_the_pull_and_the_lift_by_its_parts():
	await open(DemoMenu.SCENES["Block and tackle"])
	var tackles := part("Tackles").get_children()
	await seconds(0.5)
	var heights := tackles.map(func(tackle): return tackle.get_node("Load").position.y)
	await pilot.hold(KEY_E, 1.5)
	await seconds(1.0)
	var hauled: float = tackles[0].get_node("Load").position.y - heights[0]
	near(hauled, 1.5 * scene.HAUL_SPEED, 0.3)
	for index in 3:
		var parts: int = [1, 2, 4][index]
		within(figure("pull %d" % parts), 100.0 * G / parts, 0.02)
		within(tackles[index].get_node("Load").position.y - heights[index], hauled / parts, 0.02)
