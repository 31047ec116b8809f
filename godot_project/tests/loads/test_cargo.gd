extends LoadTest
## Ropes on bodies that carry loose ones.


## `side`² boxes in each layer, of `mass` in all.
func _stack(deck: Node3D, side: int, layers: int, mass: float) -> Array:
	var size := minf(0.4, 1.4 / side - 0.02)
	var boxes := []
	for index in side * side * layers:
		var cell := (
			Vector3(index % side, 0, index / side % side) - Vector3(0.5, 0, 0.5) * (side - 1)
		)
		var up := Vector3.UP * (0.05 + size * (0.5 + index / (side * side)))
		var each := mass / (side * side * layers)
		boxes.append(solid(each, deck.position + cell * (size + 0.02) + up, Vector3.ONE * size))
	return boxes


func test_a_pallet_carries_its_cargo_and_sleeps():
	await for_each([[1, 1], [2, 1], [2, 2], [3, 1]], _hang_a_pallet)


func _hang_a_pallet(shape, at, label):
	var it := pallet(3.0, at)
	var bodies: Array = _stack(it.deck, shape[0], shape[1], 180.0) + [it.deck]
	below(await peak(6.0, most_stretch.bind(it.ropes)), 4.0 * unseen_fall(), label)
	within(total_tension(it.ropes), 183.0 * G, 0.01, label)
	check(all_sleep(bodies), label)
	it.ropes.map(func(leash): leash.reel_to(1.0, 0.5))
	# The winch starts at 6 m/s².
	below(await peak(2.5, total_tension.bind(it.ropes)), 1.1 * 183.0 * (G + 6.0), label)
	near(it.deck.position, at + Vector3.UP, 0.01, label)
	below(top_speed(bodies), 0.02, label)


func test_a_pallet_on_soft_ropes_sleeps_with_its_cargo():
	var it := pallet(30.0, Vector3.ZERO, {inextensible = false, damping = 100.0})
	var bodies: Array = _stack(it.deck, 2, 1, 20.0) + [it.deck]
	await seconds(8.0)
	within(total_tension(it.ropes), 50.0 * G, 0.01)
	for _tick in 60:
		await ticks(1)
		check(all_sleep(bodies))


func test_cargo_that_goes_takes_its_weight_along_and_adds_no_energy():
	await for_each(["freed", "teleported", "freed asleep", "teleported asleep"], _unload)


func _unload(how, at, label):
	var it := pallet(3.0, at)
	var box: RigidBody3D = _stack(it.deck, 1, 1, 200.0)[0]
	await seconds(3.0 if how.ends_with("asleep") else 0.8)
	if how.begins_with("freed"):
		box.free()
	else:
		box.position += Vector3.RIGHT * 50.0
	below(await peak(0.5, top_speed.bind([it.deck])), 0.05 + G * tick_time(), label)
	within(total_tension(it.ropes), 3.0 * G, 0.02, label)


func test_dropped_cargo_is_caught_within_two_ticks_travel():
	await for_each([0.2, 1.0], _drop_cargo)


func _drop_cargo(height, at, label):
	var it := pallet(10.0, at)
	await seconds(0.2)
	var box := solid(70.0, at + Vector3.UP * (0.25 + height), Vector3.ONE * 0.4, 0.0)
	var speed := sqrt(2.0 * G * height)
	# The engine may let it sink in for one tick, and reports that after the next.
	below(await peak(2.5, most_stretch.bind(it.ropes)), 2.0 * speed * tick_time(), label)
	within(total_tension(it.ropes), 80.0 * G, 0.01, label)
	near(box.position.y, 0.25, 0.03, label)


func test_a_pile_past_the_limit_stays_stable():
	var it := pallet(20.0, Vector3.ZERO)
	var bodies: Array = _stack(it.deck, 5, 3, 300.0) + [it.deck]
	below(await peak(1.0, most_stretch.bind(it.ropes)), 0.1)
	var rattle := func():
		below(most_stretch(it.ropes), 0.1)
		return top_speed(bodies)
	# On a fixed deck, Godot Physics settles this pile at up to 0.5 m/s.
	below(await peak(2.0, rattle), 0.5)
	below(await peak(1.0, top_speed.bind([it.deck])), 0.3)
	above(bodies.map(func(body): return body.position.y).min(), -0.1, "none has fallen off")
	within(await average(1.0, total_tension.bind(it.ropes)), 320.0 * G, 0.05)


func test_a_sled_keeps_its_rider():
	ground().physics_material_override = PhysicsMaterial.new()
	get_child(0).physics_material_override.friction = 0.2
	var sled := solid(4.0, Vector3(0, 0.1, 0), Vector3(2, 0.2, 1), 0.0)
	var rider := solid(100.0, Vector3(0, 0.4, 0), Vector3(0.8, 0.4, 0.6), 0.0)
	var horse := anchor(Vector3(4, 0.1, 0))
	var leash := cable(horse, sled, 3.0, {offset_b = Vector3.RIGHT})
	await seconds(0.5)
	var speed := [0.0]
	var tow := func():
		speed[0] += 1.5 * tick_time()
		horse.position.x += speed[0] * tick_time()
		return leash.get_tension()
	await peak(1.0, tow)
	within(await average(2.0, tow), 104.0 * (1.5 + 0.2 * G), 0.05)
	near(rider.position.x, sled.position.x, 0.05)
	# Godot Physics takes contacts in an order that differs between runs, and is worth 1 cm here.
	near(sled.position.z, 0.0, 0.03, "it runs straight")


func test_a_plank_bridge_bears_a_crate_and_comes_to_rest():
	await for_each([0.0, 0.11], _load_a_bridge, [60, 120])


func _load_a_bridge(link, at, label):
	var planks := []
	var ropes := []
	# Ten planks of 0.5 m, over a gap that is 2% shorter than they and their links.
	var pitch: float = (0.5 + link) * 0.98
	var last: Node3D = anchor(at + Vector3.LEFT * (5.5 * pitch - 0.25))
	for index in 11:
		var middle: Vector3 = at + Vector3.RIGHT * (index - 4.5) * pitch
		var next: Node3D = anchor(middle + Vector3.LEFT * 0.25)
		if index < 10:
			next = solid(4.0, middle, Vector3(0.44, 0.1, 1.2), 1.5)
			planks.append(next)
		for side in [-0.5, 0.5]:
			var ends := {
				offset_a = Vector3(0.25 * signi(index), 0, side),
				offset_b = Vector3(-0.25 * int(index < 10), 0, side)
			}
			ropes.append(cable(last, next, link, ends))
		last = next
	await seconds(3.0)
	var box := solid(100.0, planks[4].position + Vector3.UP * 0.27, Vector3(0.4, 0.4, 0.6), 1.5)
	below(await peak(6.0, top_speed.bind(planks)), sqrt(2.0 * G * 1.0), label)
	below(most_stretch(ropes), 0.002, label)
	below(top_speed(planks), 0.1, label)
	near(box.position.y - planks[4].position.y, 0.25, 0.04, label)
