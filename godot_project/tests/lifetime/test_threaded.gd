extends ToolTest
## With physics on its own thread, the server hears of new and freed bodies late.

const REPEATS := 30


class Listener:
	extends Node3D
	signal moved

	func _init():
		set_notify_transform(true)

	func _notification(what):
		if what == NOTIFICATION_TRANSFORM_CHANGED:
			moved.emit()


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


func test_a_grapple_fires_from_a_call_that_comes_as_the_engine_steps():
	var player := ball(Vector3.ZERO)
	var grapple := equip(LeashGrapple.new(), player, {target_group = &""})
	grapple.aim = grapple
	block(Vector3(0, 0, -5), Vector3(20, 20, 1))
	var listener := place(Listener.new(), Vector3.ZERO)
	var caught := []
	await ticks(2)
	# The engine tells of a move this late only once the step has begun.
	get_tree().physics_interpolation = true
	listener.moved.connect(func(): caught.append(grapple.fire()), CONNECT_ONE_SHOT)
	var move_last := func(): listener.translate.call_deferred(Vector3.UP)
	get_tree().create_timer(0.0, true, true).timeout.connect(move_last, CONNECT_DEFERRED)
	await ticks(2)
	equal(caught, [true])


func test_a_rope_is_struck_and_read_between_ticks():
	var load := ball(Vector3(0, -2, 0), 2.0)
	var leash := cable(anchor(), load, 2.0)
	await seconds(0.5)
	await frames(1)
	leash.apply_impulse(Vector3(2, 0, 0), 2.0)
	await ticks(2)
	await frames(1)
	near(leash.get_velocity_at(2.0).x, 1.0, 0.05)


func test_a_rope_that_is_read_between_ticks_finds_the_floor():
	ground()
	var leash := rope(anchor(Vector3(0, 0.2, 0)), anchor(Vector3(3, 0.2, 0)), 8.0)
	for _frame in 4:
		await frames(1)
		leash.get_rope_points()
	near(leash.get_rope_points()[9].y, 0.02, 1e-3)
