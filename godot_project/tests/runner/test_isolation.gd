extends LeashTest
## The first test leaves a mess and the second finds none.


func test_a_test_may_change_anything() -> void:
	set_tick_rate(120)
	Engine.time_scale = 2.0
	get_tree().physics_interpolation = true
	InputMap.add_action("left_behind")
	Input.action_press("ui_accept")
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	Input.parse_input_event(click)
	get_tree().root.add_child(Node.new())
	var scene := PackedScene.new()
	scene.pack(get_tree().current_scene)
	get_tree().change_scene_to_packed(scene)
	await frames(2)
	get_tree().paused = true
	check(is_inside_tree(), "the test outlives a scene change")
	check(Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT))


func test_the_next_starts_clean() -> void:
	check(Engine.is_in_physics_frame())
	equal(Engine.physics_ticks_per_second, 60)
	equal(Engine.time_scale, 1.0)
	check(not get_tree().paused)
	check(not get_tree().physics_interpolation)
	check(not InputMap.has_action("left_behind"))
	check(not Input.is_anything_pressed())
	equal(get_tree().root.get_child_count(), 3, "the runner, the scene and the test")
