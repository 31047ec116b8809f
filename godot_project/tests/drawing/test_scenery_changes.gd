extends DrawingTest
## What a simulated rope lies on is changed while its ends keep it awake.

## The ticks for which a change to a still body's shape may go unseen.
const LATEST := 8


## A rope whose middle lies on a block, with its top at a height of 0.
func on_a_block(at: Vector3) -> Dictionary:
	var leash := simulated(at + Vector3(-2, 0.5, 0), at + Vector3(2, 0.5, 0), 6.0)
	var shake := leash.create_tween().set_loops()
	for side in [0.01, -0.01]:
		shake.tween_property(leash.node_b, "position:z", at.z + side, 0.2)
	var under := block(at + Vector3(0, -2, 0), Vector3(2, 4, 4))
	await seconds(2.0)
	near(middle(leash).y, RADIUS, 0.01)
	return {leash = leash, under = under}


## Free fall for 6 ticks is 6 cm. Friction and the rope's own stiffness may take some of that.
func falls_after(late: int, change: Callable) -> void:
	var it: Dictionary = await on_a_block(lane())
	await ticks(1)
	change.call(it)
	await ticks(late + 6)
	below(middle(it.leash).y, RADIUS - 0.03)


## Each is tried thrice, since a look that is due anyway would hide a miss.
func test_it_falls_at_once_when_the_body_goes_or_moves():
	for _turn in 3:
		await falls_after(0, func(it): it.under.free())
		await falls_after(0, func(it): it.under.position.y -= 5.0)
		await falls_after(0, func(it): it.under.get_child(0).position.y -= 5.0)
		await falls_after(0, func(it): it.under.get_child(0).free())
		await falls_after(0, func(it): it.under.process_mode = PROCESS_MODE_DISABLED)
		await falls_after(0, func(it): it.under.collision_layer = 2)
		await falls_after(0, func(it): it.leash.collision_mask = 2)
		await clear()


func test_it_falls_soon_when_the_shape_changes():
	await falls_after(LATEST, func(it): it.under.get_child(0).disabled = true)
	await falls_after(LATEST, func(it): it.under.get_child(0).shape.size.y = 0.1)


func test_a_shape_that_rises_inside_its_body_lifts_it_steadily():
	var it: Dictionary = await on_a_block(Vector3.ZERO)
	var shape: Node3D = it.under.get_child(0)
	var lift := func():
		near(middle(it.leash).y, shape.position.y + RADIUS, 0.015)
		shape.position.y += 0.5 * tick_time()
	await each_tick(0.6, lift)


func test_it_lands_on_a_body_that_was_not_there_a_tick_ago():
	var it: Dictionary = await on_a_block(Vector3.ZERO)
	block(Vector3(0, -2.05, 0), Vector3(2, 4, 4))
	it.under.free()
	await each_tick(1.0, func(): above(middle(it.leash).y, -0.05))
	near(middle(it.leash).y, RADIUS - 0.05, 0.01)


func test_it_is_dragged_from_one_shape_of_a_body_onto_the_next():
	var level := StaticBody3D.new()
	for tile in 12:
		add_box(level, Vector3(6, 0.1, 1)).get_child(-1).position = Vector3(0, -0.05, tile)
	place(level, Vector3.ZERO)
	var leash := simulated(Vector3(-1, 0.3, 0), Vector3(1, 0.3, 0), 3.0)
	await seconds(1.0)
	var drag := func():
		for end in [leash.node_a, leash.node_b]:
			end.position.z += 5.0 * tick_time()
		above(lowest(leash), 0.0)
	await each_tick(2.0, drag)
