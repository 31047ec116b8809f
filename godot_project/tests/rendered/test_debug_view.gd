extends RopeTest
## What Visible Collision Shapes shows of a rope.

const SIZE := Vector2i(800, 400)

var viewport := SubViewport.new()
var camera := Camera3D.new()


func _ready():
	viewport.size = SIZE
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.set_orthogonal(6.0, 0.1, 20.0)
	add_child(viewport)
	place(camera, Vector3(0, 0, 10), viewport)
	add_child(DirectionalLight3D.new())


func test_ropes_show_their_path_bends_and_tension():
	get_tree().debug_collisions_hint = true
	var hook = anchor(Vector3(-5, 2, 0))
	var weight = ball(Vector3(-1, 2, 0), 10.0)
	weight.freeze = true
	block(Vector3(-3, 0.5, 0))
	var wrapped = cable(
		hook, weight, 6.0, {obstruction = Leash.OBSTRUCTION_WRAP, break_force = 1e3}
	)
	var slack = rope(anchor(Vector3(1, 1, 0)), anchor(Vector3(5, 1, 0)), 6.0)
	await ticks(2)
	hook.position.y = 0.0
	await ticks(2)
	weight.position = Vector3(-2.49, 1.5, 0)
	await ticks(2)
	weight.position.y = -2.0
	await ticks(2)
	wrapped.max_length = wrapped.get_span()
	weight.freeze = false
	await seconds(0.25)

	var image = await _picture()
	if OS.has_environment("LEASH_SCREENSHOTS"):
		image.save_png(OS.get_environment("LEASH_SCREENSHOTS").path_join("debug_view.png"))
	var path = wrapped.get_path_points()
	equal(path.size(), 4, "it lies over two corners")
	check(
		_shows(image, path[0].lerp(path[1], 0.3), func(c): return c.g > 0.8 and c.b < 0.7), "taut"
	)
	check(_shows(image, path[1] + Vector3.UP * 0.15, func(c): return c == Color.MAGENTA), "a bend")
	var is_blue = func(c): return c.b > 0.95 and c.r < 0.7
	check(_shows(image, Vector3(2, 1, 0), is_blue), "the slack rope's path is straight")
	var labels = [wrapped, slack].map(func(leash): return leash.get_node("DebugView/Tension").text)
	equal(labels, ["98 N", "0 N"])
	equal(slack.get_child_count(), 0, "scripts do not see the view")

	get_tree().debug_collisions_hint = false
	check(not _shows(await _picture(), Vector3(2, 1, 0), is_blue))
	equal(slack.get_child_count(true), 0)


func _picture() -> Image:
	await frames(2)
	await RenderingServer.frame_post_draw
	return viewport.get_texture().get_image()


func _shows(image, point, is_wanted) -> bool:
	var pixel = Vector2i(camera.unproject_position(point))
	for step in 9:
		if is_wanted.call(image.get_pixelv(pixel + Vector2i(step % 3 - 1, step / 3 - 1))):
			return true
	return false
