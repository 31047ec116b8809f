extends "res://tests/wrap/wrap_test.gd"
## Two turns round every kind of collider, all at once and side by side.

const SPACING := Vector3(0, 0, 20)
const ANCHOR := Vector3(3, 0, 0)
const LENGTH := 15.0
const RADIUS := 1.5
## Ticks for two turns at 4.7 m/s.
const WINDING_TICKS := 240


func _centre(index: int) -> Vector3:
	return SPACING * (index - 3)


## The rope that it takes to reach an end near +X of the pillar's axis, after two turns.
func _rope_needed(kind: String, end: Vector3) -> float:
	if kind in ["box", "grid_map"]:
		return (
			ANCHOR.distance_to(Vector3(0.5, 0, 0.5)) + 7.0 + end.distance_to(Vector3(0.5, 0, -0.5))
		)
	var needed := 0.5 * (2.0 * TAU + atan2(end.z, end.x))
	for distance in [ANCHOR.length(), end.length()]:
		needed += sqrt(distance * distance - 0.25) - 0.5 * acos(0.5 / distance)
	return needed


func _circle(ends: Array, from: float, to: float) -> void:
	for tick in WINDING_TICKS + 1:
		var spot := on_circle(RADIUS, lerpf(from, to, float(tick) / WINDING_TICKS))
		for index in ends.size():
			if ends[index] is Walker:
				head_for(ends[index], _centre(index) + spot, 6.0)
			else:
				ends[index].linear_velocity = (_centre(index) + spot - ends[index].position) * 60.0
		await ticks(1)


func _tie(make_end: Callable) -> Array[Leash]:
	var leashes: Array[Leash] = []
	for index in PILLAR_KINDS.size():
		pillar(PILLAR_KINDS[index], _centre(index))
		var end: Node3D = make_end.call(_centre(index) + on_circle(RADIUS, 0.0))
		leashes.append(wrapping(anchor(_centre(index) + ANCHOR), end, LENGTH))
	return leashes


## Over two turns, sixteen flat sides save 4 cm, and a true cylinder's facets and clearance add 6.
func _assert_held(leashes: Array[Leash]) -> void:
	for index in leashes.size():
		var kind := PILLAR_KINDS[index]
		near(
			_rope_needed(kind, leashes[index].node_b.position - _centre(index)), LENGTH, 0.07, kind
		)
		near(leashes[index].get_span(), LENGTH, 0.01, kind)
		check(not is_pierced(leashes[index]), kind)


func test_a_character_winds_is_held_and_unwinds() -> void:
	lawn()
	var leashes := _tie(dog_at)
	var dogs := leashes.map(func(leash): return leash.node_b)
	var heard := []
	for leash in leashes:
		leash.wrapped.connect(func(collider, _at): heard.append([leash, "wrapped", collider]))
		leash.unwrapped.connect(func(collider): heard.append([leash, "unwrapped", collider]))
	await _circle(dogs, 0.0, 2.0 * TAU)
	for tick in 120:
		for index in dogs.size():
			head_for(dogs[index], _centre(index) + Vector3(30, 0, 0), 5.0)
		await ticks(1)
	_assert_held(leashes)
	for tick in 90:
		for index in dogs.size():
			head_for(dogs[index], _centre(index) + on_circle(RADIUS, 0.0), 5.0)
		await ticks(1)
	await _circle(dogs, 2.0 * TAU, 0.0)
	for index in leashes.size():
		var leash := leashes[index]
		equal(bends(leash), 0, PILLAR_KINDS[index])
		var own := heard.filter(func(event): return event[0] == leash)
		equal(own.map(func(event): return event[1]), ["wrapped", "unwrapped"], PILLAR_KINDS[index])
		check(own.all(func(event): return event[2].position == _centre(index)), "the collider")


func test_a_rigid_body_pulled_with_800_newtons_is_held() -> void:
	var leashes := _tie(func(at): return ball(at, 80.0, false))
	var bodies := leashes.map(func(leash): return leash.node_b)
	await _circle(bodies, 0.0, 2.0 * TAU)
	for body in bodies:
		body.linear_velocity = Vector3.ZERO
		body.constant_force = Vector3(800, 0, 0)
	await seconds(3.0)
	_assert_held(leashes)
	for index in leashes.size():
		within(leashes[index].get_tension(), 800.0, 0.03, PILLAR_KINDS[index])


func test_the_path_to_a_rigid_body_is_clear_between_ticks_too() -> void:
	pillar("box")
	var body := ball(on_circle(RADIUS, 0.0), 1.0, false)
	var leash := wrapping(anchor(ANCHOR), body, 100.0)
	for tick in 60:
		body.linear_velocity = (on_circle(RADIUS, tick * 0.2) - body.position) * 60.0
		await ticks(1)
		check(not is_pierced(leash), "tick %d" % tick)
	equal(bends(leash), 7)


func test_a_rope_stops_wrapping_at_its_limit_and_comes_to_no_harm() -> void:
	pillar("cylinder")
	var end := anchor(on_circle(RADIUS, 0.0))
	var leash := wrapping(anchor(ANCHOR), end, 100.0)
	var most := 0
	for tick in 300:
		end.position = on_circle(RADIUS, tick * 0.3)
		await ticks(1)
		most = maxi(most, bends(leash))
	equal(most, Leash.MAX_BENDS)
	below(leash.get_span(), 40.0)
	leash.reset()
	end.position = on_circle(RADIUS, 0.0)
	await ticks(1)
	equal(bends(leash), 0)
