extends DrawingTest
## A small viewport to read pictures from.

const SIZE := 96

var viewport := SubViewport.new()
var camera := Camera3D.new()


## A small view of 12 m by 12 m, from +Z, against nothing.
func _ready():
	viewport.size = Vector2i(SIZE, SIZE)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.set_orthogonal(12.0, 0.1, 20.0)
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	add_child(viewport)
	place(camera, Vector3(0, 0, 10), viewport)


func _exit_tree():
	super()
	get_tree().physics_interpolation = false


func rendered() -> void:
	await RenderingServer.frame_post_draw


func is_drawn_at(point: Vector3) -> bool:
	return viewport.get_texture().get_image().get_pixelv(camera.unproject_position(point)).a > 0.5


func level(height: float, settings := {}) -> Leash:
	var ends := [Vector3(-3, height, 0), Vector3(3, height, 0)]
	return strung(ends[0], ends[1], 6.0, settings.merged({width = 0.6}))


## The next picture, once every change so far has reached the renderer.
func picture() -> Image:
	await frames(2)
	await rendered()
	return viewport.get_texture().get_image()
