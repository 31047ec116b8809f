extends DrawingTest
## Wind, gravity and free ends.

const WIND := Vector3(5, 0, 0)


## Degrees from straight down towards +X.
func lean(leash: Leash) -> float:
	var points := leash.get_rope_points()
	var hang := points[points.size() >> 1] - (points[0] + points[-1]) / 2.0
	return rad_to_deg(atan2(hang.x, -hang.y))


func zone(mode: int, direction: Vector3, priority := 0) -> Area3D:
	var area: Area3D = add_box(Area3D.new(), Vector3.ONE * 20.0)
	area.gravity_space_override = mode
	area.gravity_direction = direction
	area.priority = priority
	return place(area, Vector3.ZERO)


func test_a_rope_that_goes_with_the_wind_hangs_as_in_still_air():
	for shape in 3:
		var settings := {shape = shape, wind = WIND}
		var carried := strung(Vector3.ZERO, Vector3.BACK * 2.0, 3.0, settings)
		var moored := strung(Vector3.ZERO, Vector3.BACK * 2.0, 3.0, settings)
		var drift := func():
			for end in [carried.node_a, carried.node_b]:
				end.position += WIND * tick_time()
			return lean(carried)
		await average(4.0, drift)
		near(await average(9.7, drift), 0.0, 1.0)
		near(await average(9.7, lean.bind(moored)), rad_to_deg(atan(0.6 * 5.0 / G)), 1.0)


func test_a_catenary_sways_without_being_simulated_and_not_in_a_pause():
	var leash := strung(Vector3.ZERO, Vector3.BACK * 4.0, 5.0, {shape = 1, wind = WIND})
	var leans := await readings(6.0, lean.bind(leash))
	check(leans.min() > 10.0 and leans.min() < 14.0 and leans.max() > 20.0 and leans.max() < 24.0)
	check(not 'shape": [' in LeashSave.to_json(self), "it has no points of its own")
	get_tree().paused = true
	await ticks(2)
	var held := lean(leash)
	await ticks(20)
	equal(lean(leash), held)
	get_tree().paused = false


func test_a_free_end_starts_at_full_length_and_what_does_not_fit_lies_on_the_floor():
	ground()
	block(Vector3(0.6, 2, 0), Vector3(1, 4, 200))
	await ticks(2)
	for length in [2.0, 4.0, 9.0]:
		for free_end in ["node_a", "node_b"]:
			var hook := lane() + Vector3.UP * 2.5
			var leash := simulated(hook, hook, length, {segments = 30})
			leash.set(free_end, null)
			var holds := func():
				within(drawn_length(leash), length, 0.03)
				above(lowest(leash), 0.0)
				below(box_round(leash.get_rope_points()).end.x, 0.1, "out of the wall")
			await each_tick(1.0, holds)


func test_an_end_that_is_untied_in_its_sleep_falls():
	var leash := simulated(Vector3.ZERO, Vector3(2.5, 0, 0), 3.0)
	await seconds(3.0)
	leash.node_b = null
	await seconds(8.0)
	near(leash.get_rope_points()[-1], Vector3.DOWN * 3.0, 0.1)


func test_a_sleeping_rope_follows_the_gravity_of_areas():
	var leash := rope(anchor(), self, 2.0, {dangles = true, node_b = null})
	await seconds(1.5)
	var sideways := zone(Area3D.SPACE_OVERRIDE_COMBINE, Vector3.RIGHT)
	await seconds(8.0)
	near(leash.get_rope_points()[-1], Vector3(1, -1, 0).normalized() * 2.0, 0.1)
	var well := zone(Area3D.SPACE_OVERRIDE_REPLACE, Vector3.ZERO, 1)
	well.gravity_point = true
	well.gravity_point_center = Vector3(0, 0, 9)
	await seconds(10.0)
	near(leash.get_rope_points()[-1], Vector3(0, 0, 2), 0.1)
	well.free()
	sideways.collision_mask = 2
	await seconds(10.0)
	near(leash.get_rope_points()[-1], Vector3(0, -2, 0), 0.1)


func test_a_curve_hangs_as_a_body_in_the_same_place_falls():
	zone(Area3D.SPACE_OVERRIDE_COMBINE, Vector3.BACK, 3)
	zone(Area3D.SPACE_OVERRIDE_REPLACE_COMBINE, Vector3.RIGHT, 2)
	zone(Area3D.SPACE_OVERRIDE_COMBINE_REPLACE, Vector3.UP * 2.0, 1)
	zone(Area3D.SPACE_OVERRIDE_COMBINE, Vector3.FORWARD)
	var body := ball(Vector3.ZERO)
	body.collision_layer = 1
	await ticks(4)
	var leash := strung(Vector3(0, 0, -1), Vector3(0, 0, 1), 3.0, {shape = 1})
	leash.collision_mask = 0
	near(middle(leash).normalized(), body.get_gravity().normalized(), 0.01)
