extends ToolTest
## With physics on its own thread, the server hears of new and freed bodies late.

const REPEATS := 30


func test_a_character_is_pulled_in_the_tick_that_adds_it():
	var post := anchor()
	for _repeat in REPEATS:
		var character := place(add_box(CharacterBody3D.new(), Vector3.ONE), Vector3(0, -3, 0))
		var leash := cable(post, character, 2.0)
		await ticks(1)
		below(leash.get_span(), 3.0)
		character.free()


func test_a_crate_is_freed_while_it_is_dragged():
	ground()
	var post := anchor(Vector3(4, 0.5, 0))
	for _repeat in REPEATS:
		var load := crate(Vector3(0, 0.5, 0))
		var reasons := record(cable(post, load, 3.99).disposed)
		await ticks(2)
		above(PhysicsServer3D.body_get_max_contacts_reported(load.get_rid()), 0)
		await frames(1)
		load.free()
		await ticks(2)
		equal(reasons, [Leash.REASON_END_LOST])
