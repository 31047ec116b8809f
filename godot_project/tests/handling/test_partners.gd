extends HandlingTest
## Two roped characters, one of whom has gone over a cliff's edge.


func test_the_fallen_one_climbs_back_over_the_lip():
	await for_each([0.0, 0.5, 0.9], _climb_back, [60, 120])


func _climb_back(hand_height, at, label):
	var pair := await _hang_from_a_partner(at, label)
	var grip := grip_on(pair.climber, null, -1.0, {position = Vector3.UP * hand_height})
	check(grip.grab(pair.leash), label)
	var stand: Vector3 = pair.holder.position
	grip.climb_speed = 1.5
	await until(6.0, pair.climber.is_on_floor)
	grip.release()
	await seconds(0.5)
	near(pair.climber.position.y, STANDING.y, 0.02, label)
	# The hands take in all slack as they pass the holder's height, and then rise further.
	var gap: float = at.x + 0.3 - stand.x
	var drawn := Vector2(gap, hand_height).length() - gap
	near(pair.holder.position, stand + Vector3.RIGHT * drawn, 0.1, label)


func test_the_holder_hauls_the_fallen_one_up_by_walking_away():
	await for_each([2.0], _haul_up, [60, 120])


func _haul_up(speed, at, label):
	var pair := await _hang_from_a_partner(at, label)
	pair.holder.wish = Vector3.LEFT * speed
	await until(6.0, pair.climber.is_on_floor)
	await seconds(0.5)
	near(pair.climber.position.y, STANDING.y, 0.02, label)


func _hang_from_a_partner(at, label) -> Dictionary:
	block(at + Vector3(-15, -10, 0), Vector3(30, 20, 6))
	var holder := mover("Template", at + STANDING + Vector3.LEFT * 4.0)
	var climber := mover("Template", at + STANDING + Vector3.RIGHT * 0.5)
	LeashAttachable.get_or_add(holder).pull_strength = 3000.0
	var leash := rope(holder, climber, 8.0, WRAPS.merged({break_force = 0.0}))
	await seconds(3.0)
	below(climber.position.y, -3.0, label)
	within(leash.get_tension(), WEIGHT, 0.05, label)
	return {holder = holder, climber = climber, leash = leash}
