extends DemoTest

const G := 9.8


func test_the_dog_winds_its_lead_round_the_tree_and_unwinds_it():
	await open(DemoMenu.SCENES["Dog round a tree"])
	var dog: Node3D = part("Dog")
	check(await pilot.until(func(): return scene.direction < 0.0, 15.0), "winds up")
	above(figure(&"bends"), 8)
	# What is left of the lead, and the trunk's radius.
	below(dog.position.length(), scene.LEAST_LEAD + 0.35)
	check(await pilot.until(func(): return figure(&"bends") == 0, 15.0), "unwinds")
	near(figure(&"left"), part("Lead").max_length, 0.05)
	await pilot.hold(KEY_SPACE)
	equal(scene.direction, 1.0)


func test_the_zip_line_carries_the_player_to_the_sand():
	await open(DemoMenu.SCENES["Zip line"])
	var player: CharacterBody3D = part("Player")
	await pilot.hold(KEY_E)
	check(scene.is_riding())
	pilot.key(KEY_W, true)
	check(
		await pilot.until(func(): return figure(&"tension") > 0.5, 3.0), "the line takes the weight"
	)
	pilot.key(KEY_W, false)
	await ticks(5)
	var height := player.position.y
	var speed := player.velocity.length()

	check(await pilot.until(func(): return player.position.z < -10.0, 8.0))
	check(not player.is_on_floor())
	var free_fall := sqrt(speed * speed + 2.0 * G * (height - player.position.y))
	within(player.velocity.length(), free_fall, 0.01, "the ride has no friction")
	check(await pilot.until(player.is_on_floor, 4.0))
	check(not scene.is_riding())
	near(player.position, scene.get_node("Sand").position, 5.0)


func test_a_thousand_ropes_swing_and_are_counted():
	await open(DemoMenu.SCENES["A thousand ropes"])
	equal(figure(&"ropes"), 1000)
	equal(figure(&"awake"), 1000)
	above(figure(&"solver"), 0.0)
	await pilot.hold(KEY_SPACE)
	var stretches := []
	var speeds := []
	for pendulum in part("Pendulums").get_children():
		var leash: Leash = pendulum.get_node("Leash")
		stretches.append(absf(leash.get_span() - leash.max_length))
		speeds.append(pendulum.get_node("Bob").linear_velocity.length())
	below(stretches.max(), 0.001)
	# Under 0.15 s after a new start, at an acceleration of g·sin(angle).
	above(speeds.min(), 0.1)
	below(speeds.max(), 0.15 * G * sin(scene.START_ANGLE))
