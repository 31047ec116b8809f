extends RopeTest
## Bodies that go with no signal to say so.


func test_a_body_freed_with_its_signals_blocked_stops_no_other_rope():
	for wait in [0.2, 5.0]:
		var gone := ball(Vector3(0, -2, 0))
		rope(anchor(), gone, 2.0)
		var partner := walker(Vector3(5, -2, 0))
		rope(anchor(Vector3(5, 0, 0)), partner, 2.0)
		await seconds(wait)
		var kept := ball(Vector3(10, -2, 0))
		cable(anchor(Vector3(10, 0, 0)), kept, 2.0)
		for body in [gone, partner]:
			body.set_block_signals(true)
			body.free()
		await each_tick(0.5, func(): near(kept.position.y, -2.0, 1e-3))
		await clear()
