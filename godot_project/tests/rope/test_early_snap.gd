extends RopeTest
## The warning for a rope that snaps as soon as it is tied.


func test_a_rope_that_is_shorter_than_its_gap_says_so():
	expect_error("Its max_length is 1.00 m and its ends are 6.00 m apart: raise max_length")
	var reasons := record(rope(anchor(), ball(Vector3(0, -6, 0)), 1.0).disposed)
	await seconds(0.2)
	equal(reasons, [Leash.REASON_SNAPPED])


func test_a_short_drop_on_an_inextensible_rope_names_the_window():
	expect_error("N with a break_force of 1500 N. An inextensible rope takes a fall in one tick")
	rope(anchor(), ball(Vector3(0, -1, 0), 20.0), 1.5, {inextensible = true, dangles = true})
	var cured := {inextensible = true, break_window = 0.1}
	var reasons := record(rope(anchor(), ball(Vector3(0, -1, 0), 20.0), 1.5, cured).disposed)
	await seconds(1.0)
	equal(reasons, [])


func test_a_heavy_load_names_the_limit():
	expect_error("Raise break_force")
	rope(anchor(), ball(Vector3(0, -1, 0), 500.0), 1.0)
	await seconds(1.0)


func test_a_snap_that_is_heard_asked_for_or_late_prints_nothing():
	var heard := record(rope(anchor(), ball(Vector3(0, -6, 0)), 1.0).broke)
	rope(anchor(), ball(Vector3.DOWN), 1.0).snap()
	var late := rope(anchor(), ball(Vector3(0, -6, 0)), 6.0)
	var reasons := record(late.disposed)
	await seconds(1.1)
	late.max_length = 1.0
	await ticks(5)
	equal([heard.size(), reasons], [1, [Leash.REASON_SNAPPED]])
