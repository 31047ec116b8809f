extends DrawingTest
## A sleeping rope is checked by its ends alone. Whatever else changes must still be drawn.

## Each changes a leash, of 3 m between anchors or taut, that has slept for some frames.
var changes := {
	"an end": func(leash): leash.node_b.position.y += 0.01,
	"an end's parent": func(_leash): position.x += 0.01,
	"an offset": func(leash): leash.offset_b.z += 0.01,
	"the length": func(leash): leash.max_length += 0.5,
	"the style": func(leash): leash.style.width *= 2.0,
	"another style": func(leash): leash.style = styled({segments = 9}),
	"a guide": func(leash): leash.guides = [anchor(Vector3.ONE)],
	"a lent mesh": func(leash): leash.get_mesh(),
}


func sleeper(length: float, settings := {}) -> Leash:
	Leash.set_drawing_forced(true)
	var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), length, settings)
	await seconds(1.5)
	equal(Leash.get_statistics().awake_ropes, 0)
	return leash


func test_it_is_drawn_again_in_the_frame_of_any_change():
	for length in [2.9, 4.0]:
		for change in changes:
			var leash := await sleeper(length)
			equal(await mesh_work(5), Vector2i.ZERO, change)
			equal((await mesh_work(1, changes[change].bind(leash))).y, 1, change)
			leash.free()


func test_it_is_drawn_again_when_it_is_shown():
	var leash := await sleeper(2.9)
	equal(await mesh_work(3, leash.hide), Vector2i.ZERO)
	equal((await mesh_work(3, leash.show)).y, 1)


func test_it_sways_in_the_wind():
	await sleeper(4.0, {shape = LeashStyle.SHAPE_CATENARY, wind = Vector3(0, 0, 5)})
	equal(await mesh_work(10), Vector2i(0, 10))


func test_it_notices_a_floor_that_comes_under_it():
	await sleeper(4.0)
	block(Vector3(1.5, -0.6, 0))
	above((await mesh_work(20)).y, 0)
